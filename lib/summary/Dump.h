#ifndef TORCH_TIDY_LIB_SUMMARY_DUMP_H
#define TORCH_TIDY_LIB_SUMMARY_DUMP_H

#include "lib/summary/Summary.h"

namespace torch_tidy {

/// Prints \p Unit for people to read, as --dump-summary does.
void dump(const Summary &Unit, llvm::raw_ostream &OS);

} // namespace torch_tidy

#endif
