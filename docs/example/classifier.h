// A speaker classifier that is trained in C++.
#pragma once
#include <torch/torch.h>

struct Classifier : torch::nn::Module {
  Classifier(int64_t features, int64_t speakers);
  torch::Tensor forward(torch::Tensor x);

  torch::nn::Linear hidden{nullptr};
  torch::nn::Dropout dropout{nullptr};
  torch::nn::Linear output{nullptr};
};
