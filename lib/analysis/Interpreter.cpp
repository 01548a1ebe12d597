#include "lib/analysis/Interpreter.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace torch_tidy {

Interpreter::Interpreter(UnitContext &TU, const ValueDecl &Subject,
                         const FlowGraph &Graph, const ParentMap &Parents,
                         Assumptions &Assumed)
    : TU(TU), Api(TU.Api), Subject(Subject), Graph(Graph), Parents(Parents),
      Assumed(Assumed), Variables(States.getEmptyMap()),
      Arrivals(Graph.nodes().size()), Guards(Graph.nodes().size()) {}

std::optional<Function> Interpreter::run() {
  const auto *AsFunction = dyn_cast<FunctionDecl>(&Subject);
  ArrayRef<ParmVarDecl *> Parameters;
  if (AsFunction)
    Parameters = AsFunction->parameters();
  for (auto [Index, Parameter] : llvm::enumerate(Parameters))
    assign({Parameter}, Values.numbered(Op::Parameter, Index),
           Parameter->getLocation());
  Arrivals[0].push_back({TrueValue, Variables});

  for (auto [Index, Node] : llvm::enumerate(Graph.nodes())) {
    enter(Index);
    for (const CFGElement &Element : *Node.Block) {
      if (std::optional<CFGStmt> Statement = Element.getAs<CFGStmt>())
        execute(*(Current = Statement->getStmt()));
      else if (auto Initializer = Element.getAs<CFGInitializer>())
        initialize(*Initializer->getInitializer());
    }
    leave(Index);
    Result.Successors.push_back(Node.Successors);
  }
  if (LearnedSomething)
    return std::nullopt;

  Result.Returns = guardOf(Exits);
  for (const Store &Return : Result.Results) {
    ValueId Item = Values.when(Return.At.Guard, Return.Item);
    Result.Result = &Return == &Result.Results.front()
                        ? Item
                        : Values.either(Result.Result, Item);
  }
  if (!Exits.empty())
    Variables = join(Exits);
  for (const ParmVarDecl *Parameter : Parameters)
    Result.Outputs.push_back(Parameter->getType()->getPointeeType().isNull()
                                 ? UnknownValue
                                 : read({Parameter}));
  Here.Guard = TrueValue;
  if (const auto *Global = dyn_cast<VarDecl>(&Subject))
    declare(*Global);
  else if (const auto *Field = dyn_cast<FieldDecl>(&Subject))
    assign({Field}, valueOf(Field->getInClassInitializer()),
           Field->getLocation(), /*IsInitializer=*/true);
  markProbes();
  markBoundaries();
  Values.moveInto(Result);
  return std::move(Result);
}

ValueId Interpreter::guardOf(ArrayRef<Arrival> Paths) {
  SmallVector<ValueId> Conditions;
  for (const Arrival &Path : Paths)
    Conditions.push_back(Path.Guard);
  return Values.anyPath(std::move(Conditions));
}

Interpreter::State Interpreter::join(ArrayRef<Arrival> Paths) {
  State Joined = Paths.front().Variables;
  if (llvm::all_of(Paths, [&](const Arrival &Path) {
        return Path.Variables.getRootWithoutRetain() ==
               Joined.getRootWithoutRetain();
      }))
    return Joined;
  for (auto [Slot, First] : Paths.front().Variables) {
    bool Differs = false, IsMissing = false;
    for (const Arrival &Path : Paths.drop_front()) {
      const ValueId *Other = Path.Variables.lookup(Slot);
      IsMissing |= !Other;
      Differs |= Other && *Other != First;
    }
    if (IsMissing) {
      Joined = States.remove(Joined, Slot);
    } else if (Differs) {
      ValueId Merged = Values.when(Paths.front().Guard, First);
      for (const Arrival &Path : Paths.drop_front())
        Merged = Values.either(
            Merged, Values.when(Path.Guard, *Path.Variables.lookup(Slot)));
      Joined = States.add(Joined, Slot, Merged);
    }
  }
  return Joined;
}

void Interpreter::enter(unsigned Index) {
  const FlowGraph::Node &Node = Graph.nodes()[Index];
  ValueId Guard = Node.Twin ? Guards[*Node.Twin] : guardOf(Arrivals[Index]);
  Guards[Index] = Guard;
  Here = {{}, Guard, Index, 0, NoException, Node.InLoop};
  if (!Graph.isExit(Node))
    Variables = join(Arrivals[Index]);
  Arrivals[Index].clear();

  if (llvm::none_of(Node.Predecessors,
                    [&](unsigned From) { return From >= Index; }))
    return;
  std::set<unsigned> Changed;
  for (const ValueDecl *Variable : Assumed.ChangedInLoop[Index])
    if (auto *Slot = Slots.find(Variable); Slot != Slots.end())
      Changed.insert(Slot - Slots.begin());
  for (unsigned Slot : Changed) {
    const ValueId *OnEntry = Variables.lookup(Slot);
    if (!OnEntry)
      continue;
    if (isShared(*(Slots.begin() + Slot)->first)) {
      Variables = States.remove(Variables, Slot);
      continue;
    }
    // Until the loop closes, the value after a turn is the value itself.
    ValueId Carried = Values.all().size();
    Values.fresh({Op::Carried, *OnEntry, Carried});
    Variables = States.add(Variables, Slot, Carried);
  }
  LoopEntries.emplace(Index, Variables);
}

void Interpreter::closeLoop(unsigned Header) {
  Assumptions::Variables &Changed = Assumed.ChangedInLoop[Header];
  for (auto [Slot, OnEntry] : LoopEntries.at(Header)) {
    const ValueDecl *Variable = (Slots.begin() + Slot)->first;
    const ValueId *Now = Variables.lookup(Slot);
    if (Now && *Now == OnEntry)
      continue;
    if (Changed.insert(Variable).second)
      LearnedSomething = true;
    else if (Values[OnEntry].Is == Op::Carried)
      Values.closeLoop(OnEntry, Now ? *Now : UnknownValue);
  }
}

void Interpreter::leave(unsigned Index) {
  const FlowGraph::Node &Node = Graph.nodes()[Index];
  for (unsigned To : Node.Successors) {
    if (To <= Index) {
      closeLoop(To);
      continue;
    }
    const FlowGraph::Node &Next = Graph.nodes()[To];
    Arrival Path{Values.both(Here.Guard, edgeCondition(Node, Next)), Variables};
    if (Graph.isExit(Next) && !Node.Fails)
      Exits.push_back(Path);
    Arrivals[To].push_back(std::move(Path));
  }
}

ValueId Interpreter::caseCondition(const SwitchStmt &Switch,
                                   const CFGBlock &To) {
  const auto *Own = dyn_cast_or_null<CaseStmt>(To.getLabel());
  ValueId NoCase = TrueValue;
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (Case && Case->caseStmtIsGNURange())
      return Values.fresh();
    if (Case && Case == Own)
      return compare(*Case->getLHS(), Switch.getCond(), Case->getLHS());
  }
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase())
    if (const auto *Case = dyn_cast<CaseStmt>(Label))
      NoCase = Values.both(NoCase, Values.negate(Values.make(
                                       Op::Equal, valueOf(Switch.getCond()),
                                       valueOf(Case->getLHS()))));
  return NoCase;
}

/// To walk over a result, or over loaded models, is not to ask which model it
/// is.
bool Interpreter::mayProbe(const CXXForRangeStmt &Loop) {
  const Expr *Range = Loop.getRangeInit();
  return Values[valueOf(Range)].Is != Op::Convert &&
         Api.kindOf(Api.innermost(Range->getType())) != TypeKind::ScriptModule;
}

ValueId Interpreter::edgeCondition(const FlowGraph::Node &From,
                                   const FlowGraph::Node &To) {
  if (From.Successors.size() == 1)
    return TrueValue;
  const CFGBlock &Block = *From.Block;
  const Stmt *Terminator = Block.getTerminatorStmt();
  if (const auto *Switch = dyn_cast_or_null<SwitchStmt>(Terminator))
    return caseCondition(*Switch, *To.Block);

  if (!Terminator) { // A call in a try block.
    bool Throws = FlowGraph::isHandlerDispatch(*To.Block);
    const auto *Last = dyn_cast_or_null<Expr>(Current);
    ValueId Outcome = Last ? valueIfRun(Last) : UnknownValue;
    bool MayProbe = accessOf(Outcome) || Values[Outcome].Is == Op::Returned;
    if (!MayProbe || !caughtAt(Last))
      return Throws ? Values.fresh() : TrueValue;
    ValueId Completes = Values.make(Op::Completes, Outcome);
    return Throws ? Values.negate(Completes) : Completes;
  }

  // Of `a && b`, only b is still open when the branch is taken.
  const auto *Written = dyn_cast_or_null<Expr>(Block.getTerminatorCondition());
  while (const auto *Logical = dyn_cast_or_null<BinaryOperator>(Written)) {
    if (!Logical->isLogicalOp() || Evaluated.contains(Logical))
      break;
    Written = Logical->getRHS()->IgnoreParens();
  }
  if (!Written || Block.succ_size() != 2 || FlowGraph::isHandlerDispatch(Block))
    return Values.fresh();
  ValueId Condition = test(valueIfRun(Written));
  if (const auto *Loop = dyn_cast<CXXForRangeStmt>(Terminator);
      Loop && Values[Condition].Is != Op::Unknown && !mayProbe(*Loop))
    Condition = UnknownValue;
  // Both edges must speak of the same unknown.
  if (Condition == UnknownValue)
    Condition = Evaluated[Written->IgnoreParens()] = Values.fresh();
  // A bare And would be taken for part of the path's own chain of them.
  if (Values[Condition].Is == Op::And)
    Condition = Values.negate(Values.negate(Condition));
  if (*Block.succ_begin() != To.Block)
    Condition = Values.negate(Condition);
  bool OtherFails = llvm::any_of(From.Successors, [&](unsigned Other) {
    return Graph.nodes()[Other].Fails;
  });
  return OtherFails && !To.Fails ? Values.make(Op::Asserted, Condition)
                                 : Condition;
}

static uint8_t exceptionsOf(const CXXCatchStmt &Handler) {
  if (!Handler.getExceptionDecl())
    return AnyException;
  const CXXRecordDecl *Caught =
      Handler.getCaughtType().getNonReferenceType()->getAsCXXRecordDecl();
  return llvm::StringSwitch<uint8_t>(Caught ? plainName(*Caught) : "")
      .Case("std::exception", AnyException)
      .Case("c10::Error", TorchError)
      .Case("std::runtime_error", AttributeError)
      .Case("torch::jit::ObjectAttributeError", AttributeError)
      .Case("std::logic_error", OutOfRange)
      .Case("std::out_of_range", OutOfRange)
      .Default(NoException);
}

uint8_t Interpreter::caughtAt(const Stmt *Inner) {
  uint8_t Caught = NoException;
  for (const Stmt *Outer; Inner && (Outer = Parents.getParent(Inner));
       Inner = Outer) {
    const auto *Try = dyn_cast<CXXTryStmt>(Outer);
    if (!Try || Try->getTryBlock() != Inner)
      continue;
    // A handler that only reports and fails is no way of coping.
    for (const FlowGraph::Node &Node : Graph.nodes())
      if (const auto *Handler =
              dyn_cast_or_null<CXXCatchStmt>(Node.Block->getLabel());
          Handler && !Node.Fails && Parents.getParent(Handler) == Try)
        Caught |= exceptionsOf(*Handler);
  }
  return Caught;
}

Site Interpreter::siteAt(SourceLocation Loc) {
  ++Here.Step;
  Site At = Here;
  At.Where = TU.Sources.locate(Loc);
  At.Caught = caughtAt(Current);
  return At;
}

Event &Interpreter::record(Event::Kind Is, SourceLocation Loc, ValueId About,
                           StringRef Text) {
  Result.Events.push_back({siteAt(Loc), Is, About, UnknownValue, Symbol(Text)});
  return Result.Events.back();
}

} // namespace torch_tidy
