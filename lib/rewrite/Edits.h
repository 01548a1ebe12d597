#ifndef TORCH_TIDY_LIB_REWRITE_EDITS_H
#define TORCH_TIDY_LIB_REWRITE_EDITS_H

#include "lib/link/Program.h"

namespace torch_tidy {

/// How \p F must spell its own member \p Name, which a local may hide.
std::string ownMember(const Program &Code, const Function &F,
                      llvm::StringRef Name);

/// The edit that adds \p Line at \p Point.
Edit insertLine(const Insertion &Point, llvm::StringRef Line);

} // namespace torch_tidy

#endif
