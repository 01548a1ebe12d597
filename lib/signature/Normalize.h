#ifndef TORCH_TIDY_LIB_SIGNATURE_NORMALIZE_H
#define TORCH_TIDY_LIB_SIGNATURE_NORMALIZE_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

/// How deep submodules, classes and NamedTuples may hold one another.
constexpr unsigned MaxNesting = 64;

/// The last step of every reader, after which two exports of one model are
/// equal. It drops the types that no caller can reach, sorts members, removes
/// PyTorch's numbering from names, and refuses what no model can be.
llvm::Expected<Signature> normalize(Signature Model);

} // namespace torch_tidy

#endif
