#include "lib/domains/tensor/Subclass.h"
#include "lib/link/Frame.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// How a type's values hold a tensor.
enum class Holding {
  None,
  Itself,
  AsItsArgument, ///< It has the value of what it wraps.
  Behind,        ///< A pointer or a reference.
  InList,
  InTuple, ///< An optional that is set is a tuple of one.
};

struct HolderRow {
  const char *Classes;
  Holding How;
};

} // namespace

// clang-format off
constexpr HolderRow Holders[] = {
  {"at::TensorBase c10::IValue pybind11::handle pybind11::detail::accessor nanobind::handle nanobind::detail::accessor", Holding::Itself},
  {"c10::MaybeOwned", Holding::AsItsArgument},
  {"std::vector c10::ArrayRef c10::List c10::IListRef c10::SmallVector", Holding::InList},
  {"std::tuple std::pair std::optional c10::optional", Holding::InTuple},
};
// clang-format on

static Holding holdingOf(const Program &Code, const CppType &T) {
  if (T.Is == CppType::Pointer && Code.argument(T).Name.text() == "_object")
    return Holding::Itself; // PyObject.
  if (T.Is == CppType::Pointer || T.Is == CppType::Reference)
    return Holding::Behind;
  if (T.Is == CppType::Record && !T.IsProject)
    for (const HolderRow &Row : Holders)
      for (StringRef Name : split(Row.Classes, ' '))
        if (Code.findBase(T, Name))
          return Row.How;
  return Holding::None;
}

bool canHoldTensor(const Program &Code, const CppType &T) {
  switch (holdingOf(Code, T)) {
  case Holding::None:
    return false;
  case Holding::Itself:
    return true;
  case Holding::InTuple:
    return any_of(T.Arguments, [&](Symbol Item) {
      return canHoldTensor(Code, Code.type(Item));
    });
  default:
    return canHoldTensor(Code, Code.argument(T));
  }
}

Value subclassIn(Frame &Run, const CppType &T, const Cause *Why) {
  if (!canHoldTensor(Run.Code, T))
    return Run.unknown(T, Why);
  const CppType &Inner = Run.Code.argument(T);
  switch (holdingOf(Run.Code, T)) {
  case Holding::AsItsArgument:
    return subclassIn(Run, Inner, Why);
  case Holding::Behind:
    return Run.allocate(subclassIn(Run, Inner, Why), Inner.Id);
  case Holding::InList:
    return makeTerm(List{/*IsOpen=*/true}, {subclassIn(Run, Inner, Why)});
  case Holding::InTuple: {
    std::vector<Value> Items;
    Items.reserve(T.Arguments.size());
    for (Symbol Item : T.Arguments)
      Items.push_back(subclassIn(Run, Run.Code.type(Item), Why));
    return makeTerm(List{}, std::move(Items));
  }
  default:
    return makeTerm(Subclass{});
  }
}

Condition holdsSubclass(const Value &Item) {
  Condition Holds;
  for (const Alternative &Next : Item) {
    if (Next.Is.is<Subclass>())
      Holds |= Next.When;
    for (const Value &Part : Next.Is.parts())
      Holds |= Next.When & holdsSubclass(Part);
  }
  return Holds;
}

} // namespace torch_tidy
