/// \file
/// A compiled model declares its signature nowhere but in the C++ that
/// AOTInductor generates for it, which a package keeps beside the library.

#ifndef TORCH_TIDY_LIB_FORMATS_PT2_WRAPPER_H
#define TORCH_TIDY_LIB_FORMATS_PT2_WRAPPER_H

#include "lib/signature/EntryPoint.h"
#include "llvm/Support/Error.h"

namespace torch_tidy {

/// Fills in \p Entry, which has its name and its device, from \p Source.
llvm::Error readWrapper(llvm::StringRef Source, EntryPoint &Entry);

} // namespace torch_tidy

#endif
