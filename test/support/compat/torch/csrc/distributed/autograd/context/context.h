// c10d/reducer.hpp includes this file, which Debian's libtorch 1.13 does not
// ship. These are the two names that the Reducer's declaration needs from it.
#pragma once
#include <ATen/core/Tensor.h>

namespace torch::distributed::autograd {
struct DistAutogradContext {
  typedef std::function<bool(at::Tensor &)> GradCallback;
};
typedef std::shared_ptr<DistAutogradContext> ContextPtr;
} // namespace torch::distributed::autograd
