#include "lib/link/BuiltinLayers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

ArrayRef<BuiltinLayer> builtinLayers() {
  using L = BuiltinLayer;
  constexpr StringLiteral Statistics =
      "running_mean running_var num_batches_tracked";
  static const BuiltinLayer Rows[] = {
      {"Linear Bilinear Conv1d Conv2d Conv3d ConvTranspose1d ConvTranspose2d "
       "ConvTranspose3d LayerNorm GroupNorm",
       L::Stateful, "weight bias"},
      {"Embedding EmbeddingBag PReLU", L::Stateful, "weight"},
      {"BatchNorm1d BatchNorm2d BatchNorm3d", L::Stateful | L::TrainingMode,
       "weight bias", Statistics},
      {"InstanceNorm1d InstanceNorm2d InstanceNorm3d", 0, "weight bias",
       Statistics},
      {"Dropout Dropout2d Dropout3d AlphaDropout FeatureAlphaDropout RReLU",
       L::TrainingMode},
      {"RNN LSTM GRU Transformer", L::Stateful | L::MoreNames},
      {"RNNCell LSTMCell GRUCell", L::Stateful,
       "weight_ih weight_hh bias_ih bias_hh"},
      {"MultiheadAttention", L::Stateful,
       "in_proj_weight in_proj_bias bias_k bias_v q_proj_weight k_proj_weight "
       "v_proj_weight",
       "", "out_proj:Linear"},
      {"TransformerEncoderLayer", L::Stateful | L::TrainingMode, "", "",
       "self_attn:MultiheadAttention linear1:Linear linear2:Linear "
       "norm1:LayerNorm norm2:LayerNorm dropout:Dropout dropout1:Dropout "
       "dropout2:Dropout"},
      {"TransformerDecoderLayer", L::Stateful | L::TrainingMode, "", "",
       "self_attn:MultiheadAttention multihead_attn:MultiheadAttention "
       "linear1:Linear linear2:Linear norm1:LayerNorm norm2:LayerNorm "
       "norm3:LayerNorm dropout:Dropout dropout1:Dropout dropout2:Dropout "
       "dropout3:Dropout"},
      {"TransformerEncoder TransformerDecoder",
       L::Stateful | L::TrainingMode | L::MoreNames},
      {"AdaptiveLogSoftmaxWithLoss", L::Stateful | L::MoreNames, "", "",
       "head:Linear"},
      {"Identity Flatten Unflatten ReLU ReLU6 LeakyReLU GELU SiLU ELU Sigmoid "
       "Tanh Softmax LogSoftmax MaxPool1d MaxPool2d MaxPool3d AvgPool1d "
       "AvgPool2d AvgPool3d AdaptiveAvgPool1d AdaptiveAvgPool2d "
       "AdaptiveAvgPool3d",
       0},
      {"Sequential ModuleList ModuleDict ParameterDict", L::Container},
      {"ParameterList", L::Stateful | L::MoreNames},
  };
  return Rows;
}

const BuiltinLayer *findBuiltinLayer(StringRef Class) {
  if (Class.consume_front("torch::nn::") && Class.consume_back("Impl"))
    for (const BuiltinLayer &Row : builtinLayers())
      if (is_contained(split(Row.Layers, ' '), Class))
        return &Row;
  return nullptr;
}

} // namespace torch_tidy
