/// \file
/// torch::nn's layers: the tensors that each makes, and the operator that it
/// runs on them.

#ifndef TORCH_TIDY_LIB_TENSORS_MODULES_H
#define TORCH_TIDY_LIB_TENSORS_MODULES_H

#include "lib/tensors/Operators.h"

namespace torch_tidy::tensors {

/// A tensor that a layer registers.
struct Weight {
  std::string Name;
  std::vector<Size> Sizes;
  bool IsBuffer = false;
  ScalarType Dtype = ScalarType::Unknown; ///< If it is not the default one.
};

struct Layer {
  /// Split at spaces, and without "1d", "Impl" or "Options".
  const char *Names;
  /// What it runs, without "1d". A functional's row is preferred.
  const char *Runs;
  /// The options that its constructor takes, in order.
  const char *Options = "";
  /// Lists those that the options are known to give it.
  std::vector<Weight> (*Weights)(const Call &Options) = nullptr;
  /// The parameters of its forward().
  const char *Inputs = "self";
};

/// The row of a class such as torch::nn::Conv2dImpl, or of its options.
const Layer *findLayer(llvm::StringRef Class);
/// The name of the operator that \p Class runs.
std::string operatorOf(const Layer &Row, llvm::StringRef Class);
/// Sets the options in which a layer's defaults are not its operator's.
void setDefaults(Call &C);

} // namespace torch_tidy::tensors

#endif
