#include <torch/torch.h>

struct Net : torch::nn::Module {
  Net() { fc = register_module("fc", torch::nn::Linear(4, 2)); }
  torch::Tensor forward(const torch::Tensor &x) { return fc->forward(x); }
  torch::nn::Linear fc{nullptr};
};

void train(Net &net, torch::Tensor x) {
  net.to(torch::kCUDA);
  x.register_hook([](const torch::Tensor &grad) { return grad * 2; });
  net.named_parameters()["fc.bias"].zero_();
}
