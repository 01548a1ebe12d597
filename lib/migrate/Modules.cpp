/// \file
/// Follows the expressions that name a migrated place, and unwraps each where a
/// module is still needed.

#include "lib/migrate/Effects.h"
#include "lib/migrate/Pass.h"
#include "lib/migrate/Places.h"
#include "lib/support/Text.h"

using namespace clang;

namespace torch_tidy::migrate {

std::optional<Typed> visitModule(Pass &P, const Expr *E) {
  if (!formatIn(E->getType()))
    return std::nullopt;
  if (const Expr *Inner = viewedBy(E)) {
    if (!P.moduleAt(Inner))
      return std::nullopt;
    P.take(Inner);
    return *P.typed(Inner);
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    const Typed *Then = P.moduleAt(Choice->getTrueExpr()),
                *Else = P.moduleAt(Choice->getFalseExpr());
    if (!Then || !Else || Then->Of != Else->Of)
      return std::nullopt;
    P.take(Choice->getTrueExpr());
    P.take(Choice->getFalseExpr());
    return *Then;
  }
  // An assignment gives what it assigns to.
  std::optional<MemberCall> Call = MemberCall::of(E);
  const auto *Assign = dyn_cast<BinaryOperator>(E);
  if (const Expr *Target = Call && Call->Name == "operator=" ? Call->Object
                           : Assign && Assign->getOpcode() == BO_Assign
                               ? Assign->getLHS()
                               : nullptr;
      Target && P.moduleAt(Target)) {
    P.take(Target);
    return *P.typed(Target);
  }
  const ValueDecl *Named = namedBy(E);
  const ClassRef *Class = Named ? P.classOfPlace(*Named) : nullptr;
  return Class ? std::optional(Typed{Typed::Module, *Class}) : std::nullopt;
}

/// Whether \p User does the same with a pointer or a container of any class.
static bool isIndifferent(const Pass &P, const Expr *E, const Stmt *User) {
  if (std::optional<MemberCall> Call = MemberCall::of(P.Code.parentOf(User));
      Call && Call->Member == User)
    return llvm::is_contained({"<convert>", "has_value", "reset", "emplace",
                               "emplace_back", "push_back", "pop_back", "size",
                               "empty", "clear", "reserve", "resize",
                               "use_count"},
                              Call->Name);
  if (const auto *Cast = dyn_cast_or_null<CastExpr>(User))
    return Cast->getCastKind() == CK_PointerToBoolean;
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
  const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(User);
  if (!(Binary ? Binary->isEqualityOp()
               : Operator && Operator->isComparisonOp()))
    return false;
  return llvm::all_of(User->children(), [&](const Stmt *Part) {
    const Expr *Other = cast<Expr>(Part)->IgnoreParenImpCasts();
    return P.moduleAt(Other) || !formatIn(Other->getType());
  });
}

static SourceLocation memberNamedBy(const Stmt *User) {
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User))
    return Member->hasQualifier() ? Member->getQualifierLoc().getBeginLoc()
                                  : Member->getMemberLoc();
  if (const auto *Member = dyn_cast_or_null<UnresolvedMemberExpr>(User))
    return Member->getMemberLoc();
  return {};
}

/// The place that the typed \p E starts from.
static const ValueDecl &rootOf(const Pass &P, const Expr *E) {
  const ValueDecl *Root = nullptr;
  anyPart(E, [&](const Stmt *Part) {
    Root = isa<Expr>(Part) ? namedBy(cast<Expr>(Part)) : nullptr;
    return Root && P.classOfPlace(*Root);
  });
  return *Root;
}

/// Hands a pointer to the module to code that keeps its type.
static bool unwrapPointer(Pass &P, const Expr *E) {
  std::optional<MemberCall> Call = MemberCall::of(E);
  const Expr *Pointer = Call && Call->Name == "get" ? Call->Object : E;
  bool IsShared = classOf(E->getType()) == "std::shared_ptr";
  if (!isPure(E) || !isPostfix(Pointer) || mayWrite(P.Code, E) ||
      (!IsShared && !E->getType()->isPointerType()))
    return false;
  std::string Own = P.Text.render(P.Text.spanOf(Pointer)),
              Address = text("{0} ? &{0}->unwrap() : nullptr", Own);
  P.Text.extract(P.Text.spanOf(E),
                 IsShared
                     ? text("std::shared_ptr<{0}>({1}, {2})",
                            classOf(argumentOf(E->getType())), Own, Address)
                     : "(" + Address + ")");
  return true;
}

static std::string whyUnwrapped(const Pass &P, const Stmt *User) {
  std::optional<MemberCall> Call = MemberCall::of(
      isa_and_nonnull<MemberExpr>(User) ? P.Code.parentOf(User) : User);
  if (Call && P.Conceded.Stopped.contains(Call->Whole))
    return P.Conceded.Reasons.at(Call->Whole);
  if (Call && isa<MemberExpr>(User))
    return text("the class has no {0}()", Call->Name);
  const auto *Given = dyn_cast_or_null<CallExpr>(User);
  if (const FunctionDecl *Callee = Given ? Given->getDirectCallee() : nullptr;
      Callee && Callee->getIdentifier())
    return text("it is passed to {0}()", Callee->getName());
  return "it is put in something that keeps its type";
}

void unwrap(Pass &P, const Expr *E) {
  const Stmt *User = P.Code.userOf(E);
  SourceLocation Member = memberNamedBy(User);
  bool IsModule = formatOf(E->getType()) ||
                  (Member.isValid() && E->getType()->isPointerType());
  if (P.Code.isDiscarded(E) || (!IsModule && isIndifferent(P, E, User)))
    return;
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
  const Expr *Inner = viewedBy(E);
  bool Dereferences = Unary ? Unary->getOpcode() == UO_Deref
                            : Operator && Operator->getOperator() == OO_Star;
  bool IsDone = true;
  Span Text = P.Text.spellingOf(E->getSourceRange());
  if (Span Name = P.Text.spanOf(Member);
      IsModule && Member.isValid() &&
      (Name.isValid() || !formatOf(E->getType()))) {
    P.Text.wrap(P.Text.spellingOf(Member), "unwrap().", "");
  } else if (Dereferences && IsModule && isPostfix(Inner)) {
    P.Text.remove(P.Text.spellingOf(E->getBeginLoc()));
    P.Text.wrap(Text, "", "->unwrap()");
  } else if (IsModule ||
             (Unary && !Dereferences && formatOf(Inner->getType()))) {
    const Expr *Module = IsModule ? E : Inner;
    P.Text.wrap(P.Text.spellingOf(Module->getSourceRange()),
                isPostfix(Module) ? "" : "(",
                isPostfix(Module) ? ".unwrap()" : ").unwrap()");
  } else {
    IsDone = unwrapPointer(P, E);
  }
  Location Where =
      P.Sources.locate(Member.isValid() ? Member : E->getExprLoc());
  if (P.Text.takeFailure() || !IsDone)
    P.Result.Blocked.push_back(
        {idOfPlace(rootOf(P, E), P.Sources),
         Note{Where, IsDone ? "a macro uses it"
                            : "its pointer or its container goes to code that "
                              "keeps its type"}});
  P.Result.Unwrapped.push_back({Where, whyUnwrapped(P, User)});
}

} // namespace torch_tidy::migrate
