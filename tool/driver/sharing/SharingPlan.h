#ifndef TORCH_TIDY_TOOL_DRIVER_SHARING_SHARINGPLAN_H
#define TORCH_TIDY_TOOL_DRIVER_SHARING_SHARINGPLAN_H

#include "tool/driver/sharing/HeaderScan.h"
#include "tool/driver/sharing/IncludeGraph.h"

namespace torch_tidy {

/// Headers to precompile, and the files to parse on them.
struct SharingGroup {
  HeaderNames Names;
  std::vector<size_t> Files; ///< Indices of scans.
};

/// What earlier runs did with one set of flags.
struct SharingHistory {
  std::vector<HeaderNames> Built; ///< The last to be used comes first.
  std::vector<HeaderOutline> Outlines;
};

/// Chooses the sets of headers that save most time for files that have the same
/// flags. Those that were built cost nothing. Each file is expected to be
/// parsed
/// \p Parses times. A file that is in no group is best parsed alone.
std::vector<SharingGroup> planSharing(llvm::ArrayRef<HeaderScan> Scans,
                                      SharingHistory &History, unsigned Parses);

} // namespace torch_tidy

#endif
