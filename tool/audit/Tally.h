#ifndef TORCH_TIDY_TOOL_AUDIT_TALLY_H
#define TORCH_TIDY_TOOL_AUDIT_TALLY_H

#include "tool/report/Formats.h"

namespace torch_tidy {

/// Accesses by status. Unlike `check`, it counts those that fail apart.
struct Tally {
  AccessCounts Others;
  size_t Failed = 0;

  size_t total() const { return Others.total() + Failed; }
  size_t safe() const { return Others.Typed + Others.Verified; }
  /// Rounded down, so that 100% means all.
  std::string shareOf(size_t Part) const {
    return total() ? std::to_string(Part * 100 / total()) + '%' : "-";
  }
  std::string safeShare() const { return shareOf(safe()); }
  std::array<std::pair<llvm::StringRef, size_t>, 5> byStatus() const {
    return {{{"failed", Failed},
             {"typed", Others.Typed},
             {"verified", Others.Verified},
             {"unverified", Others.Unverified},
             {"computed", Others.Computed}}};
  }
};

} // namespace torch_tidy

#endif
