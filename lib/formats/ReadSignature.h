#ifndef TORCH_TIDY_LIB_FORMATS_READSIGNATURE_H
#define TORCH_TIDY_LIB_FORMATS_READSIGNATURE_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

/// Reads a model, a checkpoint, or the YAML that `model show` prints. For
/// anything else the error says what the file is, and what to do.
llvm::Expected<Signature> readSignature(llvm::StringRef Path);

} // namespace torch_tidy

#endif
