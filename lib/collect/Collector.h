#ifndef TORCH_TIDY_LIB_COLLECT_COLLECTOR_H
#define TORCH_TIDY_LIB_COLLECT_COLLECTOR_H

#include "lib/summary/Summary.h"
#include "lib/support/ProjectRoot.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace torch_tidy {

/// Summarises the project's declarations. A template is seen by its instances.
Summary summariseUnit(clang::ASTContext &AST, const ProjectRoot &Root);

} // namespace torch_tidy

#endif
