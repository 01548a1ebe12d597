#include <torch/nn.h>

#include <iostream>

using namespace torch::nn;

static void print(const char *layer, const Module &module) {
  static int count = 0;
  auto line = [&](const char *dictionary, const std::string &name, const char *use) {
    std::cout << "void f" << count++ << "(torch::nn::" << layer << " m) { m->" << dictionary
              << "()[\"" << name << "\"]" << use << "; }\n";
  };
  for (const std::string &name : module.named_parameters().keys())
    line("named_parameters", name, ".sum()");
  for (const std::string &name : module.named_buffers().keys())
    line("named_buffers", name, ".sum()");
  for (const std::string &name : module.named_children().keys())
    line("named_children", name, "->eval()");
}

#define LAYER(Name, ...) print(#Name, *Name(Name##Options(__VA_ARGS__)))
#define WITH(Name, options) print(#Name, *Name(Name##Options options))

int main() {
  std::cout << "#include <torch/torch.h>\n";
  LAYER(Linear, 2, 2);
  LAYER(Bilinear, 2, 2, 2);
  LAYER(Conv1d, 1, 1, 1);
  LAYER(Conv3d, 1, 1, 1);
  LAYER(ConvTranspose2d, 1, 1, 1);
  LAYER(LayerNorm, {2});
  LAYER(GroupNorm, 1, 2);
  LAYER(Embedding, 2, 2);
  LAYER(EmbeddingBag, 2, 2);
  LAYER(PReLU);
  LAYER(BatchNorm1d, 2);
  WITH(InstanceNorm2d, (2).affine(true).track_running_stats(true));
  LAYER(Dropout);
  LAYER(RReLU);
  LAYER(RNNCell, 2, 2);
  LAYER(LSTMCell, 2, 2);
  LAYER(GRUCell, 2, 2);
  LAYER(MultiheadAttention, 2, 1);
  WITH(MultiheadAttention, (2, 1).kdim(4).add_bias_kv(true));
  LAYER(TransformerEncoderLayer, 2, 1);
  LAYER(TransformerDecoderLayer, 2, 1);
}
