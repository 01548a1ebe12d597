#ifndef TORCH_TIDY_CHECKS_SUPPORT_SUPPRESSIONS_H
#define TORCH_TIDY_CHECKS_SUPPORT_SUPPRESSIONS_H

#include "lib/summary/Summary.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>
#include <set>

namespace torch_tidy {

/// The project's NOLINT comments, and which of them have been needed.
class Suppressions {
public:
  explicit Suppressions(llvm::ArrayRef<const Summary *> Summaries);

  bool cover(const Finding &Found);
  /// Those that name one of the checks in \p Enabled, and covered nothing.
  std::vector<Finding> unused(llvm::StringRef Enabled) const;
  /// Halves of a NOLINTBEGIN and NOLINTEND pair that would apply to us.
  std::vector<Note> unmatched() const;

private:
  std::map<Symbol, std::map<std::pair<unsigned, Location>, const Suppression *>>
      ByFile;
  std::set<Location> Used;
};

} // namespace torch_tidy

#endif
