/// \file
/// From what the user named to the translation units to parse.

#ifndef TORCH_TIDY_TOOL_DRIVER_COMMANDS_SELECTION_H
#define TORCH_TIDY_TOOL_DRIVER_COMMANDS_SELECTION_H

#include "lib/support/ProjectRoot.h"
#include "tool/driver/commands/CompileJob.h"
#include "llvm/Support/Error.h"

namespace torch_tidy {

struct SourceRequest {
  std::vector<std::string> Paths; ///< Files and folders.
  std::string Database;           ///< A compile database, or its folder.
  std::optional<std::vector<std::string>> Flags; ///< What followed "--".
  std::string Libtorch;
};

struct Selection {
  ProjectRoot Root;
  std::vector<CompileJob> Jobs; ///< Sorted by file; at least one.
  bool IsWholeDatabase = false;
  /// The sources of the compile database, if there is one, selected or not.
  std::vector<std::string> Listed;
};

/// The compile database that \p Request names or leads to, if it uses one.
std::optional<std::string> databaseFor(const SourceRequest &Request);

llvm::Expected<Selection> selectSources(const SourceRequest &Request);

/// Adds the files under \p Folder, but for those that are hidden, and those of
/// builds, Python environments and copies of libtorch.
void listFiles(llvm::StringRef Folder, std::vector<std::string> &Files);

/// The repository that holds the absolute \p Directory; or else the outermost
/// folder with a .torch-tidy.yaml; or else \p Directory itself.
ProjectRoot findProjectRoot(llvm::StringRef Directory);

} // namespace torch_tidy

#endif
