/// \file
/// Symbolic sizes, as generated C++ has them ("1L + 2L*s7") and as SymPy does
/// ("Mul(Integer(2), Symbol('s7'))").

#ifndef TORCH_TIDY_LIB_FORMATS_PT2_FORMULA_H
#define TORCH_TIDY_LIB_FORMATS_PT2_FORMULA_H

#include "lib/signature/EntryPoint.h"

namespace torch_tidy {

/// The value of \p Formula, if it has only sums and products. \p ValueOf gives
/// that of each symbol, by its number.
std::optional<int64_t> evaluate(llvm::StringRef Formula,
                                llvm::function_ref<int64_t(uint32_t)> ValueOf);

/// A constant, a multiple of one symbol plus a constant, or else any size.
Extent extentOf(llvm::StringRef Formula);

/// Sets the order of \p Tensor, if these sizes and strides are dense and its
/// constant strides do not say so already.
void findOrder(Port &Tensor, llvm::ArrayRef<llvm::StringRef> Sizes,
               llvm::ArrayRef<llvm::StringRef> Strides);

} // namespace torch_tidy

#endif
