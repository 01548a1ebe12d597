#ifndef TORCH_TIDY_LIB_SUPPORT_PROJECTROOT_H
#define TORCH_TIDY_LIB_SUPPORT_PROJECTROOT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace torch_tidy {

/// The folder that stored paths are relative to, so that summaries and
/// baselines mean the same in another checkout.
class ProjectRoot {
public:
  explicit ProjectRoot(llvm::StringRef Directory);

  const std::string &directory() const { return Directory; }

  /// \p Path with links resolved: relative if it is under the root, and
  /// absolute if not.
  std::string relative(llvm::StringRef Path) const;
  std::string absolute(llvm::StringRef Relative) const;

private:
  std::string Directory;
};

/// The absolute form of \p Path, with links resolved if it exists.
std::string canonicalPath(llvm::StringRef Path);

} // namespace torch_tidy

#endif
