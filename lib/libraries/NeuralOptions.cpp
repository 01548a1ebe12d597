/// \file
/// The options that decide which names one of libtorch's layers registers.

#include "lib/domains/registry/BuiltinLayers.h"
#include "lib/libraries/NeuralModules.h"
#include "lib/link/Operators.h"

using namespace llvm;

namespace torch_tidy {

constexpr char Attention[] = "torch::nn::MultiheadAttentionOptions";

static Ruling makeOptions(LibraryCall &C) {
  if (any_of(C.arguments(), [](const Argument &Given) {
        return Given.Type->Name.text().contains("Options");
      }))
    return std::nullopt;
  if (C.result().Name.text() == Attention)
    return makeTerm(LayerOptions{}, {C.read(0)});
  return makeTerm(LayerOptions{});
}

/// Whether the call turns its switch on in \p Options.
static Condition turnsOn(LibraryCall &C, const Datum &Options) {
  // Keys or values of another width than the queries' need weights of their
  // own.
  if (C.name() == "kdim" || C.name() == "vdim")
    return ~areEqual(C.Run, C.read(1), Options.parts()[0]);
  if (!isTensorType(C.Run.Code, C.type(1)))
    return C.Run.truth(C.read(1));
  return C.Run.truth(C.Run.each(C.read(1), [&](const Datum &Tensor) -> Value {
    Presence Is = presenceOf(C.Run, MemberKind::Buffer, Tensor);
    if (Is != Presence::Maybe)
      return Integer{Is == Presence::Always};
    return C.Run.Symbols.fresh(
        C.Run.lostHere("the tensor may be undefined", Cause::Probe));
  }));
}

static Value withOption(LibraryCall &C, const Datum &Old) {
  LayerOptions On = *Old.as<LayerOptions>();
  if (C.name() == "num_layers")
    return C.Run.each(C.read(1), [&](const Datum &Count) {
      On.Depth = Count.is<Integer>()
                     ? std::optional(Count.as<Integer>()->Number)
                     : std::nullopt;
      C.Run.SkippedBranch |= On.Depth.has_value();
      return makeTerm(On, Old.parts());
    });
  Condition IsOn = turnsOn(C, Old);
  // Like a branch on it, this would go the other way for another caller.
  C.Run.SkippedBranch |= IsOn.isConstant();
  Symbol Name(C.name());
  erase(On.On, Name);
  erase(On.Off, Name);
  LayerOptions Off = On;
  On.On.push_back(Name);
  Off.Off.push_back(Name);
  return Value::choice(IsOn, makeTerm(On, Old.parts()),
                       makeTerm(Off, Old.parts()));
}

static Ruling option(LibraryCall &C) {
  // The widths of keys and values stay as the first embed_dim left them.
  if (!C.hasObject() || C.size() > 2 ||
      (C.name() == "embed_dim" && C[0].How != Passing::ByConstReference))
    return std::nullopt;
  bool Decides = isLayerSwitch(C.name()) || C.name() == "num_layers";
  if (C.size() == 1) {
    // It returns a reference, through which the switch could be set.
    const Cause *Why = C.Run.lostHere("it is an option of a layer",
                                      Decides ? Cause::Probe : Cause::Lost);
    if (Decides && C[0].How != Passing::ByConstReference)
      C.Run.lose(C.address(0), Why);
    return C.unknown(Why);
  }
  if (Decides)
    C.Run.store(C.address(0), C.Run.each(C.read(0), [&](const Datum &Old) {
      return Old.is<LayerOptions>() ? withOption(C, Old) : Old;
    }));
  return C.reference(C.address(0));
}

// clang-format off
constexpr char Options[] =
    "torch::nn::LinearOptions torch::nn::BilinearOptions torch::nn::ConvOptions torch::nn::ConvTransposeOptions "
    "torch::nn::LayerNormOptions torch::nn::GroupNormOptions torch::nn::BatchNormOptions torch::nn::InstanceNormOptions "
    "torch::nn::RNNOptions torch::nn::LSTMOptions torch::nn::GRUOptions "
    "torch::nn::RNNCellOptions torch::nn::LSTMCellOptions torch::nn::GRUCellOptions "
    "torch::nn::MultiheadAttentionOptions torch::nn::AdaptiveLogSoftmaxWithLossOptions torch::nn::FractionalMaxPoolOptions "
    "torch::nn::NLLLossOptions torch::nn::CrossEntropyLossOptions torch::nn::BCELossOptions "
    "torch::nn::BCEWithLogitsLossOptions torch::nn::MultiMarginLossOptions torch::nn::MultiLabelSoftMarginLossOptions";
constexpr Row Rows[] = {
  {Options, "<new>", makeOptions},
  {Options, "*", option},
};
// clang-format on

void addNeuralOptions(Rules &Meanings) { Meanings.add(Rows); }

} // namespace torch_tidy
