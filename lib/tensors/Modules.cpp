#include "lib/tensors/Modules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace torch_tidy::tensors {

using Weights = std::vector<Weight>;

static bool isOn(const Call &C, StringRef Option, bool Default = true) {
  return C.count(Option, Default).value_or(0);
}

static Weights withBias(const Call &C, std::vector<Size> Sizes, Size Outputs) {
  Weights All{{"weight", std::move(Sizes)}};
  if (isOn(C, "bias"))
    All.push_back({"bias", {Outputs}});
  return All;
}

static Weights ofLinear(const Call &C) {
  Size Outputs = C.along("out_features", 0);
  return withBias(C, {Outputs, C.along("in_features", 0)}, Outputs);
}

static Weights ofConvolution(const Call &C) {
  Size Outputs = C.along("out_channels", 0),
       Groups = C.along("groups", 0, Size::of(1));
  std::vector<Size> Sizes{Outputs, C.along("in_channels", 0)};
  if (C.Name.contains("transpose"))
    std::swap(Sizes[0], Sizes[1]);
  if (!Groups.is(1))
    Sizes[1] = Sizes[1].isKnown() && Groups.isKnown() && Groups.Count > 0
                   ? Size::of(Sizes[1].Count / Groups.Count)
                   : Size{};
  for (size_t Axis = 0; Axis < C.dimensions(); ++Axis)
    Sizes.push_back(C.along("kernel_size", Axis));
  return withBias(C, Sizes, Outputs);
}

static Weights affine(bool IsOn, const std::vector<Size> &Sizes) {
  return IsOn ? Weights{{"weight", Sizes}, {"bias", Sizes}} : Weights();
}

static Weights ofBatchNorm(const Call &C) {
  bool Default = C.Name.contains("BatchNorm");
  std::vector<Size> Sizes{C.along("num_features", 0)};
  Weights All = affine(isOn(C, "affine", Default), Sizes);
  if (isOn(C, "track_running_stats", Default))
    All.insert(All.end(),
               {{"running_mean", Sizes, true},
                {"running_var", Sizes, true},
                {"num_batches_tracked", {}, true, ScalarType::Long}});
  return All;
}

static Weights ofGroupNorm(const Call &C) {
  return affine(isOn(C, "affine"), {C.along("num_channels", 0)});
}

static Weights ofLayerNorm(const Call &C) {
  std::optional<std::vector<Size>> Sizes = C.sizes("normalized_shape");
  return Sizes ? affine(isOn(C, "elementwise_affine"), *Sizes) : Weights();
}

static Weights ofEmbedding(const Call &C) {
  if (C.has("_weight"))
    return {};
  return {
      {"weight", {C.along("num_embeddings", 0), C.along("embedding_dim", 0)}}};
}

static Weights ofRecurrence(const Call &C) {
  constexpr int64_t MostLayers = 16;
  std::optional<int64_t> IsBoth = C.count("bidirectional", 0);
  Size Hidden = C.along("hidden_size", 0),
       Width = C.count("proj_size", 0) == 0 ? Hidden : Size{};
  Size Gates = Hidden * Size::of(C.Name == "nn::LSTM"  ? 4
                                 : C.Name == "nn::GRU" ? 3
                                                       : 1);
  Weights All;
  for (int64_t Depth = 0;
       Depth < std::min(C.count("num_layers", 1).value_or(1), MostLayers);
       ++Depth)
    for (int64_t Way = 0; Way <= IsBoth.value_or(0); ++Way) {
      std::string End = text("_l{0}{1}", Depth, Way ? "_reverse" : "");
      All.push_back({"weight_ih" + End,
                     {Gates, !Depth   ? C.along("input_size", 0)
                             : IsBoth ? Width * Size::of(1 + *IsBoth)
                                      : Size{}}});
      All.push_back({"weight_hh" + End, {Gates, Width}});
      if (isOn(C, "bias"))
        All.insert(All.end(),
                   {{"bias_ih" + End, {Gates}}, {"bias_hh" + End, {Gates}}});
    }
  return All;
}

constexpr char Loss[] = "self target";

// clang-format off
constexpr Layer Rows[] = {
  {"Linear", "linear", "in_features out_features", ofLinear},
  {"Conv", "conv", "in_channels out_channels kernel_size", ofConvolution},
  {"ConvTranspose", "conv_transpose", "in_channels out_channels kernel_size", ofConvolution, "self output_size"},
  {"BatchNorm", "nn::BatchNorm", "num_features", ofBatchNorm},
  {"InstanceNorm", "nn::InstanceNorm", "num_features", ofBatchNorm},
  {"GroupNorm", "group_norm", "num_groups num_channels", ofGroupNorm},
  {"LayerNorm", "layer_norm", "normalized_shape", ofLayerNorm},
  {"Embedding", "nn::Embedding", "num_embeddings embedding_dim", ofEmbedding},
  {"RNN", "nn::RNN", "input_size hidden_size", ofRecurrence, "self state"},
  {"LSTM", "nn::LSTM", "input_size hidden_size", ofRecurrence, "self state"},
  {"GRU", "nn::GRU", "input_size hidden_size", ofRecurrence, "self state"},
  {"MaxPool", "max_pool", "kernel_size"},
  {"AvgPool", "avg_pool", "kernel_size"},
  {"AdaptiveAvgPool", "adaptive_avg_pool", "output_size"},
  {"AdaptiveMaxPool", "adaptive_max_pool", "output_size"},
  {"Flatten", "flatten"},
  {"Upsample Interpolate", "interpolate"},
  {"Softmax", "softmax", "dim"},
  {"LogSoftmax", "log_softmax", "dim"},
  {"ReLU", "relu", "inplace"},
  {"Tanh Sigmoid", "tanh"},
  {"GELU SiLU Mish ELU SELU CELU LeakyReLU Softplus LogSigmoid", "gelu", "inplace"},
  {"ReLU6 Hardtanh", "relu", "inplace"},
  {"Identity Dropout AlphaDropout FeatureAlphaDropout", "nn::Identity", "p"},
  {"CrossEntropyLoss CrossEntropy", "cross_entropy", "", nullptr, Loss},
  {"NLLLoss", "nll_loss", "", nullptr, Loss},
  {"MSELoss SmoothL1Loss HuberLoss", "mse_loss", "reduction", nullptr, Loss},
  {"L1Loss", "l1_loss", "reduction", nullptr, Loss},
  {"BCELoss", "binary_cross_entropy", "", nullptr, Loss},
  {"BCEWithLogitsLoss", "binary_cross_entropy_with_logits", "", nullptr, Loss},
};
// clang-format on

/// "Conv" and "2d", for torch::nn::Conv2dImpl.
static std::pair<StringRef, StringRef> splitName(StringRef Class) {
  StringRef Name = unqualified(Class);
  for (StringRef End : {"Impl", "Options", "Func"})
    Name.consume_back(End);
  size_t Digits =
      Name.size() > 2 && Name.back() == 'd' && isDigit(Name.end()[-2]) ? 2 : 0;
  return {Name.drop_back(Digits), Name.take_back(Digits)};
}

const Layer *findLayer(StringRef Class) {
  static const StringMap<const Layer *> ByName = [] {
    StringMap<const Layer *> Index;
    for (const Layer &Row : Rows)
      for (StringRef Name : split(Row.Names, ' '))
        Index[Name] = &Row;
    return Index;
  }();
  return Class.starts_with("torch::nn::")
             ? ByName.lookup(splitName(Class).first)
             : nullptr;
}

std::string operatorOf(const Layer &Row, StringRef Class) {
  std::string Sized = (Row.Runs + splitName(Class).second).str();
  return findOperator(Sized, /*IsFunctional=*/true) ? Sized : Row.Runs;
}

void setDefaults(Call &C) {
  if (C.Name == "flatten" && !C.has("start_dim"))
    C.set("start_dim", Arg::number(Size::of(1)));
}

} // namespace torch_tidy::tensors
