/// \file
/// Tells a handler that recovers from one that only reports, or gives up.

#include "lib/collect/FunctionBuilder.h"

using namespace clang;

namespace torch_tidy {

using node::Handler;

bool failsProgram(const ReturnStmt &Return, const Decl &Function) {
  const auto *Main = dyn_cast<FunctionDecl>(&Function);
  const Expr *Status = Return.getRetValue();
  bool IsFailure = false;
  return Main && Main->isMain() && Status && !Status->isValueDependent() &&
         Status->EvaluateAsBooleanCondition(IsFailure, Main->getASTContext()) &&
         IsFailure;
}

/// How \p S ends, if it never lets the function go on or return.
static std::optional<Handler::Kind> endingOf(const Stmt *S,
                                             const Decl &Function) {
  if (const auto *E = dyn_cast_or_null<Expr>(S))
    S = E->IgnoreImplicit()->IgnoreParenCasts();
  if (isa_and_nonnull<CXXThrowExpr>(S))
    return Handler::Rethrows;
  if (const auto *Call = dyn_cast_or_null<CallExpr>(S);
      Call && Call->getDirectCallee() && Call->getDirectCallee()->isNoReturn())
    return Call->getDirectCallee()->isExternC() ? Handler::Aborts
                                                : Handler::Rethrows;
  if (const auto *Return = dyn_cast_or_null<ReturnStmt>(S);
      Return && failsProgram(*Return, Function))
    return Handler::Aborts;
  if (const auto *Once = dyn_cast_or_null<DoStmt>(S))
    return endingOf(Once->getBody(), Function);
  if (const auto *If = dyn_cast_or_null<IfStmt>(S)) {
    // An assertion of `false` is a throw.
    bool Holds = false;
    if (If->getCond() && !If->getCond()->isValueDependent() &&
        If->getCond()->EvaluateAsBooleanCondition(Holds,
                                                  Function.getASTContext()))
      return endingOf(Holds ? If->getThen() : If->getElse(), Function);
    auto Then = endingOf(If->getThen(), Function),
         Else = endingOf(If->getElse(), Function);
    return Then && Else ? std::optional(std::min(*Then, *Else)) : std::nullopt;
  }
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    for (const Stmt *Next : Block->body()) {
      if (auto Ending = endingOf(Next, Function))
        return Ending;
      // It may leave by another way first.
      if (!isa<Expr, DeclStmt, NullStmt>(Next))
        break;
    }
  return std::nullopt;
}

namespace {

/// What the statements of a handler are made of.
struct Contents {
  bool Speaks = false; ///< It hands a library some text, or the exception.
  bool Quotes = false; ///< It uses the exception.
  bool Acts =
      false; ///< It uses a variable to change, or to stand for, something.
};

} // namespace

static void inspect(const Stmt *S, const CXXCatchStmt &Caught, Names &Ids,
                    Contents &Found) {
  if (!S)
    return;
  if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    // A status says that it failed, and any other value stands in for the
    // result.
    const Expr *Item = Return->getRetValue();
    Expr::EvalResult Status;
    if (Item && !Item->isValueDependent() && Item->getType()->isScalarType())
      Found.Acts |= !Item->EvaluateAsRValue(Status, Ids.AST) ||
                    (Status.Val.isInt() && Status.Val.getInt() > 1) ||
                    Status.Val.isFloat();
    else
      Found.Acts |= Item != nullptr;
    return;
  }
  const auto *Call = dyn_cast<CallExpr>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
  const auto *Method = dyn_cast<CXXMemberCallExpr>(S);
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  Found.Acts |= (Binary && Binary->isAssignmentOp()) ||
                (Unary && Unary->isIncrementDecrementOp()) ||
                (Operator && Operator->isAssignmentOp()) ||
                isa<BreakStmt, ContinueStmt, GotoStmt, CXXTryStmt>(S);
  if (Method && Method->getMethodDecl() && !Method->getMethodDecl()->isConst())
    Found.Acts |=
        isa<DeclRefExpr, MemberExpr, CXXThisExpr, CXXOperatorCallExpr>(
            Method->getImplicitObjectArgument()->IgnoreParenImpCasts());
  // A function of the project's is a logger if it is given the exception's
  // text.
  if (Call && !Operator &&
      (!Call->getDirectCallee() || Ids.isProject(*Call->getDirectCallee())))
    Found.Acts |= llvm::any_of(Call->arguments(),
                               [](const Expr *Given) {
                                 return Given->isLValue() &&
                                        !Given->getType().isConstQualified();
                               }) ||
                  !Call->getNumArgs();
  Found.Quotes |= Name && Name->getDecl() == Caught.getExceptionDecl();
  Found.Speaks |= isa<StringLiteral>(S) || Found.Quotes;
  for (const Stmt *Part : S->children())
    inspect(Part, Caught, Ids, Found);
}

/// Whether nothing is done after \p Caught, and no caller is told to try
/// another way.
static bool endsTheJob(const CXXCatchStmt &Caught, const Decl &Function) {
  const auto *Own = dyn_cast<FunctionDecl>(&Function);
  const auto *Body =
      Own ? dyn_cast_or_null<CompoundStmt>(Own->getBody()) : nullptr;
  if (!Body || (!Own->getReturnType()->isVoidType() && !Own->isMain()))
    return false;
  if (isa_and_nonnull<ReturnStmt>(
          cast<CompoundStmt>(Caught.getHandlerBlock())->body_back()))
    return true;
  for (const Stmt *Last : llvm::reverse(Body->body()))
    if (!isa<ReturnStmt>(Last))
      return isa<CXXTryStmt>(Last) &&
             llvm::is_contained(Last->children(), &Caught);
  return false;
}

Handler::Kind classifyHandler(const CXXTryStmt &Try, const CXXCatchStmt &Caught,
                              const Decl &Function, Names &Ids) {
  if (auto Ending = endingOf(Caught.getHandlerBlock(), Function))
    return *Ending;
  Contents Found;
  inspect(Caught.getHandlerBlock(), Caught, Ids, Found);
  // A test that wants the exception fails if the block gets to its end.
  if (!Found.Speaks || Found.Acts || endingOf(Try.getTryBlock(), Function))
    return Handler::Recovers;
  return Found.Quotes && endsTheJob(Caught, Function) ? Handler::Aborts
                                                      : Handler::Reports;
}

} // namespace torch_tidy
