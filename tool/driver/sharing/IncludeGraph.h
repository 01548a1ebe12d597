#ifndef TORCH_TIDY_TOOL_DRIVER_SHARING_INCLUDEGRAPH_H
#define TORCH_TIDY_TOOL_DRIVER_SHARING_INCLUDEGRAPH_H

#include "tool/driver/sharing/SharedHeaders.h"
#include "llvm/ADT/BitVector.h"

namespace torch_tidy {

struct HeaderOutline {
  std::string Name;
  size_t Size = 0;
  std::vector<unsigned> Includes; ///< Indices of outlines.
};

/// libtorch's #include lines, less those under a condition. It serves only to
/// estimate, so an outline that is out of date costs time and nothing else.
class IncludeGraph {
public:
  /// Adds to \p Headers those that it has to read from \p Folders.
  IncludeGraph(llvm::ArrayRef<std::string> Folders,
               std::vector<HeaderOutline> &Headers);

  unsigned indexOf(llvm::StringRef Name);

  /// The headers that \p Names bring in, themselves included.
  llvm::BitVector closure(const HeaderNames &Names);

  /// An estimate of the work of parsing \p Names.
  double weight(const HeaderNames &Names);

private:
  HeaderOutline read(llvm::StringRef Name);

  llvm::ArrayRef<std::string> Folders;
  std::vector<HeaderOutline> &Headers;
  llvm::StringMap<unsigned> Indices;
};

} // namespace torch_tidy

#endif
