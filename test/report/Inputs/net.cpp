#include <torch/torch.h>

struct Net : torch::nn::Module {
  Net() { fc = register_module("fc", torch::nn::Linear(4, 2)); }
  torch::nn::Linear fc{nullptr};
};

float weightSum(Net &net) {
  return net.named_parameters()["fc.weight"].sum().item<float>();
}

float biasSum(Net &net) {
  return net.named_parameters()["fc.bias"].sum().item<float>();
}
