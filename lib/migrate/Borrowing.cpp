#include "lib/migrate/Borrowing.h"

using namespace clang;

namespace torch_tidy::migrate {

static bool isView(QualType T) {
  std::string Class = classOf(T);
  return T->isPointerType() || StringRef(Class).ends_with("string_view") ||
         StringRef(Class).ends_with("iterator") ||
         llvm::is_contained(
             {"c10::ArrayRef", "std::reference_wrapper", "std::span"}, Class) ||
         ((Class == "std::tuple" || Class == "std::pair") &&
          !argumentOf(T).isNull() && argumentOf(T)->isReferenceType());
}

static bool isCopied(const Body &Code, const Expr *E) {
  for (const Expr *Last = Code.dressed(E); E != Last;) {
    E = cast<Expr>(Code.parentOf(E));
    const auto *Cast = dyn_cast<CastExpr>(E);
    if (isa<CXXConstructExpr>(E) ||
        (Cast && Cast->getCastKind() == CK_LValueToRValue))
      return true;
  }
  return false;
}

/// The call of a member on \p E, if that is its use.
static std::optional<MemberCall> callOn(const Body &Code, const Expr *E) {
  const Stmt *User = Code.userOf(E);
  std::optional<MemberCall> Call = MemberCall::of(
      isa_and_nonnull<MemberExpr>(User) ? Code.parentOf(User) : User);
  return Call && bare(Call->Object) == E ? Call : std::nullopt;
}

static bool isStandard(StringRef Name) {
  return llvm::is_contained({"std", "c10", "at", "torch"},
                            Name.split("::").first);
}

/// Whether \p Pointer, to characters, goes straight to what copies or prints
/// them.
static bool isOnlyRead(const Body &Code, const Expr *Pointer) {
  const Stmt *User = Code.userOf(Pointer);
  // The two ends of a range would lead into two temporaries.
  if (const auto *Made = dyn_cast_or_null<CXXConstructExpr>(User))
    return classOf(Made->getType()) == "std::basic_string" &&
           llvm::count_if(Made->arguments(), [](const Expr *Given) {
             return isView(Given->getType());
           }) == 1;
  const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(User);
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  return Operator
             ? Operator->getOperator() == OO_LessLess
             : Call && Call->getBuiltinCallee() && !isView(Call->getType());
}

static bool isPassedAtOnce(const Body &Code, const Stmt *User, bool HasBuffer) {
  if (const auto *Made = dyn_cast_or_null<CXXConstructExpr>(User))
    return isStandard(classOf(Made->getType())) && !isView(Made->getType());
  if (isa_and_nonnull<ConditionalOperator>(User))
    return isUsedAtOnce(Code, cast<Expr>(User), false, HasBuffer);
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || StringRef(Callee->getNameAsString()).starts_with("emplace"))
    return false;
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
      Operator &&
      (Operator->isAssignmentOp() || Operator->getOperator() == OO_LessLess))
    return !isView(Call->getType());
  return Code.isDiscarded(Call) ||
         (!Call->isGLValue() && !isView(Call->getType())) ||
         (Call->isGLValue() && isCopied(Code, Call));
}

bool isUsedAtOnce(const Body &Code, const Expr *E, bool IsWhole,
                  bool HasBuffer) {
  if (Code.isDiscarded(E) || isCopied(Code, E))
    return true;
  if (const ValueDecl *Into = Code.initializedBy(E)) {
    const auto *Local = dyn_cast<VarDecl>(Into);
    if (!Into->getType()->isReferenceType())
      return true;
    return IsWhole && Local && Local->hasLocalStorage() &&
           llvm::all_of(Code.usesOf(Local), [&](const DeclRefExpr *Use) {
             return !Use->refersToEnclosingVariableOrCapture() &&
                    isUsedAtOnce(Code, Use, true, HasBuffer);
           });
  }
  const Stmt *User = Code.userOf(E);
  if (isa_and_nonnull<ReturnStmt>(User))
    return !Code.functionOf(User)->getReturnType()->isReferenceType();
  if (isa_and_nonnull<CXXForRangeStmt>(User))
    return IsWhole;
  std::optional<MemberCall> Call = callOn(Code, E);
  if (!Call)
    return isPassedAtOnce(Code, User, HasBuffer);
  if (Call->Whole->isGLValue())
    return isUsedAtOnce(Code, Call->Whole, false, HasBuffer);
  return !HasBuffer || !isView(Call->Whole->getType()) ||
         isOnlyRead(Code, Call->Whole);
}

bool isMoved(const Body &Code, const Expr *E) {
  for (const Expr *Last = Code.dressed(E); E != Last;) {
    E = cast<Expr>(Code.parentOf(E));
    if (isa<CallExpr>(E))
      return true;
  }
  return false;
}

bool mayStandFor(const Body &Code, const VarDecl *Local, const Expr *E) {
  if (E->isGLValue())
    return !E->getType().isConstQualified() || !isMoved(Code, E);
  if (isMoved(Code, E))
    return false;
  auto IsConstant = [](QualType T) {
    return !T->isReferenceType() || T.getNonReferenceType().isConstQualified();
  };
  if (const ValueDecl *Into = Code.initializedBy(E);
      Into && Into->getType()->isReferenceType())
    return IsConstant(Into->getType()) &&
           llvm::none_of(Code.usesOf(Local), [&](const Expr *Use) {
             std::optional<MemberCall> Call = callOn(Code, Use);
             return Call && Call->Name == "operator=";
           });
  if (const auto *Loop = dyn_cast_or_null<CXXForRangeStmt>(Code.userOf(E)))
    return IsConstant(Loop->getLoopVariable()->getType());
  std::optional<MemberCall> Call = callOn(Code, E);
  if (!Call || cast<CXXMethodDecl>(Call->Whole->getDirectCallee())->isConst())
    return true;
  return llvm::is_contained({"operator[]", "at", "front", "back"},
                            Call->Name) &&
         (isCopied(Code, Call->Whole) ||
          Code.dressed(Call->Whole)->getType().isConstQualified());
}

} // namespace torch_tidy::migrate
