#ifndef TORCH_TIDY_TOOL_FIX_FIXER_H
#define TORCH_TIDY_TOOL_FIX_FIXER_H

#include "tool/fix/Sources.h"

namespace torch_tidy {

enum class FixState {
  Offered,  ///< Not asked for.
  Applied,  ///< Or, in a plan, to be applied.
  Conflict, ///< It overlaps an earlier fix.
  Blocked,  ///< One of its files cannot be edited.
};

struct FixPlan {
  std::vector<FixState> States; ///< One for each fix.
  /// Each file's edits, in order and without overlap.
  std::map<Symbol, std::vector<Edit>> Edits;
  /// The files that cannot be edited, and why.
  std::map<Symbol, std::string> Obstacles;
};

/// Chooses the fixes that can be made together, preferring earlier ones. A fix
/// is taken whole or not at all, and an edit that several hold is taken once.
FixPlan planFixes(llvm::ArrayRef<const Fix *> Fixes, const Sources &Files);

/// Plans the fixes and writes the files. None is replaced until all are ready,
/// so a fix that spans files is not left half made.
FixPlan applyFixes(llvm::ArrayRef<const Fix *> Fixes, const Sources &Files);

/// \p Text, which starts at offset \p Start of its file, after \p Edits.
std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits,
                       size_t Start = 0);

} // namespace torch_tidy

#endif
