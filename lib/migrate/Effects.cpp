#include "lib/migrate/Effects.h"

using namespace clang;

namespace torch_tidy::migrate {

bool anyPart(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Matches) {
  for (SmallVector<const Stmt *> Pending{Root}; !Pending.empty();)
    if (const Stmt *Next = Pending.pop_back_val()) {
      if (Matches(Next))
        return true;
      Pending.append(Next->child_begin(), Next->child_end());
    }
  return false;
}

/// ATen marks an operator that writes by its name, and has few that are random.
static bool isPureOperator(StringRef Name) {
  static const StringRef Impure[] = {
      "rand",    "normal",  "bernoulli",  "binomial",      "multinomial",
      "dropout", "poisson", "gamma",      "dirichlet",     "rrelu",
      "gumbel",  "_out",    "batch_norm", "instance_norm", "lstm",
      "gru",     "rnn",     "attention"};
  return !Name.ends_with("_") && llvm::none_of(Impure, [&](StringRef Part) {
    return Name.contains(Part);
  });
}

static bool isPureCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee)
    return false;
  std::string Scope = scopeName(*Callee), Name = Callee->getNameAsString();
  StringRef Library = StringRef(Scope).split("::").first;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
      Operator && (Operator->isAssignmentOp() ||
                   llvm::is_contained({OO_Call, OO_PlusPlus, OO_MinusMinus,
                                       OO_LessLess, OO_GreaterGreater},
                                      Operator->getOperator())))
    return false;
  if (Library == "std")
    return Call.isCallToStdMove() || (Method && Method->isConst()) ||
           (Scope == "std::vector" &&
            llvm::is_contained({"operator[]", "at", "data", "front", "back"},
                               Name));
  if (StringRef(Scope).starts_with("torch::jit"))
    return Name == "attr";
  if (Library == "at" || Library == "c10" || Scope == "torch")
    return isPureOperator(Name) &&
           (!Method || Method->isConst() || Method->isStatic() ||
            Scope == "c10::IValue");
  // A getter.
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Callee->getBody());
  const auto *Only =
      Block && Block->size() == 1 && !(Method && Method->isVirtual())
          ? dyn_cast<ReturnStmt>(Block->body_front())
          : nullptr;
  return Only && Only->getRetValue() &&
         isa<MemberExpr, DeclRefExpr>(bare(Only->getRetValue())) &&
         !anyPart(Only, llvm::IsaPred<CallExpr, UnaryOperator, BinaryOperator>);
}

bool isPure(const Expr *E) {
  return !anyPart(E, [](const Stmt *Part) {
    if (const auto *Call = dyn_cast<CallExpr>(Part))
      return !isPureCall(*Call);
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Part)) {
      std::string Class = classOf(Made->getType());
      return !Made->getConstructor()->isTrivial() &&
             !llvm::is_contained({"std", "at", "c10", "torch", "executorch"},
                                 StringRef(Class).split("::").first);
    }
    if (const auto *Unary = dyn_cast<UnaryOperator>(Part))
      return Unary->isIncrementDecrementOp();
    if (const auto *Binary = dyn_cast<BinaryOperator>(Part))
      return Binary->isAssignmentOp();
    return isa<CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, StmtExpr, AtomicExpr>(
        Part);
  });
}

bool mayWrite(const Body &Code, const Expr *Use) {
  for (const Expr *E = Use;
       !E->getType().isConstQualified() && E->isGLValue();) {
    const auto *Outer = dyn_cast_or_null<Expr>(Code.parentOf(E));
    // A forwarding reference of these takes a copy.
    if (std::optional<MemberCall> Call = MemberCall::of(Outer))
      return Call->Object == E ||
             !llvm::is_contained({"run_method", "emplace_back"}, Call->Name);
    if (!isa_and_nonnull<ParenExpr, ImplicitCastExpr>(Outer))
      return true;
    E = Outer;
  }
  return false;
}

/// Whether \p Local, a plain variable, keeps the value that it has at \p From.
static bool keepsValue(const Body &Code, const VarDecl *Local,
                       const Expr *From) {
  const SourceManager &SM = Local->getASTContext().getSourceManager();
  return llvm::none_of(Code.usesOf(Local), [&](const DeclRefExpr *Use) {
    if (Use == From || !mayWrite(Code, Use))
      return false;
    // An earlier assignment is over, but what else takes it may keep it.
    const auto *Whole = dyn_cast_or_null<Expr>(Code.userOf(Use));
    const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(Whole);
    const auto *Binary = dyn_cast_or_null<BinaryOperator>(Whole);
    bool Assigns = Operator ? Operator->isAssignmentOp()
                            : Binary && Binary->isAssignmentOp();
    return !Assigns || Use->refersToEnclosingVariableOrCapture() ||
           !Code.isDiscarded(Whole) ||
           !SM.isBeforeInTranslationUnit(Whole->getEndLoc(),
                                         From->getBeginLoc());
  });
}

bool isSettled(const Body &Code, const Expr *E) {
  return !anyPart(E, [&](const Stmt *Part) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Part)) {
      const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
      if (!Variable)
        return !isa<EnumConstantDecl, FunctionDecl>(Name->getDecl());
      QualType T = Variable->getType();
      return !T.isConstQualified() &&
             (!Variable->hasLocalStorage() || T->isReferenceType() ||
              Name->refersToEnclosingVariableOrCapture() ||
              !keepsValue(Code, Variable, Name));
    }
    if (const auto *Unary = dyn_cast<UnaryOperator>(Part))
      return !Unary->isArithmeticOp();
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Part))
      return !isPure(Made);
    return !isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr,
                StringLiteral, CastExpr, ParenExpr, MaterializeTemporaryExpr,
                CXXBindTemporaryExpr, FullExpr, CXXDefaultArgExpr>(Part);
  });
}

bool anyWhileLive(const Body &Code, const VarDecl *Local,
                  llvm::function_ref<bool(const Stmt *)> Matches) {
  const Stmt *Declared = Code.statementOf(Local),
             *Block = Code.parentOf(Declared);
  if (!Block || llvm::any_of(Code.usesOf(Local), [](const DeclRefExpr *Use) {
        return Use->refersToEnclosingVariableOrCapture();
      }))
    return true;
  if (Code.usesOf(Local).empty())
    return false;
  const DeclRefExpr *LastUse = Code.usesOf(Local).back();
  const Stmt *Last = Code.childHolding(Block, LastUse);
  // A call that takes the last use as an operand runs after it.
  auto Counts = [&](const Stmt *Part) {
    return Matches(Part) &&
           (!isa<Expr, DeclStmt, ReturnStmt>(Last) ||
            !Code.contains(Part, LastUse) ||
            llvm::any_of(Code.usesOf(Local), [&](const DeclRefExpr *Use) {
              return Code.contains(Last, Use) && !Code.contains(Part, Use);
            }));
  };
  return llvm::any_of(Code.between(Declared, Last), Counts);
}

static bool mentions(const Stmt *S, const VarDecl *Local) {
  return anyPart(S, [&](const Stmt *Part) {
    return isa<DeclRefExpr>(Part) &&
           cast<DeclRefExpr>(Part)->getDecl() == Local;
  });
}

static bool assignsFirst(const Stmt *S, const VarDecl *Local) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S)) {
    for (const Stmt *Next : Block->body())
      if (mentions(Next, Local))
        return assignsFirst(Next, Local);
    return false;
  }
  if (const auto *Branch = dyn_cast_or_null<IfStmt>(S))
    return !mentions(Branch->getCond(), Local) && !Branch->getInit() &&
           assignsFirst(Branch->getThen(), Local) &&
           assignsFirst(Branch->getElse(), Local);
  std::optional<MemberCall> Call =
      MemberCall::of(isa_and_nonnull<Expr>(S) ? bare(cast<Expr>(S)) : nullptr);
  return Call && Call->Name == "operator=" &&
         variableOf(Call->Object) == Local &&
         !mentions(Call->Arguments[0], Local);
}

bool isAssignedFirst(const Body &Code, const VarDecl *Local) {
  const Stmt *Declared = Code.statementOf(Local),
             *Block = Code.parentOf(Declared);
  if (!isa_and_nonnull<CompoundStmt>(Block) || Code.usesOf(Local).empty())
    return false;
  const Stmt *First = Code.childHolding(Block, Code.usesOf(Local).front());
  return assignsFirst(First, Local) &&
         llvm::none_of(Code.between(Declared, First), llvm::IsaPred<GotoStmt>);
}

/// Whether \p Local is not None where \p Test comes out as \p Outcome.
static bool rulesOutNone(const Expr *Test, bool Outcome, const VarDecl *Local) {
  Test = bare(Test);
  if (const auto *Not = dyn_cast<UnaryOperator>(Test))
    return Not->getOpcode() == UO_LNot &&
           rulesOutNone(Not->getSubExpr(), !Outcome, Local);
  if (const auto *Both = dyn_cast<BinaryOperator>(Test))
    return Both->getOpcode() == (Outcome ? BO_LAnd : BO_LOr) &&
           (rulesOutNone(Both->getLHS(), Outcome, Local) ||
            rulesOutNone(Both->getRHS(), Outcome, Local));
  std::optional<MemberCall> Call = MemberCall::of(Test);
  return Call && variableOf(Call->Object) == Local &&
         StringRef(Call->Name).starts_with("is") &&
         Outcome == (Call->Name != "isNone");
}

static bool leaves(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return !Block->body_empty() && leaves(Block->body_back());
  return isa<ReturnStmt, BreakStmt, ContinueStmt>(S) ||
         (isa<Expr>(S) && isa<CXXThrowExpr>(bare(cast<Expr>(S))));
}

static bool guards(const Stmt *Outer, const Stmt *Inner, const VarDecl *Local) {
  if (const auto *Branch = dyn_cast<IfStmt>(Outer))
    return (Inner == Branch->getThen() || Inner == Branch->getElse()) &&
           rulesOutNone(Branch->getCond(), Inner == Branch->getThen(), Local);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Outer))
    return Inner != Choice->getCond() &&
           rulesOutNone(Choice->getCond(), Inner == Choice->getTrueExpr(),
                        Local);
  if (const auto *Both = dyn_cast<BinaryOperator>(Outer))
    return Both->isLogicalOp() && Inner == Both->getRHS() &&
           rulesOutNone(Both->getLHS(), Both->getOpcode() == BO_LAnd, Local);
  if (isa<CompoundStmt>(Outer))
    for (const Stmt *Earlier : Outer->children()) {
      if (Earlier == Inner)
        break;
      if (const auto *Branch = dyn_cast<IfStmt>(Earlier);
          Branch && leaves(Branch->getThen()) &&
          rulesOutNone(Branch->getCond(), false, Local))
        return true;
    }
  return false;
}

bool isKnownNotNone(const Body &Code, const Expr *Use) {
  const VarDecl *Local = variableOf(Use);
  if (!Local || llvm::any_of(Code.usesOf(Local), [&](const DeclRefExpr *Other) {
        std::optional<MemberCall> Call = MemberCall::of(Code.userOf(Other));
        return Call && Call->Name == "operator=";
      }))
    return false;
  for (const Stmt *Inner = Use; const Stmt *Outer = Code.parentOf(Inner);
       Inner = Outer)
    if (guards(Outer, Inner, Local))
      return true;
  return false;
}

/// Whether \p Other, an operand beside the call, cannot tell when that runs.
static bool isBystander(const Body &Code, const Stmt *Outer,
                        const Expr *Other) {
  const Expr *Own = Other->IgnoreParenImpCasts();
  std::optional<MemberCall> Call = MemberCall::of(Outer);
  bool IsAssigned = Call ? Call->Name == "operator=" && Other == Call->Object
                         : isa<BinaryOperator>(Outer) &&
                               cast<BinaryOperator>(Outer)->isAssignmentOp() &&
                               Other == cast<BinaryOperator>(Outer)->getLHS();
  if (const auto *Member = dyn_cast<MemberExpr>(Own);
      Member && isa<CXXMethodDecl>(Member->getMemberDecl()))
    return isa<CXXThisExpr>(bare(Member->getBase())) ||
           (!Member->isArrow() && variableOf(Member->getBase()));
  return IsAssigned || isSettled(Code, Other);
}

const Stmt *statementToPrecede(const Body &Code, const Expr *Call) {
  for (const Stmt *Inner = Call; const Stmt *Outer = Code.parentOf(Inner);
       Inner = Outer) {
    if (isa<CompoundStmt>(Outer))
      return Inner;
    const auto *Binary = dyn_cast<BinaryOperator>(Outer);
    const auto *Declared = dyn_cast<DeclStmt>(Outer);
    if (!isa<Expr, ReturnStmt, DeclStmt>(Outer) ||
        isa<AbstractConditionalOperator, LambdaExpr, UnaryExprOrTypeTraitExpr>(
            Outer) ||
        (Binary && Binary->isLogicalOp()) ||
        (Declared &&
         (!Declared->isSingleDecl() ||
          !cast<VarDecl>(Declared->getSingleDecl())->hasLocalStorage())))
      break;
    for (const Stmt *Other : Outer->children())
      if (Other && Other != Inner &&
          !isBystander(Code, Outer, cast<Expr>(Other)))
        return nullptr;
  }
  return nullptr;
}

} // namespace torch_tidy::migrate
