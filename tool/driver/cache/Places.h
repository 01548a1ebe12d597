#ifndef TORCH_TIDY_TOOL_DRIVER_CACHE_PLACES_H
#define TORCH_TIDY_TOOL_DRIVER_CACHE_PLACES_H

#include "lib/support/ProjectRoot.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace torch_tidy {

/// The folders that may be elsewhere when the cache is next used: the project's
/// root, and Clang's own headers. The cache holds a mark in the place of each.
class Places {
public:
  explicit Places(const ProjectRoot &Root);

  /// \p Text, a path or a flag, with a mark wherever a path starts in a place.
  std::string marked(llvm::StringRef Text) const;
  std::vector<std::string> eachMarked(llvm::ArrayRef<std::string> Texts) const;

  /// Where \p Path, which may be marked, is today.
  std::string resolved(llvm::StringRef Path) const;

  /// Whether \p Bytes spell out a place, and so would differ after a move.
  bool appearIn(llvm::StringRef Bytes) const;

  /// Tells these places from any others.
  const std::vector<std::string> &folders() const { return Folders; }

private:
  std::vector<std::string> Folders;
};

} // namespace torch_tidy

#endif
