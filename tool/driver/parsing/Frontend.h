#ifndef TORCH_TIDY_TOOL_DRIVER_PARSING_FRONTEND_H
#define TORCH_TIDY_TOOL_DRIVER_PARSING_FRONTEND_H

#include "lib/support/ProjectRoot.h"
#include "tool/driver/commands/CompileJob.h"
#include "tool/driver/parsing/BuiltinFiles.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace torch_tidy {

/// Reads \p Replaced and our stand-in headers, and the rest from \p Files.
llvm::IntrusiveRefCntPtr<clang::FileManager>
makeFileManager(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                llvm::ArrayRef<BuiltinFile> Replaced = {});

/// This is for a worker.
void enterDirectory(const CompileJob &Job);

/// Gets Clang's options and where to report, and says whether it succeeded.
using InvocationUser = llvm::function_ref<bool(
    std::shared_ptr<clang::CompilerInvocation>, clang::DiagnosticConsumer &)>;

/// Gives \p Use what Clang's driver makes of \p Job. The error is Clang's
/// first.
llvm::Error withInvocation(const CompileJob &Job, const ProjectRoot &Root,
                           clang::FileManager &Files, InvocationUser Use);

/// Runs \p Action on \p Job. This is for a worker: it changes directory, and
/// frees nothing.
llvm::Error runFrontend(const CompileJob &Job, const ProjectRoot &Root,
                        clang::FrontendAction &Action,
                        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                        llvm::ArrayRef<BuiltinFile> Replaced = {});

} // namespace torch_tidy

#endif
