#ifndef TORCH_TIDY_LIB_COLLECT_LIBRARYFILES_H
#define TORCH_TIDY_LIB_COLLECT_LIBRARYFILES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace torch_tidy {

/// Tells the project's code from that of libraries: system headers, and
/// libtorch, pybind11, nanobind and Python however they were included.
class LibraryFiles {
public:
  explicit LibraryFiles(const clang::SourceManager &SM) : SM(SM) {}

  /// Whether \p Loc, after macro expansion, is outside the project.
  bool contains(clang::SourceLocation Loc);

  /// Whether the absolute \p Directory is in one of the libraries named above.
  bool containsDirectory(llvm::StringRef Directory);

private:
  const clang::SourceManager &SM;
  llvm::DenseMap<clang::FileID, bool> Files;
  llvm::StringMap<bool> Directories;
};

} // namespace torch_tidy

#endif
