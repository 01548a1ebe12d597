#include "classifier.h"

Classifier::Classifier(int64_t features, int64_t speakers) {
  hidden = register_module("hidden", torch::nn::Linear(features, 256));
  dropout = torch::nn::Dropout(0.2);
  output = register_module("output", torch::nn::Linear(256, speakers));
}

torch::Tensor Classifier::forward(torch::Tensor x) {
  return output(dropout(hidden(x).relu()));
}
