/// \file
/// The table of operators. One without a row gives an unknown result.

#ifndef TORCH_TIDY_LIB_TENSORS_OPERATORS_H
#define TORCH_TIDY_LIB_TENSORS_OPERATORS_H

#include "lib/tensors/Call.h"

namespace torch_tidy::tensors {

struct Operator {
  enum Trait : uint8_t {
    MayAlias = 1,     ///< Its result may be its first argument itself.
    PlacesItself = 2, ///< Its tensors need not share a device.
    TakesAnyRest = 4, ///< Further arguments have no say in its result's type.
  };

  /// ATen's, split at spaces. "F::" starts that of a functional whose
  /// parameters differ, and "nn::" that of a layer.
  const char *Names;
  /// In order, less a dtype, a device and a memory format.
  const char *Parameters;
  Arg (*Rule)(Call &);
  uint8_t Traits = 0;
};

llvm::ArrayRef<Operator> factories();
llvm::ArrayRef<Operator> views();
llvm::ArrayRef<Operator> indexing();
llvm::ArrayRef<Operator> pointwise();
llvm::ArrayRef<Operator> reductions();
llvm::ArrayRef<Operator> products();
llvm::ArrayRef<Operator> layers();
llvm::ArrayRef<Operator> losses();

/// The row of \p Name, or of the operator that it does in place.
const Operator *findOperator(llvm::StringRef Name, bool IsFunctional = false);

/// Whether \p Name writes to its first argument.
bool isInPlace(llvm::StringRef Name);
/// Whether it may change that argument's sizes, layout or dtype too.
bool reshapesInPlace(llvm::StringRef Name);

/// Gives \p C the arguments \p Positional, and runs \p Row. In place, the
/// result is what the first argument becomes.
Arg apply(const Operator &Row, Call &C, llvm::ArrayRef<Arg> Positional);

/// Calls \p Visit on each tensor in \p Item.
void forEachTensor(Arg &Item, llvm::function_ref<void(TensorType &)> Visit);

} // namespace torch_tidy::tensors

#endif
