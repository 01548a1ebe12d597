// Precompiled once, so that a test parses little more than its own text.
#include <torch/extension.h>
#include <torch/script.h>
#include <torch/torch.h>

#include <ATen/TensorSubclassLikeUtils.h>
#include <torch/csrc/distributed/c10d/reducer.hpp>
