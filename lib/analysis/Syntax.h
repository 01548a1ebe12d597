/// \file
/// Views of the AST without the nodes that nobody wrote.

#ifndef TORCH_TIDY_LIB_ANALYSIS_SYNTAX_H
#define TORCH_TIDY_LIB_ANALYSIS_SYNTAX_H

#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"

namespace torch_tidy {

/// A call of a function, method, operator or constructor.
struct CallView {
  explicit CallView(const clang::Expr &E);

  /// The object if there is one, and then each argument; null past the end.
  const clang::Expr *operand(unsigned Index) const;
  const clang::Expr *argument(unsigned Index) const {
    return Index < Arguments.size() ? Arguments[Index] : nullptr;
  }
  /// The callee's name, or "operator" and its symbol.
  std::string name() const { return Callee ? Callee->getNameAsString() : ""; }
  /// Where a finding about this call points.
  clang::SourceLocation nameLocation() const;

  const clang::Expr &E;
  const clang::FunctionDecl *Callee = nullptr;
  const clang::Expr *Object = nullptr;
  llvm::SmallVector<const clang::Expr *, 4> Arguments;
};

/// \p E without parentheses, implicit casts and temporaries.
const clang::Expr *bare(const clang::Expr *E);
/// As bare(), and without implicit constructors and conversion operators.
const clang::Expr *asWritten(const clang::Expr *E);
/// The nearest node above \p E that bare() does not strip, or null.
const clang::Stmt *userOf(const clang::ParentMap &Parents,
                          const clang::Expr &E);
/// Whether nothing uses the value of \p E.
bool isDiscarded(const clang::ParentMap &Parents, const clang::Expr &E);

/// Calls \p Visit on \p Root and on all below it, parents first.
void forEachNode(const clang::Stmt *Root,
                 llvm::function_ref<void(const clang::Stmt &)> Visit);

/// The name of the enumerator of the enum \p EnumName that the constant \p E
/// equals; empty if there is none.
llvm::StringRef enumerator(const clang::ASTContext &AST, const clang::Expr *E,
                           llvm::StringRef EnumName);

} // namespace torch_tidy

#endif
