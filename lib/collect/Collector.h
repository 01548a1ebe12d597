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

/// The path of the file that defines a class, or nothing.
std::string headerOf(clang::ASTContext &AST, llvm::StringRef Namespace,
                     llvm::StringRef Class);

} // namespace torch_tidy

#endif
