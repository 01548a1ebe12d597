#ifndef TORCH_TIDY_TOOL_DRIVER_GIT_H
#define TORCH_TIDY_TOOL_DRIVER_GIT_H

#include "lib/support/ProjectRoot.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace torch_tidy {

/// What git prints when it is run at \p Root.
llvm::Expected<std::string> git(const ProjectRoot &Root,
                                llvm::ArrayRef<llvm::StringRef> Arguments);

} // namespace torch_tidy

#endif
