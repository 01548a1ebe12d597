#ifndef TORCH_TIDY_LIB_SUPPORT_SUPPRESSION_H
#define TORCH_TIDY_LIB_SUPPORT_SUPPRESSION_H

#include "lib/support/Finding.h"

namespace torch_tidy {

/// A NOLINT comment, and the text that it covers.
struct Suppression {
  Location Where;
  unsigned Begin = 0, End = 0; ///< Offsets in the file that holds this record.
  Symbol Globs;                ///< "*" if the comment names no check.
  /// A NOLINTBEGIN or NOLINTEND without its partner, which covers nothing.
  bool IsUnmatched = false;
};

/// The suppressions in \p Text, read by clang-tidy's rules.
std::vector<Suppression> findSuppressions(Symbol File, llvm::StringRef Text);

} // namespace torch_tidy

#endif
