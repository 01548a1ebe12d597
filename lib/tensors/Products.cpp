/// \file
/// Products of matrices, which neither promote nor broadcast their last sizes.

#include "lib/tensors/Operators.h"

using namespace llvm;

namespace torch_tidy::tensors {

static Arg multiply(Call &C, const TensorType &A, const TensorType &B) {
  ScalarType Dtype = C.sameDtype("self", "other");
  C.expectNumbers(A);
  // Without a rank, one with a single known size may be a vector or a matrix.
  auto IsClear = [](const TensorType &T) { return T.HasRank || T.rank() > 1; };
  if (!IsClear(B))
    return TensorType{Dtype};
  bool Fits = !A.fromEnd(1).differsFrom(B.fromEnd(B.rank() > 1 ? 2 : 1));
  if (!Fits || (C.Name == "bmm" && A.Sizes[0].differsFrom(B.Sizes[0])))
    return C.fail(
        text("cannot multiply {0} by {1}", toString(A.Sizes, A.HasRank),
             toString(B.Sizes, B.HasRank)),
        Fits ? "their batches must be equal; matmul() broadcasts them"
             : "the first must have as many columns as the second has rows");
  if (!IsClear(A))
    return TensorType{
        Dtype, {}, false, std::vector<Size>(B.rank() > 1, B.fromEnd(1))};

  auto Batch = [](const TensorType &T) {
    return T.resized(
        ArrayRef(T.Sizes).drop_back(std::min<size_t>(T.rank(), 2)));
  };
  TensorType Result = C.broadcast(Batch(A), Batch(B));
  if (A.rank() > 1)
    Result.Sizes.push_back(A.fromEnd(2));
  if (B.rank() > 1)
    Result.Sizes.push_back(B.fromEnd(1));
  // A batch that is folded into one product may come back transposed.
  Result = Result.resized(Result.Sizes).as(Dtype);
  return A.rank() == B.rank() ? Result.contiguous() : Result;
}

static Arg matmul(Call &C) {
  return multiply(C, C.ranked(C.tensor(), 1, SIZE_MAX),
                  C.ranked(C.tensor("other"), 1, SIZE_MAX));
}

template <size_t OfFirst, size_t OfSecond> static Arg product(Call &C) {
  return multiply(C, C.ranked(C.tensor(), OfFirst, OfFirst),
                  C.ranked(C.tensor("other"), OfSecond, OfSecond));
}

static Arg linear(Call &C) {
  const TensorType &Weight = C.tensor("weight");
  ScalarType Dtype = C.sameDtype("self", "weight");
  TensorType Result = C.ranked(C.tensor(), 1, SIZE_MAX).as(Dtype);
  C.expectNumbers(Result);
  // For other ranks, some releases add the bias afterwards.
  if (Result.hasRank(2))
    C.sameDtype("self", "bias");
  if (Weight.rank() > 2)
    C.ranked(Weight, 1, 2);
  C.expect(Weight.fromEnd(1), Result.fromEnd(1), "features");
  if (!Weight.hasRank(2))
    return Result.shapeless();
  Result.Sizes.back() = Weight.Sizes[0];
  if (C.tensor("bias").hasRank(1))
    C.broadcast(Result, C.tensor("bias"));
  return Result.isContiguous() ? Result : Result.resized(Result.Sizes);
}

// clang-format off
constexpr Operator Rows[] = {
  {"matmul", "self other", matmul},
  {"mm", "self other", product<2, 2>},
  {"bmm", "self other", product<3, 3>},
  {"mv", "self other", product<2, 1>},
  {"dot", "self other", product<1, 1>},
  {"linear", "self weight bias", linear},
};
// clang-format on

ArrayRef<Operator> products() { return Rows; }

} // namespace torch_tidy::tensors
