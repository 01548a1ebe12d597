#ifndef TORCH_TIDY_TOOL_FIX_DIFF_H
#define TORCH_TIDY_TOOL_FIX_DIFF_H

#include "lib/support/Finding.h"
#include "llvm/ADT/ArrayRef.h"

namespace torch_tidy {

/// Prints \p Edits to \p Text, which are in order and do not overlap, as a
/// unified diff for `git apply` or `patch -p1`. An empty text is of a new file.
void printDiff(llvm::raw_ostream &OS, llvm::StringRef Path,
               llvm::StringRef Text, llvm::ArrayRef<Edit> Edits);

} // namespace torch_tidy

#endif
