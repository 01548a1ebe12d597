#include "lib/analysis/Syntax.h"
#include "lib/api/Library.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace torch_tidy {

CallView::CallView(const Expr &E) : E(E) {
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E)) {
    Callee = Construct->getConstructor();
    Arguments.append(Construct->arg_begin(), Construct->arg_end());
  } else if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    Callee = Call->getDirectCallee();
    Arguments.append(Call->arg_begin(), Call->arg_end());
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call)) {
      Object = Member->getImplicitObjectArgument();
    } else if (isa<CXXOperatorCallExpr>(Call) &&
               isa_and_nonnull<CXXMethodDecl>(Callee)) {
      Object = Arguments.front();
      Arguments.erase(Arguments.begin());
    }
  }
}

const Expr *CallView::operand(unsigned Index) const {
  if (!Object)
    return argument(Index);
  return Index == 0 ? Object : argument(Index - 1);
}

SourceLocation CallView::nameLocation() const {
  const auto *Call = dyn_cast<CallExpr>(&E);
  if (!Call)
    return E.getExprLoc();
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
  if (!Operator)
    return bare(Call->getCallee())->getExprLoc();
  if (!Object || Operator->isInfixBinaryOp())
    return Operator->getOperatorLoc();
  // Brackets have no name, so that of what they follow stands in.
  const Expr *Before = bare(Object);
  if (isa<CXXOperatorCallExpr>(Before) && !Arguments.empty())
    return Arguments.front()->getBeginLoc();
  return CallView(*Before).nameLocation();
}

const Expr *bare(const Expr *E) {
  for (const Expr *Last = nullptr; E != Last;) {
    Last = E;
    E = E->IgnoreImplicit()->IgnoreParens();
  }
  return E;
}

const Expr *asWritten(const Expr *E) {
  E = bare(E);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E);
      Construct && Construct->getNumArgs() > 0 &&
      Construct->getParenOrBraceRange().isInvalid())
    return asWritten(Construct->getArg(0));
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
      Call && isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()))
    return asWritten(Call->getImplicitObjectArgument());
  return E;
}

const Stmt *userOf(const ParentMap &Parents, const Expr &E) {
  const Stmt *User = Parents.getParent(&E);
  while (isa_and_nonnull<ImplicitCastExpr, ParenExpr, FullExpr,
                         MaterializeTemporaryExpr, CXXBindTemporaryExpr>(User))
    User = Parents.getParent(User);
  return User;
}

bool isDiscarded(const ParentMap &Parents, const Expr &E) {
  const Stmt *User = userOf(Parents, E);
  auto Is = [&](const Stmt *Part) {
    return isa_and_nonnull<Expr>(Part) && bare(cast<Expr>(Part)) == &E;
  };
  if (const auto *If = dyn_cast_or_null<IfStmt>(User))
    return Is(If->getThen()) || Is(If->getElse());
  return isa_and_nonnull<CompoundStmt, ForStmt, CXXForRangeStmt, SwitchCase>(
      User);
}

void forEachNode(const Stmt *Root,
                 llvm::function_ref<void(const Stmt &)> Visit) {
  SmallVector<const Stmt *, 32> Pending{Root};
  while (!Pending.empty()) {
    const Stmt *Next = Pending.pop_back_val();
    if (!Next)
      continue;
    Visit(*Next);
    size_t Size = Pending.size();
    llvm::append_range(Pending, Next->children());
    std::reverse(Pending.begin() + Size, Pending.end());
  }
}

StringRef enumerator(const ASTContext &AST, const Expr *E, StringRef EnumName) {
  const auto *Enum = E->getType()->getAs<EnumType>();
  Expr::EvalResult Constant;
  if (!Enum || !EnumName.ends_with(Enum->getDecl()->getName()) ||
      plainName(*Enum->getDecl()) != EnumName || E->isValueDependent() ||
      !E->EvaluateAsRValue(Constant, AST) || !Constant.Val.isInt())
    return "";
  const EnumDecl *Definition = Enum->getDecl()->getDefinition();
  if (!Definition)
    return "";
  // An alias such as StartOfDenseBackends may share the value.
  if (const auto *Name = dyn_cast<DeclRefExpr>(bare(E));
      Name && isa<EnumConstantDecl>(Name->getDecl()))
    return Name->getDecl()->getName();
  for (const EnumConstantDecl *Candidate : Definition->enumerators())
    if (llvm::APSInt::isSameValue(Candidate->getInitVal(),
                                  Constant.Val.getInt()))
      return Candidate->getName();
  return "";
}

} // namespace torch_tidy
