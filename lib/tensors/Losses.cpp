/// \file
/// Losses.

#include "lib/tensors/Operators.h"

using namespace llvm;

namespace torch_tidy::tensors {

/// \p Each, or one number, as the reduction says: by a tag, a name or a number.
static Arg reduce(Call &C, const TensorType &Each) {
  const Arg &How = C["reduction"];
  if (How.count() == 0 || StringRef(How.Words).ends_with_insensitive("none"))
    return Each.resized(Each.Sizes);
  return How.Is == Arg::None || How.Is == Arg::Text || How.count()
             ? TensorType::of(Each.Dtype, {})
             : Each.shapeless();
}

static Arg wrongTarget(Call &C, const TensorType &Wanted, StringRef Advice) {
  const TensorType &Target = C.tensor("target");
  return C.fail(
      text("takes a target of {0} for an input of {1}, but is given {2}",
           toString(Wanted.Sizes, Wanted.HasRank),
           toString(C.tensor().Sizes, C.tensor().HasRank),
           toString(Target.Sizes, Target.HasRank)),
      Advice.str());
}

static Arg classify(Call &C) {
  const TensorType &Input = C.tensor(), &Target = C.tensor("target");
  C.expectFloating(Input);
  C.ranked(Input, 1, SIZE_MAX);
  // A target of the input's own sizes holds probabilities.
  bool MayBeSoft = C.Name.contains("cross_entropy") && mayBeSame(Input, Target);
  if (MayBeSoft && !isIntegral(Target.Dtype))
    return reduce(C, TensorType{});
  if (!is_contained({ScalarType::Unknown, ScalarType::Long, ScalarType::Byte},
                    Target.Dtype))
    return C.fail(text("takes the classes as Long, but is given {0}",
                       toString(Target.Dtype)),
                  "convert the target with to(torch::kLong)");
  // libtorch 1.13 lets a target of the input's own length through.
  if (Input.hasRank(1) && Target.fromEnd(1).differsFrom(Size::of(1)) &&
      (MayBeSoft || Target.fromEnd(1).differsFrom(Input.Sizes[0])))
    return wrongTarget(C, TensorType::of(Input.Dtype, {}),
                       "an input of rank 1 is one item, which has one class");
  if (!Input.HasRank || Input.rank() < 2)
    return reduce(C, Input.shapeless());
  TensorType Each = Input.resized(Input.Sizes);
  Each.Sizes.erase(Each.Sizes.begin() + 1);
  if (!mayBeSame(Each, Target))
    return wrongTarget(
        C, Each,
        "it has one class for each item, so it lacks the input's dimension 1");
  return reduce(C, Each);
}

static Arg classifyRows(Call &C) {
  C.ranked(C.tensor(), 1, 2);
  return classify(C);
}

static Arg distance(Call &C) {
  const TensorType &Input = C.tensor(), &Target = C.tensor("target");
  if (C.Name == "l1_loss") {
    C.expectNumbers(Input);
    C.expectNumbers(Target);
  } else if (isIntegral(Target.Dtype)) {
    C.expectFloating(Input);
  }
  return reduce(C,
                C.broadcast(Input, Target)
                    .as(Input.Dtype == Target.Dtype && isFloating(Input.Dtype)
                            ? Input.Dtype
                            : ScalarType::Unknown));
}

/// \p T without its sizes of 1, if it is known which those are.
static TensorType squeezed(TensorType T) {
  if (!T.HasRank || !all_of(T.Sizes, [](Size One) { return One.isKnown(); }))
    return {};
  erase_if(T.Sizes, [](Size One) { return One.is(1); });
  return T.resized(T.Sizes);
}

/// The operator of ATen squeezes both, and lets through what then broadcasts.
template <bool IsFunctional> static Arg binary(Call &C) {
  const TensorType &Input = C.tensor(), &Target = C.tensor("target");
  bool HasLogits = C.Name.ends_with("logits");
  C.expectFloating(HasLogits ? Target : Input);
  if (!HasLogits)
    C.sameDtype("target", "self");
  if (!mayBeSame(Input, Target))
    return IsFunctional || differAtEnd(squeezed(Input), squeezed(Target))
               ? wrongTarget(
                     C, Input,
                     "give it the input's sizes, with view_as() or unsqueeze()")
               : TensorType{};
  return reduce(C, Input.as(Input.Dtype == Target.Dtype ? Input.Dtype
                                                        : ScalarType::Unknown));
}

constexpr uint8_t AnyRest = Operator::TakesAnyRest;

// clang-format off
constexpr Operator Rows[] = {
  {"nll_loss", "self target weight reduction", classifyRows, AnyRest},
  {"F::nll_loss cross_entropy_loss F::cross_entropy", "self target weight reduction", classify, AnyRest},
  {"mse_loss l1_loss smooth_l1_loss huber_loss", "self target reduction", distance, AnyRest},
  {"binary_cross_entropy", "self target weight reduction", binary<false>},
  {"F::binary_cross_entropy F::binary_cross_entropy_with_logits", "self target", binary<true>},
};
// clang-format on

ArrayRef<Operator> losses() { return Rows; }

} // namespace torch_tidy::tensors
