/// \file
/// The text that a fix would replace with a typed member, and how it is used.

#include "lib/analysis/Interpreter.h"

using namespace clang;

namespace torch_tidy {

/// Whether a call binds \p Argument to a parameter that can change it.
static bool isMutatedBy(const CallView &C, const Expr &Argument) {
  if (!C.Callee)
    return true;
  if (C.Object && bare(C.Object) == &Argument)
    return !cast<CXXMethodDecl>(C.Callee)->isConst();
  for (auto [Parameter, Passed] :
       llvm::zip(C.Callee->parameters(), C.Arguments))
    if (bare(Passed) == &Argument)
      return Parameter->getType()->isReferenceType() &&
             !Parameter->getType()->getPointeeType().isConstQualified() &&
             (C.name() == "move" || !C.Callee->getPrimaryTemplate());
  return false;
}

static Rewrite::Usage usageOf(const ParentMap &Parents, const Expr &E) {
  const Stmt *User = userOf(Parents, E);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Member->getMemberDecl());
    if (Member->isArrow())
      return Rewrite::Arrow;
    return Method && !Method->isConst() ? Rewrite::Mutate : Rewrite::Read;
  }
  if (const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(User)) {
    if (Operator->getOperator() == OO_Arrow)
      return Rewrite::Arrow;
    // These change the tensor that both handles share.
    if (Operator->isAssignmentOp() && Operator->getOperator() != OO_Equal &&
        bare(Operator->getArg(0)) == &E)
      return Rewrite::Mutate;
  }
  if (E.getType()->isPointerType())
    return Rewrite::Pointer;
  if (isa_and_nonnull<CallExpr, CXXConstructExpr>(User))
    return isMutatedBy(CallView(*cast<Expr>(User)), E) ? Rewrite::Mutate
                                                       : Rewrite::Read;
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(User))
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->getType()->isReferenceType() &&
          !Variable->getType()->getPointeeType().isConstQualified())
        return Rewrite::Mutate;
  return isa_and_nonnull<UnaryOperator>(User) ? Rewrite::Mutate : Rewrite::Read;
}

/// The call of a method of what \p E points to, as in `E->method()`.
static const CXXMemberCallExpr *methodCalledOn(const ParentMap &Parents,
                                               const Expr &E) {
  const auto *Arrow = dyn_cast_or_null<CXXOperatorCallExpr>(userOf(Parents, E));
  if (!Arrow || Arrow->getOperator() != OO_Arrow)
    return nullptr;
  const auto *Member = dyn_cast_or_null<MemberExpr>(userOf(Parents, *Arrow));
  return Member ? dyn_cast_or_null<CXXMemberCallExpr>(userOf(Parents, *Member))
                : nullptr;
}

/// What holds the module behind \p E: `net` in `net->` and in `*net`.
static const Expr *holderOf(const Expr *E) {
  E = bare(E);
  const auto *Arrow = dyn_cast<CXXOperatorCallExpr>(E);
  return Arrow && Arrow->getOperator() == OO_Arrow ? bare(Arrow->getArg(0)) : E;
}

std::optional<Rewrite> Interpreter::rewriteLookup(const CallView &C,
                                                  ValueId Dictionary) {
  // The member that the typed one will stand in for.
  const Expr *Source = DictionaryCalls.lookup(Dictionary);
  const auto *Replaced = dyn_cast<MemberExpr>(
      Source ? bare(cast<CallExpr>(Source)->getCallee()) : holderOf(C.Object));
  if (!Replaced || C.name() == "contains")
    return std::nullopt;
  const Expr *Owner = bare(Replaced->getBase());
  QualType OwnerType = Replaced->isArrow() ? Owner->getType()->getPointeeType()
                                           : Owner->getType();

  Rewrite Result;
  Result.Class = TU.moduleClassId(OwnerType);
  Result.OwnerIsConst = OwnerType.isConstQualified();
  const Expr *Key = asWritten(C.argument(0));
  const auto *Constant = dyn_cast<DeclRefExpr>(Key);
  const auto *Global =
      Constant ? dyn_cast<VarDecl>(Constant->getDecl()) : nullptr;
  Result.IsDirect =
      (!Source || bare(C.Object) == Source) &&
      (isa<StringLiteral>(Key) || (Global && Global->isFileVarDecl() &&
                                   Global->getType().isConstQualified()));

  const Expr *Whole = &C.E;
  if (const auto *Next = methodCalledOn(Parents, C.E);
      Next && Next->getMethodDecl() &&
      Api.ruleFor(*Next->getMethodDecl()).Means == Meaning::Downcast) {
    Whole = Next;
    Result.CastTo = TU.moduleClassId(typeArgument(*Next->getMethodDecl()));
  } else if (C.name() == "at") {
    Result.CastTo = TU.moduleClassId(typeArgument(*C.Callee));
  }
  Result.Used = C.name() == "at" ? Rewrite::Object : usageOf(Parents, *Whole);
  SourceRange Range = Whole->getSourceRange();
  if (const auto *Dot = dyn_cast_or_null<MemberExpr>(userOf(Parents, *Whole));
      Dot && Result.Used == Rewrite::Object)
    Range.setEnd(Dot->getOperatorLoc());
  else if (Result.Used == Rewrite::Object)
    return std::nullopt;

  StringRef Operator = Replaced->isImplicitAccess() ? ""
                       : Replaced->isArrow()        ? "->"
                                                    : ".";
  if (!Source || bare(C.Object) == Source) {
    Result.Prefix = Symbol(Operator);
    if (!Operator.empty())
      Range.setBegin(Replaced->getOperatorLoc());
  } else if (isa<CXXThisExpr>(Owner)) {
    Result.Prefix = Symbol(Operator.empty() ? "" : "this->");
  } else {
    // Through a local dictionary, the owner must still be what it was.
    const auto *Name = dyn_cast<DeclRefExpr>(holderOf(Owner));
    if (!Name || !isa<DeclRefExpr>(bare(C.Object)) ||
        read(placeOf(Name)) != Values[Dictionary].A)
      return std::nullopt;
    Result.Prefix = Symbol((Name->getDecl()->getName() + Operator).str());
  }
  // find() gives a pointer, which the typed member is not.
  if (C.name() == "find") {
    const auto *User = dyn_cast_or_null<Expr>(userOf(Parents, *Whole));
    if (!isa_and_nonnull<MemberExpr>(User) ||
        Api.kindOf(Whole->getType()->getPointeeType()) != TypeKind::Tensor)
      return std::nullopt;
    Result.Used = Rewrite::Object;
    Range.setEnd(cast<MemberExpr>(User)->getOperatorLoc());
  }
  Result.Range = TU.Sources.editable(Range);
  return Result.Range.isValid() ? std::optional(Result) : std::nullopt;
}

std::optional<Rewrite> Interpreter::rewriteConversion(const CallView &C) {
  const Expr *Module = CallView(*bare(C.Object)).Object;
  const auto *Member =
      Module ? dyn_cast<MemberExpr>(holderOf(Module)) : nullptr;
  Location Range = TU.Sources.editable(C.E.getSourceRange());
  if (!Member || !isa<CXXThisExpr>(bare(Member->getBase())) ||
      !Range.isValid() || isa<CXXConstructorDecl>(Subject) ||
      usageOf(Parents, C.E) != Rewrite::Read)
    return std::nullopt;
  return Rewrite{Range, Symbol(Member->isImplicitAccess() ? "" : "this->")};
}

} // namespace torch_tidy
