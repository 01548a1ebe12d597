/// \file
/// Changes the type of a local that only keeps a result, to take it apart
/// later.

#include "lib/codegen/CppType.h"
#include "lib/migrate/Effects.h"
#include "lib/migrate/Pass.h"
#include "lib/migrate/Places.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace torch_tidy::migrate {

static bool areAlike(Pass &P, const Typed &A, const Typed &B) {
  if (A.Is != B.Is || !A.Holds || !B.Holds || *A.Holds != *B.Holds ||
      A.Of.Index != B.Of.Index || A.Holds->Is == Type::Named)
    return false;
  if (holdsList(*A.Holds) && A.SharesLists != B.SharesLists)
    P.Conceded.Sharing.insert(A.SharesLists ? B.Access : A.Access);
  return true;
}

std::optional<Typed> visitLocal(Pass &P, const Expr *E) {
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    const Typed *Then = P.typed(Choice->getTrueExpr()),
                *Else = P.typed(Choice->getFalseExpr());
    if (!Then || !Else || Then->Is != Typed::Value ||
        !areAlike(P, *Then, *Else))
      return std::nullopt;
    P.take(Choice->getTrueExpr());
    P.take(Choice->getFalseExpr());
    Typed Either = *Then;
    Either.Local = nullptr;
    Either.Lives = std::max(Then->Lives, Else->Lives);
    return Either;
  }
  const VarDecl *Local = isa<DeclRefExpr>(E) ? variableOf(E) : nullptr;
  auto *Known = P.Locals.find(Local);
  if (Known == P.Locals.end())
    return std::nullopt;
  if (const VarDecl *Original = Known->second.Local; Original != Local)
    P.Text.replace(P.Text.spanOf(E), Original->getName());
  return Known->second;
}

static bool mayChangeType(const Pass &P, const VarDecl *Local) {
  const DeclStmt *Declared = P.Code.statementOf(Local);
  return Local->hasLocalStorage() &&
         !isa<ParmVarDecl, DecompositionDecl>(Local) &&
         (Local->isCXXForRangeDecl() ||
          (Declared && Declared->isSingleDecl())) &&
         !P.Conceded.Unchanged.contains(Local) &&
         !P.Hidden.contains(Local->getName()) && !P.Code.usesOf(Local).empty();
}

static bool isProjectCall(const Pass &P, const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call &&
         (!Call->getDirectCallee() ||
          !P.Sources.isLibrary(Call->getDirectCallee()->getLocation()) ||
          StringRef(scopeName(*Call->getDirectCallee()))
              .starts_with("std::function"));
}

static bool mayRunModel(const Pass &P, const Stmt *S) {
  std::optional<MemberCall> Call = MemberCall::of(S);
  return isProjectCall(P, S) ||
         (Call && StringRef(scopeName(*Call->Whole->getDirectCallee()))
                      .starts_with("torch::jit"));
}

/// Whether \p S may put another module in what \p Lookup looked a method up on.
static bool mayReplaceModule(const Pass &P, const Stmt *S, const Expr *Lookup) {
  std::optional<MemberCall> Call = MemberCall::of(S);
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return Binary->isAssignmentOp() && P.typed(Binary->getLHS());
  if (Call && llvm::is_contained(
                  {"operator=", "reset", "emplace", "swap", "setattr", "clear"},
                  Call->Name))
    return P.typed(Call->Object) ||
           anyPart(Call->Object, [&](const Stmt *Part) {
             return isa<Expr>(Part) && formatIn(cast<Expr>(Part)->getType());
           });
  if (!isProjectCall(P, S))
    return false;
  if (Call && !cast<CXXMethodDecl>(Call->Whole->getDirectCallee())->isConst())
    return true;
  // Another function can reach only a global, or what it is given.
  return anyPart(Lookup,
                 [](const Stmt *Part) {
                   const VarDecl *Named = isa<DeclRefExpr>(Part)
                                              ? variableOf(cast<Expr>(Part))
                                              : nullptr;
                   return Named && !Named->hasLocalStorage() &&
                          !Named->getType().isConstQualified();
                 }) ||
         llvm::any_of(cast<CallExpr>(S)->arguments(), [](const Expr *Given) {
           return Given->isLValue() ? !Given->getType().isConstQualified()
                                    : Given->getType()->isPointerType() &&
                                          !Given->getType()
                                               ->getPointeeType()
                                               .isConstQualified();
         });
}

/// Whether \p Use, of a local that keeps a method, does more than test it.
static bool isCalled(const Pass &P, const Expr *Use) {
  const auto *Member = dyn_cast_or_null<MemberExpr>(P.Code.userOf(Use));
  return !Member || (Member->getMemberDecl()->getIdentifier() &&
                     Member->getMemberDecl()->getName() != "has_value");
}

/// Whether \p Local would be a mere copy of \p Original, so that it can go.
static bool isRedundant(const Pass &P, const VarDecl *Local,
                        const VarDecl *Original) {
  auto IsPlain = [&](const DeclRefExpr *Use) {
    std::optional<MemberCall> Call = MemberCall::of(P.Code.userOf(Use));
    return !Use->refersToEnclosingVariableOrCapture() &&
           !(Call && Call->Name == "operator=");
  };
  return isa_and_nonnull<CompoundStmt>(
             P.Code.parentOf(P.Code.statementOf(Local))) &&
         llvm::all_of(P.Code.usesOf(Local), IsPlain) &&
         llvm::all_of(P.Code.usesOf(Original), IsPlain) &&
         llvm::none_of(P.Code.namesakesOf(*Original),
                       [&](const VarDecl *Other) {
                         return Other != Original &&
                                P.Code.contains(
                                    P.Code.parentOf(P.Code.statementOf(Local)),
                                    P.Code.statementOf(Other));
                       });
}

static void keep(Pass &P, const VarDecl *Local, const Expr *E, Typed Own) {
  bool IsMethod = Own.Is == Typed::Method || Own.Is == Typed::MaybeMethod;
  auto IsCalled = [&](const Expr *Use) { return isCalled(P, Use); };
  if (IsMethod && (E != Own.Access || !isPure(MemberCall::of(E)->Object) ||
                   (llvm::any_of(P.Code.usesOf(Local), IsCalled) &&
                    anyWhileLive(P.Code, Local, [&](const Stmt *S) {
                      return mayReplaceModule(P, S, E);
                    }))))
    return;
  if (Own.Is == Typed::MaybeMethod &&
      llvm::all_of(P.Code.usesOf(Local), IsCalled))
    return;
  if (Local->getType()->isReferenceType() && Own.Lives == Typed::InTemporary)
    return;
  // A copy of a list would miss what the model does to it meanwhile.
  if (!IsMethod && holdsList(*Own.Holds) && !Own.SharesLists &&
      !Local->isCXXForRangeDecl() &&
      anyWhileLive(P.Code, Local,
                   [&](const Stmt *S) { return mayRunModel(P, S); }) &&
      !share(P, Own))
    return;
  P.take(E);
  Own.Lives = Typed::Kept;
  Own.Within = Local;
  if (!Own.Local ||
      !llvm::is_contained(
          {Typed::Tuple, Typed::Elements, Typed::List, Typed::Dict}, Own.Is) ||
      !isRedundant(P, Local, Own.Local))
    Own.Local = Local;
  P.Locals.insert({Local, std::move(Own)});
}

static void keepItems(Pass &P, const CXXForRangeStmt &Loop, const Expr *E,
                      const Typed &List) {
  const VarDecl *Local = Loop.getLoopVariable();
  Typed Item = List;
  Item.Is = Typed::Value;
  Item.Local = nullptr;
  QualType T = Local->getType();
  bool IsNamed = !T->getContainedAutoType();
  if (List.Is == Typed::Dict) {
    Item.Is = Typed::Entry;
    if (!IsNamed && List.Lives != Typed::InTemporary && mayChangeType(P, Local))
      keep(P, Local, E, Item);
    return;
  }
  Item.Holds = &List.Holds->Arguments[0];
  if (List.Lives == Typed::InTemporary || Item.Holds->Is == Type::Bool ||
      List.SharesLists ||
      (T->isReferenceType() && !T.getNonReferenceType().isConstQualified()) ||
      (List.IsAttribute && anyPart(Loop.getBody(), [&](const Stmt *S) {
         return mayRunModel(P, S) && !isProjectCall(P, S);
       })))
    return;
  if (List.Is == Typed::TypedList) {
    if (IsNamed)
      P.take(E);
  } else if (mayChangeType(P, Local) &&
             (IsNamed || classOf(T) == "c10::IValue")) {
    keep(P, Local, E, Item);
  } else if (IsNamed && isNative(*Item.Holds) && !holdsList(*Item.Holds)) {
    P.take(E);
  }
}

void keepInLocal(Pass &P, const Expr *E, const Typed &Own) {
  const Stmt *User = P.Code.userOf(E);
  if (const auto *Loop = dyn_cast_or_null<CXXForRangeStmt>(User);
      Loop && bare(Loop->getRangeInit()) == E &&
      llvm::is_contained({Typed::List, Typed::TypedList, Typed::Dict}, Own.Is))
    return keepItems(P, *Loop, E, Own);
  if (Own.Is == Typed::Final || Own.Is == Typed::Module ||
      Own.Is == Typed::Proxy || (Own.Holds && Own.Holds->Is == Type::None))
    return;
  if (const auto *Local = dyn_cast_or_null<VarDecl>(P.Code.initializedBy(E))) {
    if (mayChangeType(P, Local))
      keep(P, Local, E, Own);
    return;
  }
  std::optional<MemberCall> Assign = MemberCall::of(User);
  const VarDecl *Local =
      Assign && Assign->Name == "operator=" && bare(Assign->Arguments[0]) == E
          ? variableOf(Assign->Object)
          : nullptr;
  if (!Local || Own.Is != Typed::Value || !mayChangeType(P, Local) ||
      !P.Code.isDiscarded(Assign->Whole) || Local->getType()->isReferenceType())
    return;
  if (const auto *Known = P.Locals.find(Local); Known != P.Locals.end()) {
    if (areAlike(P, Known->second, Own))
      P.take(E);
  } else if (!StringRef(toString(*Own.Holds)).contains("__torch__") &&
             P.classOf(Own.Of).format() == Format::TorchScript &&
             Own.Holds->Is != Type::Device &&
             isa_and_nonnull<CXXConstructExpr>(Local->getInit()) &&
             argumentsOf(Local->getInit()).empty() &&
             !isa<CXXTemporaryObjectExpr>(Local->getInit()) &&
             isAssignedFirst(P.Code, Local)) {
    keep(P, Local, E, Own);
  }
  if (P.Taken.contains(E))
    P.take(Assign->Object);
}

/// Whether an `if` declares \p Local, and nothing else tests it.
static bool isOnlyACondition(const Pass &P, const VarDecl *Local) {
  const auto *Branch =
      dyn_cast_or_null<IfStmt>(P.Code.parentOf(P.Code.statementOf(Local)));
  return Branch && Branch->getConditionVariable() == Local &&
         Local->getInitStyle() == VarDecl::CInit &&
         llvm::all_of(P.Code.usesOf(Local), [&](const Expr *Use) {
           return P.Code.contains(Branch->getCond(), Use) || isCalled(P, Use);
         });
}

void retypeLocals(Pass &P) {
  for (const auto &[Local, Own] : P.Locals) {
    TypeLoc Written = Local->getTypeSourceInfo()->getTypeLoc();
    if (auto Reference = Written.getUnqualifiedLoc().getAs<ReferenceTypeLoc>())
      Written = Reference.getPointeeLoc();
    bool IsAssignedLater =
        !Local->isCXXForRangeDecl() && !P.typed(Local->getInit());
    std::string Spelt = Own.Is == Typed::MaybeMethod ? "bool" : "auto";
    if (Own.Is == Typed::Value &&
        P.classOf(Own.Of).format() == Format::TorchScript &&
        (IsAssignedLater ||
         (Own.Holds->Arguments.empty() && Own.Holds->Is != Type::Named)))
      Spelt = Own.SharesLists ? sharedCppType(*Own.Holds) : cppType(*Own.Holds);
    if (Own.Is == Typed::Method || Own.Local != Local)
      P.Text.removeStatement(P.Code.statementOf(Local));
    else if (Own.Is == Typed::MaybeMethod && isOnlyACondition(P, Local))
      P.Text.remove(P.Text.spanOf(Local->getBeginLoc())
                        .start()
                        .upTo(P.Text.spanOf(Local->getInit())));
    else if (!Local->getType()->getContainedAutoType())
      P.Text.replace(
          P.Text.spanOf(Written.getUnqualifiedLoc().getSourceRange()), Spelt);
    if (P.Text.takeFailure() ||
        (Own.Is == Typed::Method &&
         !isa<CompoundStmt>(P.Code.parentOf(P.Code.statementOf(Local)))))
      P.Conceded.Unchanged.insert(Local);
  }
}

} // namespace torch_tidy::migrate
