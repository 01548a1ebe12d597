// Where libtorch departs from the usual rule, too rarely for generated programs.
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/torch.h>

namespace F = torch::nn::functional;

// With the number first, the result has the tensor's dtype.
int64_t *inverted() { return (1.0 - torch::ones({3}, torch::kLong)).data_ptr<int64_t>(); }
torch::Tensor reciprocal() { return 1.0 / torch::ones({3}, torch::kLong); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} gives Float, which it cannot write to a tensor of Long

void accumulated() { torch::ones({}, torch::kBool).cumprod_(0); }

// It runs on libtorch 1.13.
void oneItem() { torch::nll_loss(torch::rand({5}), torch::zeros({5}, torch::kLong)); }

void idleDropout(bool training) {
  torch::dropout(torch::ones({3}, torch::kLong), 0.5, false);
  torch::dropout(torch::ones({3}, torch::kLong), 0.0, true);
  torch::feature_dropout(torch::ones({3}), 0.5, training);
}

torch::Tensor skip() {
  auto up = F::interpolate(torch::rand({1, 4, 7, 7}),
                           F::InterpolateFuncOptions().scale_factor(std::vector<double>{2, 2}));
  return torch::cat({up, torch::rand({1, 4, 15, 15})}, 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}[1, 4, 14, 14]
}

// As a float it is a little under 0.7, so 10 becomes 6.
void narrowScale() {
  const float scale = 0.7;
  F::interpolate(torch::rand({1, 1, 10}),
                 F::InterpolateFuncOptions().scale_factor(std::vector<double>{scale}))
      .view({6});
}

void batchFirstState() {
  torch::nn::GRU gru(torch::nn::GRUOptions(3, 8).batch_first(true));
  gru(torch::rand({4, 5, 3}), torch::zeros({1, 4, 8}));
  gru(torch::rand({4, 5, 3}), torch::zeros({4, 1, 8}));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'gru' takes a state of [1, 4, 8], but is given [4, 1, 8]
}
