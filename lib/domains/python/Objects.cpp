#include "lib/domains/python/Objects.h"
#include "lib/link/Program.h"
#include "lib/link/Shape.h"

using namespace llvm;

namespace torch_tidy {

std::vector<PythonObject> objectsIn(const Value &Item) {
  std::vector<PythonObject> All;
  for (const Alternative &Next : Item) {
    const Datum &One = Next.Is;
    if (const auto *Object = One.as<PythonObject>()) {
      All.push_back(*Object);
    } else if (One.is<PythonTuple>()) {
      for (const Value &Part : One.parts().drop_front())
        append_range(All, objectsIn(Part));
    } else if (!One.is<Null>()) {
      All.push_back({/*IsFromOutside=*/!One.is<PythonTypeOf>()});
    }
  }
  return All;
}

ObjectKeys keysOf(const Value &Item) {
  constexpr uint64_t OfPointer = uint64_t(1) << 32;
  ObjectKeys Keys;
  for (const Alternative &Next : Item)
    if (const auto *Vacant = Next.Is.as<Unknown>())
      Keys.push_back(Vacant->Id);
    else if (const auto *Address = Next.Is.as<Pointer>())
      Keys.push_back(OfPointer | Address->Object);
    else if (!Next.Is.parts().empty())
      append_range(Keys, keysOf(Next.Is.parts()[0]));
  return Keys;
}

std::optional<Symbol> stringIn(const Value &Item) {
  std::vector<PythonObject> Objects = objectsIn(Item);
  if (Objects.size() == 1 && !Objects[0].Text.empty())
    return Objects[0].Text;
  return onlyString(Item);
}

} // namespace torch_tidy
