/// \file
/// A torch::OrderedDict that the code fills, which is a List of pairs.

#include "lib/libraries/NeuralModules.h"
#include "lib/libraries/Standard.h"

using namespace llvm;

namespace torch_tidy {

static Ruling makeOrdered(LibraryCall &C) {
  if (C.given() == 1 && C.isA(0, "std::initializer_list"))
    return C.read(0);
  return C.given() == 0 ? Ruling(makeTerm(List{})) : std::nullopt;
}

static Value pairFrom(LibraryCall &C, size_t First, const CppType &Item) {
  return makeTerm(List{},
                  {textOf(C, First), C.Dispatch.convert(C[First + 1], Item)});
}

static Ruling makeOrderedItem(LibraryCall &C) {
  if (C.size() != 2 || !isText(C.Run.Code, C.type(0)))
    return std::nullopt;
  return pairFrom(C, 0, C.type(1));
}

static Ruling insertInOrder(LibraryCall &C) {
  Value Old = C.read(0);
  auto Items = Old.size() == 1 ? itemsOf(Old.begin()->Is) : std::nullopt;
  if (!Items || C.size() != 3 || !isText(C.Run.Code, C.type(1)))
    return std::nullopt;
  std::vector<Value> New = *Items;
  New.push_back(pairFrom(C, 1, C.Run.Code.argument(C.type(0), 1)));
  C.Run.store(C.address(0), makeTerm(List{}, New));
  C.Run.mayThrow();
  return C.reference(
      Frame::partOf(Frame::partOf(C.address(0), Items->size()), 1));
}

// clang-format off
constexpr Row Rows[] = {
  {"torch::OrderedDict", "<new>", makeOrdered},
  {"torch::OrderedDict::Item", "<new>", makeOrderedItem},
  {"torch::OrderedDict", "insert", insertInOrder},
};
// clang-format on

void addOrderedDicts(Rules &Meanings) { Meanings.add(Rows); }

} // namespace torch_tidy
