/// \file
/// A function while it is being lowered, and the parts of the lowering. This
/// header is private to lib/collect.

#ifndef TORCH_TIDY_LIB_COLLECT_FUNCTIONBUILDER_H
#define TORCH_TIDY_LIB_COLLECT_FUNCTIONBUILDER_H

#include "lib/collect/Names.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace torch_tidy {

class FunctionBuilder {
public:
  /// \p Subject is a function, or what an initializer initializes.
  FunctionBuilder(Names &Ids, const clang::Decl &Subject);

  template <typename T>
  NodeId add(T Is, clang::QualType Type = {}, clang::SourceLocation Loc = {}) {
    Node Made{std::move(Is), Ids.idOf(Type),
              Loc.isValid() ? Ids.Sources.locate(Loc) : Location()};
    Result.Nodes.push_back(std::move(Made));
    return Result.Nodes.size() - 1;
  }
  template <typename T> T *as(NodeId Id) {
    return std::get_if<T>(&Result.Nodes[Id].Is);
  }

  NodeId sequence(std::vector<NodeId> Items);
  NodeId load(NodeId Address, clang::QualType Type);
  /// Says that nothing is written through \p Address.
  void markRead(NodeId Address);

  unsigned addVariable(llvm::StringRef Name, clang::QualType Type);
  unsigned indexOf(const clang::VarDecl &Local);
  /// The storage of a local, a capture or a global; none if it is out of reach.
  /// That of a reference holds an address.
  std::optional<std::pair<NodeId, clang::QualType>>
  storageOf(const clang::ValueDecl &Variable, clang::SourceLocation Loc);
  NodeId member(NodeId Object, clang::QualType Class,
                const clang::FieldDecl &Field, clang::SourceLocation Loc);
  /// The value of `this`, which in a lambda is a capture.
  NodeId self(clang::QualType Type);

  LabelId newLabel() { return ++Labels; }

  Names &Ids;
  const clang::Decl &Subject;
  Function Result;
  /// The classes and lambdas that it defines, which are summarised too.
  std::vector<const clang::Decl *> Nested;
  /// Expressions that stand for an item of a range.
  llvm::DenseMap<const clang::Expr *, unsigned> Items;
  unsigned Depth = 0;
  bool IsTooDeep = false, HasErrors = false;
  bool InAggregate = false; ///< In the default initializer of a member of one.

  // Where jumps lead.
  LabelId Break = 0, Continue = 0;
  llvm::DenseMap<const void *, LabelId> Targets; ///< Of labels and cases.
  llvm::DenseMap<LabelId, NodeId> Placed;
  clang::QualType Caught; ///< By the handler that is being lowered.

private:
  llvm::DenseMap<const clang::ValueDecl *, unsigned> Locals;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *ThisCapture = nullptr;
  const clang::CXXRecordDecl *Closure = nullptr;
  LabelId Labels = 0;
};

/// Code that is nested deeper than this is not summarised.
constexpr unsigned MostNesting = 2000;

/// The value of \p E; or its address, if it is a glvalue.
NodeId lowerExpression(FunctionBuilder &B, const clang::Expr *E);
NodeId lowerStatement(FunctionBuilder &B, const clang::Stmt *S);
/// The value that an object of \p Type has once it is value-initialized.
NodeId lowerZero(FunctionBuilder &B, clang::QualType Type);

NodeId lowerCall(FunctionBuilder &B, const clang::CallExpr &E);
/// With \p IsOfThis, it builds a part of the object, and not a new one.
NodeId lowerConstruction(FunctionBuilder &B, const clang::CXXConstructExpr &E,
                         bool IsOfThis = false);
/// A call of \p Name in the scope "<language>".
NodeId lowerBuiltin(FunctionBuilder &B, const clang::Expr &E,
                    llvm::StringRef Name, const clang::Expr *Subject,
                    clang::QualType Wanted);
NodeId lowerDestruction(FunctionBuilder &B, const clang::VarDecl &Local);
Spelling spellingOf(FunctionBuilder &B, const clang::Expr &Whole,
                    const clang::MemberExpr *Member);

node::Handler::Kind classifyHandler(const clang::CXXTryStmt &Try,
                                    const clang::CXXCatchStmt &Handler,
                                    const clang::Decl &Function, Names &Ids);
/// Whether \p Return gives main a status other than 0.
bool failsProgram(const clang::ReturnStmt &Return, const clang::Decl &Function);

} // namespace torch_tidy

#endif
