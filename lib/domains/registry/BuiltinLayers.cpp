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
    return LayerNames{MemberKind::Module, Names, Option, Presence::Always,
                      Layer};
  };
  // clang-format off
  static const BuiltinLayer Rows[] = {
    {"Linear Bilinear Conv1d Conv2d Conv3d ConvTranspose1d ConvTranspose2d ConvTranspose3d", L::Stateful,
     {{Parameter, "weight"}, {Parameter, "bias", "bias"}}},
    {"LayerNorm", L::Stateful, {{Parameter, "weight bias", "elementwise_affine"}}},
    {"GroupNorm", L::Stateful, {{Parameter, "weight bias", "affine"}}},
    {"Embedding EmbeddingBag PReLU", L::Stateful, {{Parameter, "weight"}}},
    {"BatchNorm1d BatchNorm2d BatchNorm3d", L::Stateful | L::TrainingMode,
     {{Parameter, "weight bias", "affine"}, {Buffer, Statistics, "track_running_stats"}}},
    {"InstanceNorm1d InstanceNorm2d InstanceNorm3d", 0,
     {{Parameter, "weight bias", "affine", Presence::Never},
      {Buffer, Statistics, "track_running_stats", Presence::Never}}},
    {"Dropout Dropout2d Dropout3d AlphaDropout FeatureAlphaDropout RReLU", L::TrainingMode},
    {"RNN LSTM GRU Transformer", L::Stateful | L::MoreNames},
    {"RNNCell LSTMCell GRUCell", L::Stateful,
     {{Parameter, "weight_ih weight_hh"}, {Parameter, "bias_ih bias_hh", "bias"}}},
    {"MultiheadAttention", L::Stateful,
     {{Parameter, "in_proj_weight q_proj_weight k_proj_weight v_proj_weight", "", Presence::Maybe},
      {Parameter, "in_proj_bias", "bias"},
      {Parameter, "bias_k bias_v", "add_bias_kv", Presence::Never},
      Children("Linear", "out_proj", "bias")}},
    {"TransformerEncoderLayer", L::Stateful | L::TrainingMode,
     {Children("MultiheadAttention", "self_attn"), Children("Linear", "linear1 linear2"),
      Children("LayerNorm", "norm1 norm2"), Children("Dropout", "dropout dropout1 dropout2")}},
    {"TransformerDecoderLayer", L::Stateful | L::TrainingMode,
     {Children("MultiheadAttention", "self_attn multihead_attn"), Children("Linear", "linear1 linear2"),
      Children("LayerNorm", "norm1 norm2 norm3"), Children("Dropout", "dropout dropout1 dropout2 dropout3")}},
    {"TransformerEncoder TransformerDecoder", L::Stateful | L::TrainingMode | L::MoreNames},
    {"AdaptiveLogSoftmaxWithLoss", L::Stateful | L::MoreNames,
     {{MemberKind::Module, "head", "head_bias", Presence::Never, "Linear"}}},
    {"Identity Flatten Unflatten ReLU ReLU6 LeakyReLU GELU SiLU ELU Sigmoid Tanh Softmax LogSoftmax "
     "MaxPool1d MaxPool2d MaxPool3d AvgPool1d AvgPool2d AvgPool3d "
     "AdaptiveAvgPool1d AdaptiveAvgPool2d AdaptiveAvgPool3d", 0},
    {"Sequential ModuleList ModuleDict ParameterDict", L::Container},
    {"ParameterList", L::Stateful | L::MoreNames},
  };
  // clang-format on
  return Rows;
}

Presence LayerNames::presence(const LayerOptions *Options) const {
  if (Option.empty())
    return ByDefault;
  if (!Options)
    return Presence::Maybe;
  Symbol Switch(Option);
  return is_contained(Options->On, Switch)    ? Presence::Always
         : is_contained(Options->Off, Switch) ? Presence::Never
                                              : ByDefault;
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
  return any_of(builtinLayers(), [&](const BuiltinLayer &Row) {
    return any_of(Row.Registers,
                  [&](const LayerNames &Some) { return Some.Option == Name; });
  });
}

} // namespace torch_tidy
