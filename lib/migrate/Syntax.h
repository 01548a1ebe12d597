/// \file
/// The project's code as it is written, without what Clang adds to it.

#ifndef TORCH_TIDY_LIB_MIGRATE_SYNTAX_H
#define TORCH_TIDY_LIB_MIGRATE_SYNTAX_H

#include "lib/collect/Names.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace torch_tidy::migrate {

/// \p E without brackets, copies, std::move and conversions that keep a value.
const clang::Expr *bare(const clang::Expr *E);
/// The qualified name of the class that \p T is or refers to; empty if none.
std::string classOf(clang::QualType T);
/// The first argument of the template that \p T is an instance of, or null.
clang::QualType argumentOf(clang::QualType T, unsigned Index = 0);
/// Whether `.member` can follow \p E without brackets.
bool isPostfix(const clang::Expr *E);
/// The variable that \p E names, or null.
const clang::VarDecl *variableOf(const clang::Expr *E);
/// The text of \p E, if it is a literal or a global constant.
std::optional<std::string> constantText(const clang::Expr *E);
/// The items of \p E, if it is a container that is made from a braced list.
std::optional<llvm::ArrayRef<const clang::Expr *>>
bracedItems(const clang::Expr *E);

using Operands = llvm::SmallVector<const clang::Expr *, 4>;
/// The arguments that a call or a construction does not leave to defaults.
Operands argumentsOf(const clang::Expr *E);

/// A call of a member function or of a member operator.
struct MemberCall {
  const clang::CallExpr *Whole = nullptr;
  const clang::Expr *Object = nullptr;
  const clang::MemberExpr *Member = nullptr; ///< Null for an operator.
  std::string Name;                          ///< A conversion's is "<convert>".
  Operands Arguments;

  static std::optional<MemberCall> of(const clang::Stmt *S);
};

/// The statements of a function with its lambdas, or of an initializer.
class Body {
public:
  explicit Body(const clang::Decl &Owner);

  const clang::Stmt *parentOf(const clang::Stmt *S) const {
    return Parents.lookup(S);
  }
  /// The outermost expression of which \p E is the bare form.
  const clang::Expr *dressed(const clang::Expr *E) const;
  /// What takes the value of \p E. It is null for an initializer.
  const clang::Stmt *userOf(const clang::Expr *E) const;
  /// The variable or the member that \p E initializes, or null.
  const clang::ValueDecl *initializedBy(const clang::Expr *E) const {
    return Initialized.lookup(dressed(E));
  }
  bool isDiscarded(const clang::Expr *E) const;
  /// The function or the lambda that \p S is in, or null.
  const clang::FunctionDecl *functionOf(const clang::Stmt *S) const;
  bool contains(const clang::Stmt *Outer, const clang::Stmt *Inner) const;
  /// The statement of \p Block that holds \p Inner, or null.
  const clang::Stmt *childHolding(const clang::Stmt *Block,
                                  const clang::Stmt *Inner) const;
  llvm::ArrayRef<const clang::DeclRefExpr *>
  usesOf(const clang::VarDecl *V) const;
  /// The locals that have the name of \p D, whatever their scope.
  llvm::ArrayRef<const clang::VarDecl *>
  namesakesOf(const clang::NamedDecl &D) const;
  /// The nodes after \p First, up to and with \p Last.
  llvm::ArrayRef<const clang::Stmt *> between(const clang::Stmt *First,
                                              const clang::Stmt *Last) const;
  /// The statement that declares the local \p V.
  const clang::DeclStmt *statementOf(const clang::VarDecl *V) const {
    return Statements.lookup(V);
  }

  const clang::Decl &Owner;
  /// Each comes after its parts.
  std::vector<const clang::Stmt *> Nodes;
  std::vector<const clang::VarDecl *> Locals;
  std::vector<std::pair<const clang::ValueDecl *, const clang::Expr *>>
      Initializers;

private:
  void add(const clang::Stmt *Root, const clang::ValueDecl *Into = nullptr);
  llvm::SmallVector<const clang::Stmt *> partsOf(const clang::Stmt *S);
  void addLocal(const clang::VarDecl *Local, const clang::Stmt *Within);

  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Parents;
  llvm::DenseMap<const clang::Stmt *, size_t> Positions;
  llvm::DenseMap<clang::DeclarationName, std::vector<const clang::VarDecl *>>
      ByName;
  llvm::DenseMap<const clang::Stmt *, const clang::ValueDecl *> Initialized;
  llvm::DenseMap<const clang::Stmt *, const clang::FunctionDecl *> Lambdas;
  llvm::DenseMap<const clang::VarDecl *, const clang::DeclStmt *> Statements;
  llvm::DenseMap<const clang::VarDecl *,
                 std::vector<const clang::DeclRefExpr *>>
      Uses;
};

/// Calls \p Visit on each function, member and global that the project
/// declares. A template is visited as it is written, and then in each instance.
void forEachDeclaration(
    clang::ASTContext &AST, SourceMap &Sources,
    llvm::function_ref<void(const clang::DeclaratorDecl &)> Visit);

} // namespace torch_tidy::migrate

#endif
