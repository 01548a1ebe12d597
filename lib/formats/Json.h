#ifndef TORCH_TIDY_LIB_FORMATS_JSON_H
#define TORCH_TIDY_LIB_FORMATS_JSON_H

#include "llvm/ADT/StringRef.h"

namespace torch_tidy {

/// To be asked before llvm::json::parse, which recurses without a limit.
bool nestsDeeperThan(size_t Limit, llvm::StringRef Json);

} // namespace torch_tidy

#endif
