// Weights that code changes, where the object's history is not known.
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/torch.h>

namespace nn = torch::nn;
using torch::Tensor;

class Widened : public nn::Module {
public:
  Widened() {
    assigned->weight = torch::ones({8, 8});
    replaced->weight.set_data(torch::ones({8, 8}));
  }
  Tensor forward(Tensor x) { return replaced(assigned(first(x))); }
  Tensor unchanged(Tensor x) { return last(first(x)); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'last' takes 2 features, but is given 8
  // CHECK: note: this holds unless a checkpoint, or code that is not followed, has given

private:
  nn::Linear first{4, 8}, assigned{2, 8}, replaced{2, 8}, last{2, 2};
};

void convert() {
  nn::Linear layer(4, 2);
  for (Tensor &weight : layer->parameters())
    weight.set_data(weight.to(torch::kDouble));
  layer(torch::ones({4}, torch::kDouble));
}
