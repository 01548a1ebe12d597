/// \file
/// Recognises tensors, dictionaries and modules among a pickle's calls.

#ifndef TORCH_TIDY_LIB_FORMATS_CHECKPOINT_CONTENTS_H
#define TORCH_TIDY_LIB_FORMATS_CHECKPOINT_CONTENTS_H

#include "lib/formats/checkpoint/Pickle.h"
#include "lib/signature/Saved.h"

namespace torch_tidy {

/// Fails past the limits in Saved.h.
llvm::Expected<Saved> contentsOf(const Pickle &Parsed);

/// The contents of the pickle that starts \p Bytes, for a file that is of use
/// without them.
Saved contentsOrOther(llvm::StringRef Bytes);

} // namespace torch_tidy

#endif
