/// \file
/// Operators that work along dimensions.

#include "lib/tensors/Operators.h"

using namespace llvm;

namespace torch_tidy::tensors {

/// The first argument without the dimensions that the call names, or all.
static TensorType reduced(Call &C) {
  const TensorType &T = C.tensor();
  std::optional<int64_t> Keeps = C.count("keepdim", 0);
  std::optional<std::vector<Size>> Dims =
      C.has("dim") ? C.sizes("dim") : std::vector<Size>();
  // What an empty list means differs from one operator to another.
  if (!Dims || !Keeps || (Dims->empty() && C.has("dim")))
    return T.shapeless();
  if (Dims->empty())
    return *Keeps ? T.shapeless() : TensorType::of(T.Dtype, {});
  SmallVector<size_t> Axes;
  for (Size Dim : *Dims) {
    std::optional<size_t> Axis = C.axis(T, Arg::number(Dim).count());
    if (!Axis)
      return T.hasRank(0) ? T : T.shapeless();
    if (is_contained(Axes, *Axis))
      C.fail(text("is given dimension {0} twice", *Axis));
    Axes.push_back(*Axis);
  }
  std::vector<Size> Sizes;
  for (auto [Axis, One] : enumerate(T.Sizes))
    if (*Keeps || !is_contained(Axes, Axis))
      Sizes.push_back(is_contained(Axes, Axis) ? Size::of(1) : One);
  return T.resized(Sizes);
}

static ScalarType widened(Call &C) {
  return C.dtype(isIntegral(C.tensor().Dtype) ? ScalarType::Long
                                              : C.tensor().Dtype);
}

static Arg sum(Call &C) { return reduced(C).as(widened(C)); }
static Arg largest(Call &C) { return reduced(C); }
static Arg position(Call &C) { return reduced(C).as(ScalarType::Long); }

static Arg mean(Call &C) {
  TensorType Result = reduced(C).as(C.dtype(C.tensor().Dtype));
  C.expectFloating(Result);
  return Result;
}

static Arg deviation(Call &C) {
  C.expectFloating(C.tensor());
  // A lone flag is for the correction.
  if (C["dim"].Is == Arg::Bool)
    C.set("dim", Arg::None);
  return reduced(C).as(isFloating(C.tensor().Dtype) ? C.tensor().Dtype
                                                    : ScalarType::Unknown);
}

static Arg test(Call &C) {
  ScalarType Own = C.tensor().Dtype;
  return reduced(C).as(Own == ScalarType::Unknown || Own == ScalarType::Byte
                           ? Own
                           : ScalarType::Bool);
}

static Arg withIndices(const TensorType &Values) {
  return Arg::list({Values, Values.as(ScalarType::Long)});
}

static Arg extreme(Call &C) {
  if (C["dim"].Is == Arg::Tensor)
    return C.broadcast(C.tensor(), C.tensor("dim"));
  if (!C.has("dim"))
    return reduced(C);
  return C["dim"].Is == Arg::Int ? withIndices(reduced(C)) : Arg();
}

static TensorType along(Call &C) {
  C.axis(C.tensor(), C["dim"].count());
  return C.tensor().resized(C.tensor().Sizes);
}

static Arg accumulate(Call &C) { return along(C).as(widened(C)); }

static Arg softmax(Call &C) {
  TensorType Result = along(C).as(C.dtype(C.tensor().Dtype));
  C.expectFloating(Result);
  return Result;
}

static Arg sort(Call &C) {
  // Another overload starts with whether it is stable.
  TensorType Result =
      C["dim"].Is == Arg::Int ? along(C) : C.tensor().resized(C.tensor().Sizes);
  return C.Name == "sort" ? withIndices(Result) : Result.as(ScalarType::Long);
}

static Arg top(Call &C) {
  TensorType Result = C.tensor().resized(C.tensor().Sizes);
  std::optional<size_t> Axis = C.axis(Result, C.count("dim", -1));
  if (!Axis)
    return withIndices(Result.shapeless());
  Size Wanted = C.along("k", 0), &Has = Result.Sizes[*Axis];
  if (Wanted.differsFrom(Has) && Wanted.Count > Has.Count)
    return C.fail(
        text("takes the top {0} of only {1}", Wanted.Count, Has.Count));
  Has = Wanted;
  return withIndices(Result);
}

// clang-format off
constexpr Operator Rows[] = {
  {"sum prod", "self dim keepdim", sum},
  {"mean", "self dim keepdim", mean},
  {"std var", "self dim correction keepdim", deviation},
  {"amax amin", "self dim keepdim", largest},
  {"argmax argmin", "self dim keepdim", position},
  {"all any", "self dim keepdim", test},
  {"max min", "self dim keepdim", extreme},
  {"cumsum cumprod", "self dim", accumulate},
  {"softmax log_softmax", "self dim dtype", softmax},
  {"F::softmax F::log_softmax", "self dim stack_level dtype", softmax},
  {"sort argsort", "self dim", sort, Operator::TakesAnyRest},
  {"topk", "self k dim", top, Operator::TakesAnyRest},
};
// clang-format on

ArrayRef<Operator> reductions() { return Rows; }

} // namespace torch_tidy::tensors
