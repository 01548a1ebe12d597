#include "lib/domains/registry/BuiltinLayers.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static ArrayRef<BuiltinLayer> builtinLayers() {
  using L = BuiltinLayer;
  constexpr MemberKind Parameter = MemberKind::Parameter,
                       Buffer = MemberKind::Buffer;
  constexpr StringLiteral Statistics =
      "running_mean running_var num_batches_tracked";
  auto Children = [](StringRef Layer, StringRef Names, StringRef Option = "") {
    return LayerNames{MemberKind::Module,   Names, Option, Presence::Always,
                      LayerNames::AsMember, false, Layer};
  };
  constexpr Presence Always = Presence::Always, Never = Presence::Never;
  // clang-format off
  static const BuiltinLayer Rows[] = {
    {"Linear Bilinear Conv1d Conv2d Conv3d ConvTranspose1d ConvTranspose2d ConvTranspose3d", L::Stateful,
     {{Parameter, "weight"}, {Parameter, "bias", "bias"}}},
    {"LayerNorm", L::Stateful, {{Parameter, "weight bias", "elementwise_affine"}}},
    {"GroupNorm", L::Stateful, {{Parameter, "weight bias", "affine"}}},
    {"Embedding EmbeddingBag PReLU", L::Stateful, {{Parameter, "weight"}}},
    {"BatchNorm1d BatchNorm2d BatchNorm3d", L::Stateful | L::TrainingMode | L::ModeOfBuffers,
     {{Parameter, "weight bias", "affine"}, {Buffer, Statistics, "track_running_stats"}}},
    {"InstanceNorm1d InstanceNorm2d InstanceNorm3d", L::ModeOfBuffers,
     {{Parameter, "weight bias", "affine", Never},
      {Buffer, Statistics, "track_running_stats", Never}}},
    {"Dropout Dropout2d Dropout3d AlphaDropout FeatureAlphaDropout RReLU", L::TrainingMode},
    {"RNN LSTM GRU", L::Stateful,
     {{Parameter, "weight_ih weight_hh", "", Always, LayerNames::Numbered},
      {Parameter, "bias_ih bias_hh", "bias", Always, LayerNames::Numbered},
      {Parameter, "weight_hr", "proj_size", Never, LayerNames::Numbered}}},
    {"RNNCell LSTMCell GRUCell", L::Stateful,
     {{Parameter, "weight_ih weight_hh"}, {Parameter, "bias_ih bias_hh", "bias"}}},
    {"MultiheadAttention", L::Stateful,
     {{Parameter, "in_proj_weight", "kdim vdim", Always, LayerNames::AsMember, /*IsInverse=*/true},
      {Parameter, "q_proj_weight k_proj_weight v_proj_weight", "kdim vdim", Never},
      {Parameter, "in_proj_bias", "bias"},
      {Parameter, "bias_k bias_v", "add_bias_kv", Never},
      Children("Linear", "out_proj", "bias")}},
    {"TransformerEncoderLayer", L::Stateful | L::TrainingMode,
     {Children("MultiheadAttention", "self_attn"), Children("Linear", "linear1 linear2"),
      Children("LayerNorm", "norm1 norm2"), Children("Dropout", "dropout dropout1 dropout2")}},
    {"TransformerDecoderLayer", L::Stateful | L::TrainingMode,
     {Children("MultiheadAttention", "self_attn multihead_attn"), Children("Linear", "linear1 linear2"),
      Children("LayerNorm", "norm1 norm2 norm3"), Children("Dropout", "dropout dropout1 dropout2 dropout3")}},
    {"Transformer TransformerEncoder TransformerDecoder", L::Stateful | L::TrainingMode | L::MoreNames},
    {"AdaptiveLogSoftmaxWithLoss", L::Stateful | L::MoreNames,
     {{MemberKind::Module, "head", "head_bias", Never, LayerNames::AsMember, false, "Linear"}}},
    {"NLLLoss CrossEntropyLoss", 0, {{Buffer, "weight", "weight", Never}}},
    {"BCEWithLogitsLoss", 0, {{Buffer, "weight", "weight", Never}, {Buffer, "pos_weight", "pos_weight", Never}}},
    {"BCELoss MultiMarginLoss MultiLabelSoftMarginLoss", 0, {{Buffer, "weight", "weight", Never, LayerNames::ByNameOnly}}},
    {"FractionalMaxPool2d FractionalMaxPool3d", 0, {{Buffer, "_random_samples", "_random_samples", Never}}},
    {"Identity Flatten Unflatten Fold Unfold Functional PixelShuffle PixelUnshuffle Upsample "
     "CosineSimilarity PairwiseDistance CrossMapLRN2d LocalResponseNorm "
     "CELU ELU GELU GLU Hardshrink Hardtanh LeakyReLU LogSigmoid LogSoftmax Mish ReLU ReLU6 SELU SiLU Sigmoid "
     "Softmax Softmax2d Softmin Softplus Softshrink Softsign Tanh Tanhshrink Threshold "
     "AvgPool1d AvgPool2d AvgPool3d MaxPool1d MaxPool2d MaxPool3d LPPool1d LPPool2d LPPool3d "
     "AdaptiveAvgPool1d AdaptiveAvgPool2d AdaptiveAvgPool3d AdaptiveMaxPool1d AdaptiveMaxPool2d AdaptiveMaxPool3d "
     "MaxUnpool1d MaxUnpool2d MaxUnpool3d ConstantPad1d ConstantPad2d ConstantPad3d ZeroPad1d ZeroPad2d ZeroPad3d "
     "ReflectionPad1d ReflectionPad2d ReflectionPad3d ReplicationPad1d ReplicationPad2d ReplicationPad3d "
     "CTCLoss CosineEmbeddingLoss HingeEmbeddingLoss HuberLoss KLDivLoss L1Loss MSELoss MarginRankingLoss "
     "MultiLabelMarginLoss PoissonNLLLoss SmoothL1Loss SoftMarginLoss TripletMarginLoss TripletMarginWithDistanceLoss", 0},
    {"Sequential ModuleList ModuleDict ParameterDict", L::Container},
    {"ParameterList", L::Stateful | L::MoreNames},
  };
  // clang-format on
  return Rows;
}

namespace {

/// The parts of "weight_ih_l1_reverse".
struct NumberedName {
  explicit NumberedName(StringRef Name)
      : IsReverse(Name.consume_back("_reverse")) {
    auto [Start, Digits] = Name.rsplit("_l");
    if (!Digits.getAsInteger(10, Depth) && Digits == utostr(Depth))
      Stem = Start;
  }

  bool IsReverse;
  StringRef Stem;
  uint32_t Depth = 0;
};

} // namespace

bool LayerNames::has(StringRef Name) const {
  return is_contained(split(Names, ' '),
                      Is == Numbered ? NumberedName(Name).Stem : Name);
}

static Presence presenceIf(bool Holds) {
  return Holds ? Presence::Always : Presence::Never;
}

Presence LayerNames::presence(StringRef Name,
                              const LayerOptions *Chosen) const {
  Presence Result = ByDefault;
  if (!Options.empty() && !Chosen) {
    Result = Presence::Maybe;
  } else if (!Options.empty()) {
    auto IsAnyIn = [&](ArrayRef<Symbol> Switches) {
      return any_of(Switches, [&](Symbol Switch) {
        return is_contained(split(Options, ' '), Switch.text());
      });
    };
    if (IsAnyIn(Chosen->On) || IsAnyIn(Chosen->Off))
      Result = presenceIf(IsAnyIn(Chosen->On) != IsInverse);
  }
  if (Is != Numbered)
    return Result;
  NumberedName Parts(Name);
  if (Parts.Depth)
    Result = std::min(Result, Chosen && Chosen->Depth
                                  ? presenceIf(Parts.Depth < *Chosen->Depth)
                                  : Presence::Maybe);
  if (Parts.IsReverse)
    Result = std::min(Result, Chosen ? presenceIf(is_contained(
                                           Chosen->On, Symbol("bidirectional")))
                                     : Presence::Maybe);
  return Result;
}

const BuiltinLayer *findBuiltinLayer(const Program &Code, Symbol Id) {
  static const StringMap<const BuiltinLayer *> ByName = [] {
    StringMap<const BuiltinLayer *> Index;
    for (const BuiltinLayer &Row : builtinLayers())
      for (StringRef Layer : split(Row.Layers, ' '))
        Index[("torch::nn::" + Layer + "Impl").str()] = &Row;
    return Index;
  }();
  for (const CppType *Part : Code.withBases(Id))
    if (const BuiltinLayer *Row = ByName.lookup(Part->Name.text()))
      return Row;
  return ByName.lookup(Id.text());
}

bool isContainer(const Program &Code, Symbol Id) {
  const BuiltinLayer *Layer = findBuiltinLayer(Code, Id);
  return Layer && (Layer->Traits & BuiltinLayer::Container);
}

bool isLayerSwitch(StringRef Name) {
  return Name == "bidirectional" ||
         any_of(builtinLayers(), [&](const BuiltinLayer &Row) {
           return any_of(Row.Registers, [&](const LayerNames &Some) {
             return is_contained(split(Some.Options, ' '), Name);
           });
         });
}

} // namespace torch_tidy
