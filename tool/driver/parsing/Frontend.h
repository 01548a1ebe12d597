#ifndef TORCH_TIDY_TOOL_DRIVER_PARSING_FRONTEND_H
#define TORCH_TIDY_TOOL_DRIVER_PARSING_FRONTEND_H

#include "lib/support/ProjectRoot.h"
#include "tool/driver/commands/CompileJob.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace torch_tidy {

/// Runs \p Action on \p Job, which it reads from \p Files. The error is Clang's
/// first. This is for a worker: it changes directory, and frees nothing.
llvm::Error runFrontend(const CompileJob &Job, const ProjectRoot &Root,
                        std::unique_ptr<clang::FrontendAction> Action,
                        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

} // namespace torch_tidy

#endif
