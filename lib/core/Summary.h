#ifndef TORCH_TIDY_LIB_CORE_SUMMARY_H
#define TORCH_TIDY_LIB_CORE_SUMMARY_H

#include "lib/core/Finding.h"

namespace torch_tidy {

/// A project file that the translation unit read.
struct SourceFile {
  Symbol Path;
  uint64_t Hash = 0; ///< llvm::xxh3_64bits of the text that was analysed.
};

/// What one translation unit shows, as plain data.
struct Summary {
  Symbol MainFile;
  std::vector<SourceFile> Files;
  /// Findings that needed nothing beyond this translation unit.
  std::vector<Finding> Findings;
};

} // namespace torch_tidy

#endif
