#ifndef TORCH_TIDY_LIB_ANALYSIS_COLLECTOR_H
#define TORCH_TIDY_LIB_ANALYSIS_COLLECTOR_H

#include "lib/analysis/UnitContext.h"

namespace torch_tidy {

/// Summarises each of the project's classes, functions and globals in \p TU,
/// templates by their instances. \p Inspect sees each function with a body.
Summary
summariseUnit(UnitContext &TU,
              llvm::function_ref<void(const clang::FunctionDecl &)> Inspect);

} // namespace torch_tidy

#endif
