/// \file
/// Lowers statements. `break`, `continue` and `case` become jumps and labels.

#include "lib/collect/FunctionBuilder.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/AST/StmtVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace torch_tidy {

/// The `*__begin` in the initializer \p S of the variable of \p Loop.
static const Expr *itemIn(const Stmt *S, const CXXForRangeStmt &Loop) {
  const Expr *Operand = nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(S))
    Operand = Unary->getSubExpr();
  else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S))
    Operand = Call->getArg(0);
  const auto *Name =
      Operand ? dyn_cast<DeclRefExpr>(Operand->IgnoreImplicit()) : nullptr;
  if (Name && Name->getDecl() == Loop.getBeginStmt()->getSingleDecl())
    return cast<Expr>(S);
  for (const Stmt *Part : S->children())
    if (const Expr *Found = Part ? itemIn(Part, Loop) : nullptr)
      return Found;
  return nullptr;
}

namespace {

class Statements : public ConstStmtVisitor<Statements, NodeId> {
public:
  explicit Statements(FunctionBuilder &B) : B(B), AST(B.Ids.AST) {}

  // NOLINTBEGIN(readability-identifier-naming): the visitor names these.
  NodeId VisitStmt(const Stmt *S) {
    node::Opaque Whole{Symbol("this statement")};
    for (const Stmt *Part : S->children())
      Whole.Operands.push_back(lower(Part));
    llvm::erase(Whole.Operands, NoNode);
    return Whole.Operands.empty()
               ? NoNode
               : B.add(std::move(Whole), AST.VoidTy, S->getBeginLoc());
  }

  NodeId VisitExpr(const Expr *E) {
    NodeId Item = lowerExpression(B, E);
    if (auto *Made = B.as<node::Call>(Item)) {
      Made->Written.IsCastAway = isa<ExplicitCastExpr>(E->IgnoreImplicit());
      Made->Written.IsDiscarded = !Made->Written.IsCastAway;
    }
    return Item;
  }

  NodeId VisitCompoundStmt(const CompoundStmt *S) {
    // Each local with a destructor begins a scope, which lasts to the end.
    std::vector<std::vector<NodeId>> Scopes(1);
    std::vector<NodeId> Destructions;
    for (const Stmt *Next : S->body()) {
      Scopes.back().push_back(lower(Next));
      if (const auto *Declarations = dyn_cast<DeclStmt>(Next))
        for (const Decl *D : Declarations->decls())
          if (const auto *Local = dyn_cast<VarDecl>(D))
            if (NodeId Action = lowerDestruction(B, *Local)) {
              Destructions.push_back(Action);
              Scopes.emplace_back();
            }
    }
    for (NodeId Action : llvm::reverse(Destructions)) {
      NodeId Body = B.sequence(std::move(Scopes.back()));
      Scopes.pop_back();
      Scopes.back().push_back(B.add(node::Cleanup{Body, Action}));
    }
    return B.sequence(std::move(Scopes.front()));
  }

  NodeId VisitDeclStmt(const DeclStmt *S) {
    std::vector<NodeId> Items;
    for (const Decl *D : S->decls())
      if (const auto *Local = dyn_cast<VarDecl>(D))
        Items.push_back(declare(*Local));
      else if (isa<CXXRecordDecl>(D))
        B.Nested.push_back(D);
    return B.sequence(std::move(Items));
  }

  NodeId VisitIfStmt(const IfStmt *S) {
    NodeId Init = lower(S->getInit()),
           Variable = lower(S->getConditionVariableDeclStmt());
    if (std::optional<const Stmt *> Kept = S->getNondiscardedCase(AST))
      return B.sequence({Init, Variable, lower(*Kept)});
    if (S->isConsteval())
      return lower(S->isNegatedConsteval() ? S->getThen() : S->getElse());
    node::Choice Both{lowerExpression(B, S->getCond()), lower(S->getThen()),
                      lower(S->getElse())};
    return B.sequence(
        {Init, Variable, B.add(Both, {}, S->getCond()->getExprLoc())});
  }

  NodeId VisitWhileStmt(const WhileStmt *S) {
    return loop(*S, S->getConditionVariableDeclStmt(), S->getCond(),
                S->getBody(), nullptr);
  }
  NodeId VisitForStmt(const ForStmt *S) {
    NodeId Init = lower(S->getInit());
    return B.sequence({Init, loop(*S, S->getConditionVariableDeclStmt(),
                                  S->getCond(), S->getBody(), S->getInc())});
  }

  NodeId VisitDoStmt(const DoStmt *S) {
    llvm::SaveAndRestore Break(B.Break, B.newLabel()),
        Continue(B.Continue, B.newLabel());
    NodeId Body = B.sequence({lower(S->getBody()), label(B.Continue)});
    if (isLiteral(S->getCond(), false))
      return B.sequence({Body, label(B.Break)});
    node::Choice Leave{lowerExpression(B, S->getCond()), NoNode,
                       B.add(node::Jump{B.Break})};
    Body = B.sequence({Body, B.add(Leave, {}, S->getCond()->getExprLoc())});
    NodeId Whole = B.add(node::Loop{NoNode, Body}, {}, S->getDoLoc());
    return B.sequence({Whole, label(B.Break)});
  }

  NodeId VisitCXXForRangeStmt(const CXXForRangeStmt *S) {
    const VarDecl &Variable = *S->getLoopVariable();
    B.HasErrors |= !Variable.getInit() || !S->getBeginStmt() || !S->getCond();
    if (B.HasErrors)
      return NoNode;
    NodeId Init = lower(S->getInit());
    const Expr *Range =
        cast<VarDecl>(S->getRangeStmt()->getSingleDecl())->getInit();
    const CXXRecordDecl *Class = Range->getType()->getAsCXXRecordDecl();
    const Expr *Item = itemIn(Variable.getInit(), *S);
    // The project's own iterators are run as they are written.
    if (!Item || (Class && B.Ids.isProject(*Class)))
      return B.sequence({Init, lower(S->getRangeStmt()),
                         lower(S->getBeginStmt()), lower(S->getEndStmt()),
                         loop(*S, nullptr, S->getCond(), S->getBody(),
                              S->getInc(), &Variable)});

    // An item is written through a reference, or through a proxy.
    bool IsWritten =
        Variable.getType()->isReferenceType()
            ? !Variable.getType()->getPointeeType().isConstQualified()
            : Item->isPRValue() && Variable.getType()->isRecordType() &&
                  !Variable.getType().isConstQualified();
    node::ForEach Each{
        {lowerExpression(B, Range), B.Ids.idOf(Range->getType()),
         IsWritten ? Passing::ByReference : Passing::ByConstReference},
        B.addVariable("", AST.getLValueReferenceType(Item->getType()))};
    B.Items[Item] = Each.Element;
    llvm::SaveAndRestore Break(B.Break, B.newLabel()),
        Continue(B.Continue, B.newLabel());
    Each.Body =
        B.sequence({declare(Variable), lower(S->getBody()), label(B.Continue)});
    NodeId Whole = B.add(Each, {}, S->getForLoc());
    return B.sequence({Init, Whole, label(B.Break)});
  }

  NodeId VisitSwitchStmt(const SwitchStmt *S) {
    NodeId Init = lower(S->getInit()),
           Variable = lower(S->getConditionVariableDeclStmt());
    llvm::SaveAndRestore Break(B.Break, B.newLabel());
    node::Switch Jumps{lowerExpression(B, S->getCond()), {}, B.Break};
    auto NumberOf = [&](const Expr *E) {
      return E->EvaluateKnownConstInt(AST).tryExtValue().value_or(INT64_MAX);
    };
    for (const SwitchCase *Next = S->getSwitchCaseList(); Next;
         Next = Next->getNextSwitchCase()) {
      const auto *Case = dyn_cast<CaseStmt>(Next);
      if (!Case) {
        Jumps.Otherwise = targetOf(Next);
        continue;
      }
      B.HasErrors |= Case->getLHS()->isValueDependent();
      if (B.HasErrors)
        return NoNode;
      Jumps.Cases.push_back(
          {NumberOf(Case->getLHS()),
           NumberOf(Case->getRHS() ? Case->getRHS() : Case->getLHS()),
           targetOf(Next)});
      if (const auto *Name = dyn_cast<DeclRefExpr>(
              Case->getLHS()->IgnoreUnlessSpelledInSource());
          Name && isa<VarDecl>(Name->getDecl()) &&
          !B.Ids.isProject(*Name->getDecl()))
        Jumps.Cases.back().Name = Symbol(scopeName(*Name->getDecl()) + "::" +
                                         Name->getDecl()->getNameAsString());
    }
    NodeId Jump = B.add(std::move(Jumps), {}, S->getCond()->getExprLoc());
    return B.sequence(
        {Init, Variable, Jump, lower(S->getBody()), label(B.Break)});
  }
  NodeId VisitSwitchCase(const SwitchCase *S) {
    return B.sequence({label(targetOf(S)), lower(S->getSubStmt())});
  }

  NodeId VisitBreakStmt(const BreakStmt *) {
    return B.add(node::Jump{B.Break});
  }
  NodeId VisitContinueStmt(const ContinueStmt *) {
    return B.add(node::Jump{B.Continue});
  }
  NodeId VisitLabelStmt(const LabelStmt *S) {
    LabelId Id = targetOf(S->getDecl());
    NodeId Own = B.Placed[Id] = B.add(node::Label{Id}, {}, S->getIdentLoc());
    return B.sequence({Own, lower(S->getSubStmt())});
  }
  NodeId VisitGotoStmt(const GotoStmt *S) {
    LabelId Id = targetOf(S->getLabel());
    NodeId Earlier = B.Placed.lookup(Id);
    if (Earlier)
      B.as<node::Label>(Earlier)->IsRevisited = true;
    return B.add(node::Jump{Id, Earlier != NoNode});
  }
  NodeId VisitAttributedStmt(const AttributedStmt *S) {
    return lower(S->getSubStmt());
  }

  NodeId VisitReturnStmt(const ReturnStmt *S) {
    return B.add(node::Return{lowerExpression(B, S->getRetValue()),
                              failsProgram(*S, B.Subject)},
                 {}, S->getReturnLoc());
  }

  NodeId VisitCXXTryStmt(const CXXTryStmt *S) {
    node::Try Block{lower(S->getTryBlock())};
    for (unsigned Index = 0; Index < S->getNumHandlers(); ++Index) {
      const CXXCatchStmt &Handler = *S->getHandler(Index);
      const VarDecl *Exception = Handler.getExceptionDecl();
      llvm::SaveAndRestore Caught(
          B.Caught,
          Exception ? Exception->getType().getNonReferenceType() : QualType());
      NodeId Declaration = NoNode;
      if (Exception)
        Declaration = B.add(
            node::Declare{B.indexOf(*Exception),
                          B.add(node::Opaque{Symbol("an exception")},
                                Exception->getType(), Handler.getCatchLoc())});
      Block.Handlers.push_back(
          {B.Ids.idOf(B.Caught), classifyHandler(*S, Handler, B.Subject, B.Ids),
           B.sequence({Declaration, lower(Handler.getHandlerBlock())})});
    }
    return B.add(std::move(Block), {}, S->getTryLoc());
  }

  // OpenMP runs the statement as it is written, if not in order.
  NodeId VisitOMPExecutableDirective(const OMPExecutableDirective *S) {
    return S->hasAssociatedStmt() ? lower(S->getRawStmt()) : NoNode;
  }
  NodeId VisitCapturedStmt(const CapturedStmt *S) {
    return lower(S->getCapturedStmt());
  }
  NodeId VisitCoroutineBodyStmt(const CoroutineBodyStmt *S) {
    return lower(S->getBody());
  }
  NodeId VisitCoreturnStmt(const CoreturnStmt *S) {
    return B.sequence({lower(S->getOperand()), B.add(node::Return{})});
  }
  // NOLINTEND(readability-identifier-naming)

private:
  NodeId lower(const Stmt *S) { return lowerStatement(B, S); }
  NodeId label(LabelId Id) { return B.add(node::Label{Id}); }
  LabelId targetOf(const void *Label) {
    LabelId &Id = B.Targets[Label];
    return Id ? Id : Id = B.newLabel();
  }
  bool isLiteral(const Expr *Test, bool Wanted) {
    bool Holds = false;
    return isa<IntegerLiteral, CXXBoolLiteralExpr>(
               Test->IgnoreParenImpCasts()) &&
           Test->EvaluateAsBooleanCondition(Holds, AST) && Holds == Wanted;
  }

  NodeId loop(const Stmt &S, const DeclStmt *Variable, const Expr *Test,
              const Stmt *Body, const Expr *Step,
              const VarDecl *Item = nullptr) {
    llvm::SaveAndRestore Break(B.Break, B.newLabel()),
        Continue(B.Continue, B.newLabel());
    node::Loop Whole;
    if (Test && !isLiteral(Test, true))
      Whole.Condition = B.sequence({lower(Variable), lowerExpression(B, Test)});
    Whole.Body = B.sequence({Item ? declare(*Item) : NoNode, lower(Body),
                             label(B.Continue), lowerExpression(B, Step)});
    NodeId Own = B.add(Whole, {}, S.getBeginLoc());
    return B.sequence({Own, label(B.Break)});
  }

  NodeId declareStatic(const VarDecl &Local) {
    QualType Type = Local.getType();
    NodeId Item = Local.hasInit() ? lowerExpression(B, Local.getInit())
                                  : lowerZero(B, Type);
    auto Assign = [&](NodeId Value) {
      NodeId Address = B.storageOf(Local, Local.getLocation())->first;
      return B.add(node::Assign{Address, Value, true}, Type,
                   Local.getLocation());
    };
    if (Type.isConstant(AST) || Type->isReferenceType())
      return Assign(Item);
    // Only the first call gives it that value.
    unsigned First = B.addVariable("", Type);
    NodeId Kept = B.add(node::Declare{First, Item});
    node::Choice IfFirst{
        B.add(node::Opaque{Symbol("whether this is the first call")},
              AST.BoolTy, Local.getLocation()),
        Assign(B.load(B.add(node::Local{First}, Type), Type))};
    return B.sequence({Kept, B.add(IfFirst, {}, Local.getLocation())});
  }

  NodeId declare(const VarDecl &Local) {
    B.HasErrors |= Local.isInvalidDecl();
    if (B.HasErrors || Local.hasExternalStorage())
      return NoNode;
    std::vector<NodeId> Items;
    if (Local.isStaticLocal()) {
      Items.push_back(declareStatic(Local));
    } else {
      unsigned Index = B.indexOf(Local);
      // An array that is not set still has its length.
      NodeId Item = Local.hasInit() ? lowerExpression(B, Local.getInit())
                    : Local.getType()->isArrayType()
                        ? lowerZero(B, Local.getType())
                        : NoNode;
      if (auto *Made = B.as<node::Call>(Item))
        Made->Written.InitializesVariable = !Local.isNRVOVariable();
      Items.push_back(B.add(node::Declare{Index, Item}));
    }
    if (const auto *Parts = dyn_cast<DecompositionDecl>(&Local))
      for (const BindingDecl *Part : Parts->bindings())
        if (const VarDecl *Holder = Part->getHoldingVar())
          Items.push_back(declare(*Holder));
    return B.sequence(std::move(Items));
  }

  FunctionBuilder &B;
  ASTContext &AST;
};

} // namespace

NodeId lowerStatement(FunctionBuilder &B, const Stmt *S) {
  llvm::SaveAndRestore Deeper(B.Depth, B.Depth + 1);
  B.IsTooDeep |= B.Depth > MostNesting;
  return !S || B.IsTooDeep || B.HasErrors ? NoNode : Statements(B).Visit(S);
}

} // namespace torch_tidy
