/// \file
/// Reads the files that hold tensors and no code. Weights are never read.

#ifndef TORCH_TIDY_LIB_FORMATS_CHECKPOINT_CHECKPOINT_H
#define TORCH_TIDY_LIB_FORMATS_CHECKPOINT_CHECKPOINT_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

/// Reads the data.pkl that torch.save or torch::pickle_save wrote.
llvm::Expected<Signature> readPickled(llvm::StringRef Bytes);

/// Whether a file that begins with \p Start is in torch.save's old format.
bool isLegacy(llvm::StringRef Start);
/// Contents that cannot be read are Other.
Signature readLegacy(llvm::StringRef File);

bool isSafetensors(llvm::StringRef Start);
llvm::Expected<Signature> readSafetensors(llvm::StringRef File);

} // namespace torch_tidy

#endif
