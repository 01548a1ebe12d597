#ifndef TORCH_TIDY_TOOL_DRIVER_RUNNING_CHANGES_H
#define TORCH_TIDY_TOOL_DRIVER_RUNNING_CHANGES_H

#include "tool/driver/running/Analysis.h"

namespace torch_tidy {

/// Fails unless \p Revision names a commit of the repository at \p Root.
llvm::Error checkRevision(llvm::StringRef Revision, const ProjectRoot &Root);

/// Narrows \p Run to the translation units that the changes affect, if the
/// overrides of \p Configs name any. The others have still taken part in the
/// link.
llvm::Error keepChanged(Analysis &Run, const Configurations &Configs);

} // namespace torch_tidy

#endif
