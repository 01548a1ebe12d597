// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/torch.h>

namespace nn = torch::nn;

// Options decide whether a layer has anything to lose.
struct Norms : nn::Module {
  nn::LayerNorm plain{nn::LayerNormOptions({2}).elementwise_affine(false)};
  nn::BatchNorm1d untracked{nn::BatchNorm1dOptions(2).affine(false).track_running_stats(false)};
  nn::CrossEntropyLoss unweighted;
  nn::InstanceNorm1d affine{nn::InstanceNorm1dOptions(2).affine(true)};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'affine' is never registered, so to(device), the optimizer and checkpoints will
  nn::CrossEntropyLoss weighted{nn::CrossEntropyLossOptions().weight(torch::ones(2))};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'weighted' is never registered
};

struct Net : nn::Module {
  Net() {
    conv = register_module("conv", nn::Conv2d(1, 1, 1));
    conv->weight = torch::zeros({1, 1, 1, 1});
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'weight' is re-assigned after registration, so {{.*}} keep the old parameter
  }
  torch::Tensor forward(torch::Tensor x) {
    conv->weight = conv->weight / conv->weight.norm();
    return conv(x);
  }
  nn::Conv2d conv{nullptr};
};

static void reset(torch::Tensor &tensor) {
  tensor = torch::zeros(2);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'running_mean' is re-assigned {{.*}} keep the old buffer
}

void however_reached(nn::Module &any, nn::Sequential body, nn::BatchNorm1d norm, nn::TransformerEncoderLayer block) {
  reset(norm->running_mean);
  for (auto &child : any.modules(false))
    if (auto *linear = child->as<nn::Linear>())
      linear->bias = torch::zeros(2);
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'bias' is re-assigned
  body->at<nn::EmbeddingImpl>(0).weight = torch::randn({2, 2});
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'weight' is re-assigned
  block->self_attn->out_proj = nn::Linear(2, 2);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'out_proj' is re-assigned {{.*}} keep the old submodule
}

void correct(nn::Linear linear, nn::Embedding embedding, nn::TransformerEncoderLayer block) {
  linear->weight.set_data(torch::zeros({2, 2}));
  torch::Tensor copy = linear->weight;
  copy = torch::zeros(2);
  linear->weight = embedding->weight;
  block->linear1 = block->replace_module("linear1", nn::Linear(2, 2));
}

void the_same_tensor(nn::Linear linear) {
  linear->weight = nn::init::xavier_uniform_(linear->weight);
  linear->weight = linear->weight.contiguous();
  linear->bias = linear->named_parameters()["bias"];
}

void tested_first() {
  nn::Linear linear(nn::LinearOptions(2, 2).bias(false));
  std::string name = std::getenv("NAME") ? "bias" : "weight";
  if (linear->options.bias())
    linear->named_parameters()[name];
  if (linear->bias.defined())
    linear->named_parameters()[name];
}

struct Scaled : nn::LinearImpl {
  Scaled() : LinearImpl(nn::LinearOptions(2, 2).bias(false)) { bias = register_parameter("shift", torch::zeros(2)); }
};
