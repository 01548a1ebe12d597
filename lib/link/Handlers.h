#ifndef TORCH_TIDY_LIB_LINK_HANDLERS_H
#define TORCH_TIDY_LIB_LINK_HANDLERS_H

#include "lib/link/Frame.h"

namespace torch_tidy {

/// Runs the body of \p Block, and then each handler on the paths that it takes.
void runTry(Frame &Run, const node::Try &Block,
            llvm::function_ref<void(NodeId)> Evaluate);

} // namespace torch_tidy

#endif
