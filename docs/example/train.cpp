#include "classifier.h"

void step(Classifier &model, torch::optim::Optimizer &optimizer,
          const torch::Tensor &features, const torch::Tensor &speakers) {
  optimizer.zero_grad();
  torch::Tensor penalty = model.named_parameters()["output.weight"].norm();
  torch::Tensor loss = torch::cross_entropy_loss(model.forward(features), speakers);
  (loss + 0.01 * penalty).backward();
  optimizer.step();
}
