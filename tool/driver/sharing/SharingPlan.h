#ifndef TORCH_TIDY_TOOL_DRIVER_SHARING_SHARINGPLAN_H
#define TORCH_TIDY_TOOL_DRIVER_SHARING_SHARINGPLAN_H

#include "tool/driver/sharing/HeaderScan.h"

namespace torch_tidy {

/// Headers to precompile, and the files to parse on them.
struct SharingGroup {
  HeaderNames Names;
  std::vector<size_t> Files; ///< Indices of scans.
};

/// Chooses the sets of headers that save most time for files that have the same
/// flags. Those in \p Built cost nothing. Each file is expected to be parsed
/// \p Parses times. A file that is in no group is best parsed alone.
std::vector<SharingGroup> planSharing(llvm::ArrayRef<HeaderScan> Scans,
                                      llvm::ArrayRef<HeaderNames> Built,
                                      unsigned Parses);

} // namespace torch_tidy

#endif
