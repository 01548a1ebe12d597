/// \file
/// Results that go on whole: as a reference, as a list that is shared with the
/// model, or in an IValue again.

#include "lib/codegen/CppType.h"
#include "lib/migrate/Borrowing.h"
#include "lib/migrate/Effects.h"
#include "lib/migrate/Pass.h"
#include "lib/support/Text.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace torch_tidy::migrate {

bool isBorrowed(const Body &Code, const Expr *E, const Typed &Own) {
  // What an attribute holds lives as long as the model, and no local does.
  if (!E->isGLValue() || (Own.Lives == Typed::Kept && !Own.IsAttribute))
    return false;
  return !isUsedAtOnce(Code, E, Own.Lives != Typed::InTemporary,
                       Own.Holds->Is == Type::String);
}

/// Whether the class gives a copy of something in \p T that the model shares.
static bool isCopied(const Signature &Model, const Type &T) {
  if (const Definition *Named = Model.find(T);
      Named && Named->Is == Definition::NamedTuple)
    return llvm::any_of(Named->Attributes, [&](const Attribute &Field) {
      return holdsList(Field.Holds) || isCopied(Model, Field.Holds);
    });
  if (T.Is == Type::List || T.Is == Type::Dict)
    return !isNative(T);
  return llvm::any_of(T.Arguments, [&](const Type &Part) {
    return T.Is == Type::Union ? holdsList(Part) : isCopied(Model, Part);
  });
}

bool share(Pass &P, const Typed &Own) {
  if (isCopied(P.classOf(Own.Of).offer(), *Own.Holds))
    return false;
  if (!holdsList(*Own.Holds))
    return true;
  return !P.Conceded.Sharing.insert(Own.Access).second ? Own.SharesLists
                                                       : false;
}

/// Whether what takes \p E makes an IValue of it by itself.
static bool isBoxedAnyway(const Body &Code, const Expr *E) {
  auto IsNamed = [](QualType T) {
    return classOf(T) == "c10::IValue" && !T->getContainedAutoType();
  };
  if (const ValueDecl *Into = Code.initializedBy(E))
    return IsNamed(Into->getType());
  const Stmt *User = Code.userOf(E);
  if (const auto *Braces = dyn_cast_or_null<InitListExpr>(User))
    return Braces->getType()->isArrayType() && Braces->getNumInits() > 1;
  if (isa_and_nonnull<ReturnStmt>(User))
    return IsNamed(Code.functionOf(User)->getDeclaredReturnType()) &&
           !isLambdaCallOperator(Code.functionOf(User));
  std::optional<MemberCall> Call = MemberCall::of(User);
  return Call && bare(Call->Object) != E &&
         (Call->Name == "operator=" ? IsNamed(Call->Object->getType())
                                    : Call->Name == "push_back");
}

/// Whether a mistake about the type of \p E would go unchecked in an IValue.
static bool isConvertedLater(const Body &Code, const Expr *E,
                             const Typed &Own) {
  auto IsObject = [&](const Expr *Use) {
    return isa_and_nonnull<MemberExpr>(Code.userOf(Use));
  };
  // The checks follow these handles through an IValue.
  if (Own.Holds->Is == Type::Dict || Own.Holds->Is == Type::List)
    return IsObject(E) && (E->isGLValue() || Own.IsAttribute);
  const auto *Local = dyn_cast_or_null<VarDecl>(Code.initializedBy(E));
  if (std::optional<MemberCall> Call = MemberCall::of(Code.userOf(E));
      Call && Call->Name == "operator=")
    Local = variableOf(Call->Object);
  return IsObject(E) || (Local && llvm::any_of(Code.usesOf(Local), IsObject));
}

void settle(Pass &P, const Expr *E, const Typed &Own) {
  if (Own.Is == Typed::Final ||
      (P.Code.isDiscarded(E) && Own.Is != Typed::Method))
    return;
  size_t Before = P.Conceded.size();
  bool IsScript = P.classOf(Own.Of).format() == Format::TorchScript;
  if (Own.Is == Typed::TypedList && share(P, Own))
    return;
  // A local that is only handed on is better left an IValue.
  const VarDecl *Local = variableOf(E);
  auto IsTaken = [&](const Expr *Use) { return P.Taken.contains(Use); };
  bool MayBox = !Local || (llvm::any_of(P.Code.usesOf(Local), IsTaken) &&
                           !mayWrite(P.Code, E));
  if (MayBox && Own.Is == Typed::Value && IsScript &&
      (isNative(*Own.Holds) || Own.Holds->Is == Type::Number ||
       Own.Holds->Is == Type::Device) &&
      !isConvertedLater(P.Code, E, Own) && !isBorrowed(P.Code, E, Own) &&
      share(P, Own)) {
    if (!isBoxedAnyway(P.Code, E))
      P.Text.wrap(P.Text.spanOf(E), "c10::IValue(", ")");
    return;
  }
  if (P.Conceded.size() != Before)
    return;
  if (Local)
    P.Conceded.Unchanged.insert(Local);
  else if (Own.Holds)
    P.stop(
        E,
        text("its result, of type {0}, is used in a way that has no typed form",
             describe(*Own.Holds)));
  else
    P.stop(E, "its method is kept, or is used in another way than by a call");
}

} // namespace torch_tidy::migrate
