/// \file
/// Reads an ExecuTorch program, which is a flatbuffer with its weights in it or
/// after it. Weights are never read.

#ifndef TORCH_TIDY_LIB_FORMATS_EXECUTORCH_PROGRAM_H
#define TORCH_TIDY_LIB_FORMATS_EXECUTORCH_PROGRAM_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

/// Whether a file that begins with \p Start is a program, of any version.
bool isProgram(llvm::StringRef Start);

/// \p File must be aligned as a 64-bit number is.
llvm::Expected<Signature> readProgram(llvm::StringRef File);

} // namespace torch_tidy

#endif
