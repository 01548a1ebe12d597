#ifndef TORCH_TIDY_TOOL_DRIVER_PATHS_H
#define TORCH_TIDY_TOOL_DRIVER_PATHS_H

#include "llvm/ADT/Twine.h"
#include <string>
#include <vector>

namespace torch_tidy {

/// \p Path as seen from \p Directory. Links are not resolved.
std::string absolutePath(llvm::StringRef Directory, llvm::StringRef Path);

/// Whether \p Path is \p Directory or is under it, going by their spelling.
bool isWithin(llvm::StringRef Directory, llvm::StringRef Path);

/// The paths of the entries of \p Directory whose names start with \p Prefix,
/// sorted.
std::vector<std::string> listDirectory(const llvm::Twine &Directory,
                                       llvm::StringRef Prefix = "");

/// The text of \p File; empty if it cannot be read.
std::string contentsOf(const llvm::Twine &File);

} // namespace torch_tidy

#endif
