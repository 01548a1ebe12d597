#ifndef TORCH_TIDY_TOOL_DRIVER_COMMANDS_LIBTORCH_H
#define TORCH_TIDY_TOOL_DRIVER_COMMANDS_LIBTORCH_H

#include "tool/driver/commands/CompileJob.h"
#include "llvm/Support/Error.h"

namespace torch_tidy {

/// Adds to \p Flags what PyTorch's setup.py support would: the headers of
/// libtorch and Python, and the C++ standard that they need.
///
/// libtorch is the one in \p Location, if that is not empty. Otherwise it is
/// that of the active Python environment, or the system's; and nothing is added
/// if there is none, or if \p Flags lead to one already.
llvm::Error addLibtorch(CompileFlags &Flags, llvm::StringRef Location);

} // namespace torch_tidy

#endif
