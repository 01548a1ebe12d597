// What a module holds can change without a registration.
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/torch.h>

namespace nn = torch::nn;

struct Cleared : nn::Cloneable<Cleared> {
  Cleared() { reset(); }
  void reset() override {
    parameters_.clear();
    register_parameter("w", torch::ones(2));
  }
};
struct Fused : nn::LinearImpl {
  Fused() : LinearImpl(nn::LinearOptions(2, 2).bias(false)) {}
  void fuse() { bias = parameters_["bias"] = torch::ones(2); }
};
struct Cached : nn::Module {
  Cached() : cache(register_buffer("cache", torch::Tensor())) {}
  torch::Tensor &cache;
};

void through_the_dictionary() {
  Cleared cleared;
  cleared.reset();
  Fused fused;
  fused.fuse();
  fused.named_parameters()["bias"].zero_();
  Cached cached;
  cached.cache = torch::ones(2);
  cached.named_buffers()["cache"].zero_();
}

void through_iterators(torch::Tensor x) {
  nn::Sequential first(nn::Linear(2, 2)), each(nn::Linear(2, 2)), run(nn::Linear(2, 2));
  *first->begin() = nn::AnyModule(nn::ReLU());
  first[0]->as<nn::ReLU>()->forward(x);

  nn::ModuleList list(nn::Linear(2, 2), nn::ReLU());
  std::reverse(list->begin(), list->end());
  list[0]->as<nn::ReLU>()->forward(x);

  for (auto &layer : *each)
    layer = nn::AnyModule(nn::ReLU());
  each[0]->as<nn::ReLU>()->forward(x);

  for (auto &layer : *run)
    x = layer.forward(x);
  run[0]->as<nn::ReLU>()->forward(x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this module is a torch::nn::LinearImpl
}

void as_a_whole() {
  auto plain = nn::LinearOptions(2, 2).bias(false);
  nn::Linear assigned(plain), swapped(plain), kept(plain), full(2, 2);
  *assigned = nn::LinearImpl(2, 2);
  assigned->named_parameters()["bias"].sum();
  std::swap(*swapped, *full);
  swapped->named_parameters()["bias"].sum();

  nn::Sequential empty, filled(nn::Linear(2, 2));
  *empty = *filled;
  empty->named_children()["0"]->eval();

  kept->named_parameters()["bias"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: torch::nn::LinearImpl has no parameter 'bias'
}
