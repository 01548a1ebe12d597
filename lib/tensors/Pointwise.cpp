/// \file
/// Operators on each element, with promotion and broadcasting.

#include "lib/tensors/Operators.h"

using namespace llvm;

namespace torch_tidy::tensors {

static int categoryOf(ScalarType Dtype) {
  return isFloating(Dtype) ? 2 : Dtype != ScalarType::Bool;
}

/// The dtype in which two operands are combined. A tensor of rank 0 counts for
/// less than another, and a number for less again: only by its category.
static ScalarType commonDtype(Call &C, const Arg &A, const Arg &B) {
  auto DtypeOf = [&](const Arg &One) {
    return One.Is == Arg::Tensor  ? One.Type.Dtype
           : One.Is == Arg::Bool  ? ScalarType::Bool
           : One.Is == Arg::Int   ? ScalarType::Long
           : One.Is == Arg::Float ? C.Now.DefaultDtype
                                  : ScalarType::Unknown;
  };
  auto Weights = [](const Arg &One) -> SmallVector<int, 2> {
    if (One.Is != Arg::Tensor)
      return {0};
    if (!One.Type.HasRank && !One.Type.rank())
      return {1, 2};
    return {One.Type.rank() ? 2 : 1};
  };
  ScalarType X = DtypeOf(A), Y = DtypeOf(B), Both = promote(X, Y);
  // Whatever the default dtype is, a number leaves a floating tensor as it is.
  if (isFloating(A.Type.Dtype) && A.Is == Arg::Tensor && B.isNumber())
    return X;
  if (Both == ScalarType::Unknown)
    return Both;
  std::optional<ScalarType> Agreed;
  for (int OfA : Weights(A))
    for (int OfB : Weights(B)) {
      auto [Strong, Weak] = OfA > OfB ? std::pair(X, Y) : std::pair(Y, X);
      ScalarType Own =
          OfA != OfB && categoryOf(Strong) >= categoryOf(Weak) ? Strong : Both;
      Agreed = Agreed && Agreed != Own ? ScalarType::Unknown : Own;
    }
  return *Agreed;
}

static TensorType shapeOf(const Arg &One) {
  return One.isNumber()          ? TensorType::of(ScalarType::Unknown, {})
         : One.Is == Arg::Tensor ? One.Type
                                 : TensorType{};
}

static TensorType combined(Call &C) {
  return C.broadcast(shapeOf(C["self"]), shapeOf(C["other"]))
      .as(commonDtype(C, C["self"], C["other"]));
}

static TensorType floating(Call &C, const TensorType &T) {
  return T.as(isIntegral(T.Dtype)   ? C.Now.DefaultDtype
              : isFloating(T.Dtype) ? T.Dtype
                                    : ScalarType::Unknown);
}

static Arg arithmetic(Call &C) { return combined(C); }

static Arg subtract(Call &C) {
  if (C.tensor().Dtype == ScalarType::Bool ||
      C.tensor("other").Dtype == ScalarType::Bool)
    return C.fail("does not take a tensor of Bool",
                  "use logical_not() or logical_xor(), or convert it");
  // As a prefix, it negates.
  return C.has("other") ? combined(C) : C.tensor();
}

static Arg divide(Call &C) {
  const Arg &Mode = C["rounding_mode"];
  return Mode.Is == Arg::None   ? floating(C, combined(C))
         : Mode.Is == Arg::Text ? combined(C)
                                : combined(C).as(ScalarType::Unknown);
}

/// How a number and a tensor of rank 0 promote here depends on the release.
static Arg power(Call &C) {
  TensorType Result = combined(C);
  return C.tensor().Dtype == Result.Dtype && Result.Dtype != ScalarType::Bool
             ? Result
             : Result.as(C["self"].Is == Arg::Tensor &&
                                 C["other"].Is == Arg::Float
                             ? Result.Dtype
                             : ScalarType::Unknown);
}

static Arg compare(Call &C) { return combined(C).as(ScalarType::Bool); }
static Arg test(Call &C) {
  return C.tensor().resized(C.tensor().Sizes).as(ScalarType::Bool);
}
static Arg same(Call &C) { return C.tensor(); }
static Arg toFloating(Call &C) { return floating(C, C.tensor()); }

static Arg ofNumbers(Call &C) {
  C.expectNumbers(C.tensor());
  return C.tensor().as(promote(C.tensor().Dtype, C.tensor().Dtype));
}

static Arg activation(Call &C) {
  C.expectFloating(C.tensor());
  return C.tensor().resized(C.tensor().Sizes);
}

static Arg sameSizes(Call &C) { return C.tensor().resized(C.tensor().Sizes); }

/// Unless it drops some elements and not all, it looks at none.
static Arg dropSome(Call &C) {
  if (double Share = C["p"].Real.value_or(0);
      C["train"].count() == 1 && Share > 0 && Share < 1) {
    C.expectFloating(C.tensor());
    if (C.Name == "feature_dropout")
      C.ranked(C.tensor(), 2, SIZE_MAX);
  }
  return sameSizes(C);
}

static Arg clamp(Call &C) {
  Arg Result = C["self"];
  for (StringRef Name : {"min", "max"})
    if (C.has(Name))
      Result = C.broadcast(shapeOf(Result), shapeOf(C[Name]))
                   .as(commonDtype(C, Result, C[Name]));
  return Result;
}

static Arg alongDimensions(Call &C) {
  for (Size Dim : C.sizes("dims").value_or(std::vector<Size>()))
    C.axis(C.tensor(), Arg::number(Dim).count());
  return sameSizes(C);
}

static Arg triangle(Call &C) {
  C.ranked(C.tensor(), 2, SIZE_MAX);
  return sameSizes(C);
}

/// libtorch 1.13 takes Byte too.
static void expectMask(Call &C, const TensorType &Mask) {
  if (!is_contained({ScalarType::Unknown, ScalarType::Bool, ScalarType::Byte},
                    Mask.Dtype))
    C.fail(text("takes a mask of Bool, but is given {0}", toString(Mask.Dtype)),
           "compare it with zero, or convert it with to(torch::kBool)");
}

static Arg where(Call &C) {
  if (!C.has("other"))
    return {};
  expectMask(C, C.tensor("condition"));
  TensorType Values = combined(C),
             Result = C.broadcast(C.tensor("condition"), Values);
  bool AreTensors = C["self"].Is == Arg::Tensor && C["other"].Is == Arg::Tensor;
  return Result.resized(Result.Sizes)
      .as(AreTensors ? Values.Dtype : ScalarType::Unknown);
}

static Arg maskedFill(Call &C) {
  TensorType Result = C.broadcast(C.tensor(), C.tensor("mask"));
  return Result.resized(Result.Sizes).as(C.tensor().Dtype);
}

constexpr uint8_t AnyRest = Operator::TakesAnyRest;

// clang-format off
constexpr Operator Rows[] = {
  {"add mul multiply maximum minimum remainder fmod operator+ operator* operator%", "self other alpha", arithmetic},
  {"sub subtract neg operator-", "self other alpha", subtract},
  {"div divide true_divide operator/", "self other rounding_mode", divide},
  {"pow", "self other", power},
  {"eq ne lt le gt ge logical_and logical_or logical_xor operator== operator!= operator< operator<= operator> operator>=", "self other", compare},
  {"isnan isinf isfinite logical_not", "self", test},
  {"sign", "self", same},
  {"abs relu floor ceil round trunc", "self", ofNumbers, AnyRest | Operator::MayAlias},
  {"sqrt rsqrt exp expm1 log log2 log10 log1p sin cos tan tanh sigmoid erf reciprocal", "self", toFloating},
  {"gelu silu mish elu selu celu leaky_relu softplus log_sigmoid hardsigmoid hardswish", "self", activation, AnyRest | Operator::MayAlias},
  {"dropout feature_dropout alpha_dropout", "self p train", dropSome, AnyRest | Operator::MayAlias},
  {"hardtanh relu6 F::dropout2d F::dropout3d F::normalize nn::Identity", "self", sameSizes, AnyRest | Operator::MayAlias},
  {"clamp clip clamp_min clamp_max", "self min max", clamp},
  {"flip", "self dims", alongDimensions},
  {"roll", "self shifts dims", alongDimensions},
  {"tril triu", "self diagonal", triangle},
  {"where", "condition self other", where},
  {"masked_fill", "self mask fill", maskedFill},
};
// clang-format on

ArrayRef<Operator> pointwise() { return Rows; }

} // namespace torch_tidy::tensors
