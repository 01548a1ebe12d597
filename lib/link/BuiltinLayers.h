#ifndef TORCH_TIDY_LIB_LINK_BUILTINLAYERS_H
#define TORCH_TIDY_LIB_LINK_BUILTINLAYERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace torch_tidy {

/// What libtorch's own layers register. Their constructors are compiled into
/// the library, so no summary shows it. Lists are split at spaces, and each
/// name is a public member of the layer too.
struct BuiltinLayer {
  enum Trait : uint8_t {
    Stateful = 1,     ///< With default options, it has parameters or buffers.
    TrainingMode = 2, ///< eval() changes what it computes.
    MoreNames = 4,    ///< It also registers names that have no typed member.
    Container = 8,
  };

  llvm::StringRef Layers; ///< Without "torch::nn::" and "Impl".
  uint8_t Traits;
  llvm::StringRef Parameters, Buffers;
  llvm::StringRef Children; ///< Each as name:Layer.
};

llvm::ArrayRef<BuiltinLayer> builtinLayers();
/// The row for a class such as torch::nn::LinearImpl, or null.
const BuiltinLayer *findBuiltinLayer(llvm::StringRef Class);

} // namespace torch_tidy

#endif
