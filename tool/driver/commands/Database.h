#ifndef TORCH_TIDY_TOOL_DRIVER_COMMANDS_DATABASE_H
#define TORCH_TIDY_TOOL_DRIVER_COMMANDS_DATABASE_H

#include "tool/driver/commands/CompileJob.h"
#include "llvm/Support/Error.h"
#include <map>

namespace torch_tidy {

/// By canonical path.
using JobsByFile = std::map<std::string, std::vector<CompileJob>>;

/// The compile_commands.json in \p Directory, in a build folder there, or
/// likewise above it within the same repository.
std::optional<std::string> findDatabase(llvm::StringRef Directory);

/// The C++ and CUDA entries of \p Path, a compile database or its folder. A
/// file comes once for each way in which it is parsed.
llvm::Expected<JobsByFile> readDatabase(llvm::StringRef Path);

/// A job for \p File, which is not in \p Database, with the flags of the entry
/// that is most like it.
CompileJob borrowFlags(const JobsByFile &Database, llvm::StringRef File);

} // namespace torch_tidy

#endif
