/// \file
/// The functions that make ExecuTorch's TensorPtr. Their overloads are told
/// apart by the types of their operands.

#include "lib/libraries/shapes/Shapes.h"

using namespace llvm;

namespace torch_tidy {

using tensors::Arg;
using tensors::TensorType;

static std::optional<size_t>
findOperand(LibraryCall &C, function_ref<bool(const CppType &)> Matches) {
  for (size_t Index = 0; Index < C.size(); ++Index)
    if (Matches(C.type(Index)))
      return Index;
  return std::nullopt;
}

static bool isSequence(const CppType &T) {
  return T.Name.text() == "std::vector" ||
         T.Name.text() == "std::initializer_list";
}

static ScalarType dtypeIn(LibraryCall &C) {
  std::optional<size_t> Index = findOperand(C, [](const CppType &T) {
    return T.Name.text().ends_with("::ScalarType");
  });
  Value Dtype = Index ? inFact(C.Run, C.read(*Index)) : Value();
  return scalarTypeOf(Dtype.only<Integer>() ? Dtype.only<Integer>()->Number
                                            : -1);
}

static std::optional<size_t> lengthOf(LibraryCall &C, size_t Index) {
  Value Items = inFact(C.Run, C.read(Index));
  if (Items.size() != 1 || !itemsOf(Items.begin()->Is))
    return std::nullopt;
  return Items.begin()->Is.parts().size();
}

static TensorType withSizes(LibraryCall &C, Operands &Reader, size_t Index) {
  TensorType T{dtypeIn(C)};
  Arg Sizes = Reader.read(C.read(Index), C.type(Index));
  T.HasRank = Sizes.Is == Arg::List;
  for (const Arg &Size : Sizes.Items)
    T.Sizes.push_back(Size.Number);
  return T;
}

/// make_tensor_ptr() of a vector, a list or one number, which it keeps.
static TensorType ofValues(LibraryCall &C, Operands &Reader) {
  if (!isSequence(C.type(0)))
    return {scalarTypeFor(C.type(0)), {}, /*HasRank=*/true};
  if (C.size() == 1 || !isSequence(C.type(1))) {
    std::optional<size_t> Length = lengthOf(C, 0);
    return {dtypeIn(C),
            tensors::Device::Unknown,
            /*HasRank=*/true,
            {Length ? tensors::Size::of(*Length) : tensors::Size{}}};
  }
  TensorType T = withSizes(C, Reader, 0);
  std::optional<size_t> Length = lengthOf(C, 1);
  // The overload that is no template takes raw bytes.
  if (Length && T.HasRank && !C.request().TypeArguments.empty() &&
      T.elements().differsFrom(tensors::Size::of(*Length))) {
    Fault Why =
        Reader.faultOf("make_tensor_ptr()",
                       {text("is given {0} for the sizes {1}, so it aborts",
                             counted(*Length, "element"), toString(T.Sizes))});
    Why.Throws = {};
    Reader.Shapes.fail(C.Run, std::move(Why), C.Run.Code.type(Symbol()));
  }
  return T;
}

static Value makeOnce(LibraryCall &C) {
  Operands Reader(C.Run);
  std::optional<size_t> Memory = findOperand(C,
                                             [](const CppType &T) {
                                               return T.Is == CppType::Pointer;
                                             }),
                        Sizes = findOperand(C, isSequence);
  TensorType T = C.name() == "make_tensor_ptr" && !Memory ? ofValues(C, Reader)
                 : Sizes ? withSizes(C, Reader, *Sizes)
                         : TensorType{dtypeIn(C), {}, /*HasRank=*/true};
  T.Where = tensors::Device::Unknown;
  if (Memory)
    judgeBlob(C, *Memory, T.Dtype);
  return C.Run.allocate(Reader.make(T, text("{0}()", C.name())),
                        C.Run.Code.argument(C.result()).Id);
}

static Ruling make(LibraryCall &C) {
  // A view of another tensor is not followed.
  if (!C.written() || C.size() == 0 ||
      C.result().Name.text() != "std::shared_ptr" ||
      (C.type(0).Is == CppType::Record && !isSequence(C.type(0)) &&
       C.name() == "make_tensor_ptr"))
    return std::nullopt;
  Value Result = eachChoice(C.Run, readAll(C.Dispatch, C.from(0)),
                            [&] { return makeOnce(C); });
  loseBlob(C);
  return Result;
}

// clang-format off
constexpr Row Rows[] = {
  {"executorch::extension", "from_blob make_tensor_ptr scalar_tensor empty empty_strided full full_strided ones zeros rand rand_strided randn randn_strided randint randint_strided", make},
};
// clang-format on

void preferExecuTorchTensors(Rules &Meanings) {
  Meanings.prefer(Rows, ShapeTopic);
}

} // namespace torch_tidy
