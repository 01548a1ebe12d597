#ifndef TORCH_TIDY_CHECKS_SUPPORT_HOLDERTESTS_H
#define TORCH_TIDY_CHECKS_SUPPORT_HOLDERTESTS_H

#include "lib/analysis/UnitContext.h"

namespace torch_tidy {

/// The part of torch-wrapped-type-test that is plain syntax: tests of a module
/// for a holder type. Its findings go straight into the summary.
void findHolderTests(UnitContext &TU, const clang::FunctionDecl &D);

} // namespace torch_tidy

#endif
