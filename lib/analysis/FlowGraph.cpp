#include "lib/analysis/FlowGraph.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace torch_tidy {

using Edges = std::vector<std::vector<unsigned>>;
constexpr unsigned NoNode = ~0U;

static std::vector<unsigned> reversePostOrder(const Edges &Successors,
                                              unsigned Start) {
  std::vector<unsigned> Order;
  std::vector<bool> Seen(Successors.size());
  std::vector<std::pair<unsigned, size_t>> Path{{Start, 0}};
  Seen[Start] = true;
  while (!Path.empty()) {
    auto &[Node, Visited] = Path.back();
    const std::vector<unsigned> &Next = Successors[Node];
    if (Visited == Next.size()) {
      Order.push_back(Node);
      Path.pop_back();
      continue;
    }
    // Last to first, so that the order follows the source.
    unsigned To = Next[Next.size() - ++Visited];
    if (!Seen[To]) {
      Seen[To] = true;
      Path.emplace_back(To, 0);
    }
  }
  std::reverse(Order.begin(), Order.end());
  return Order;
}

/// Each node's immediate dominator, by the Cooper-Harvey-Kennedy iteration.
/// Clang's own tree would count the exceptional edges that we leave out.
static std::vector<unsigned>
dominators(const Edges &Successors, const Edges &Predecessors, unsigned Start) {
  std::vector<unsigned> Order = reversePostOrder(Successors, Start);
  std::vector<unsigned> Rank(Successors.size()), Parent(Rank.size(), NoNode);
  for (auto [Index, Node] : llvm::enumerate(Order))
    Rank[Node] = Index;
  auto Common = [&](unsigned A, unsigned B) {
    while (A != B) {
      unsigned &Later = Rank[A] > Rank[B] ? A : B;
      Later = Parent[Later];
    }
    return A;
  };
  Parent[Start] = Start;
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (unsigned Node : llvm::drop_begin(Order)) {
      unsigned Best = NoNode;
      for (unsigned From : Predecessors[Node])
        if (Parent[From] != NoNode)
          Best = Best == NoNode ? From : Common(Best, From);
      Changed |= std::exchange(Parent[Node], Best) != Best;
    }
  }
  return Parent;
}

bool FlowGraph::isHandlerDispatch(const CFGBlock &Block) {
  return isa_and_nonnull<CXXTryStmt>(Block.getTerminatorStmt());
}

void FlowGraph::order() {
  Edges Successors(Graph->getNumBlockIDs());
  std::vector<const CFGBlock *> Blocks(Successors.size());
  for (const CFGBlock *Block : *Graph) {
    Blocks[Block->getBlockID()] = Block;
    std::vector<unsigned> &Own = Successors[Block->getBlockID()];
    for (const CFGBlock *To : Block->succs()) {
      bool Escapes = To == &Graph->getExit() && !Own.empty() &&
                     (!Block->getTerminatorStmt() || isHandlerDispatch(*Block));
      if (To && !Escapes && !llvm::is_contained(Own, To->getBlockID()))
        Own.push_back(To->getBlockID());
    }
  }
  std::vector<unsigned> Order =
      reversePostOrder(Successors, Graph->getEntry().getBlockID());
  std::vector<unsigned> Rank(Successors.size());
  for (auto [Index, Id] : llvm::enumerate(Order))
    Rank[Id] = Index;
  Nodes.resize(Order.size());
  for (auto [Index, Id] : llvm::enumerate(Order)) {
    Nodes[Index].Block = Blocks[Id];
    for (unsigned To : Successors[Id]) {
      Nodes[Index].Successors.push_back(Rank[To]);
      Nodes[Rank[To]].Predecessors.push_back(Index);
    }
  }
}

void FlowGraph::findTwins() {
  auto Exit = llvm::find_if(Nodes, [&](const Node &N) { return isExit(N); });
  if (Exit == Nodes.end())
    return;
  Edges Forward, Backward;
  for (const Node &N : Nodes) {
    Forward.push_back(N.Successors);
    Backward.push_back(N.Predecessors);
  }
  std::vector<unsigned> Before = dominators(Forward, Backward, 0);
  std::vector<unsigned> After =
      dominators(Backward, Forward, Exit - Nodes.begin());
  for (unsigned Index = 1; Index < Nodes.size(); ++Index)
    if (After[Before[Index]] == Index)
      Nodes[Index].Twin = Before[Index];
}

void FlowGraph::findLoops() {
  for (auto [Header, N] : llvm::enumerate(Nodes)) {
    llvm::SmallVector<unsigned> Pending;
    for (unsigned From : N.Predecessors)
      if (From >= Header)
        Pending.push_back(From);
    while (!Pending.empty()) {
      unsigned Next = Pending.pop_back_val();
      if (Next >= Header && !std::exchange(Nodes[Next].InLoop, true) &&
          Next != Header)
        llvm::append_range(Pending, Nodes[Next].Predecessors);
    }
  }
}

static bool endsInFailure(const Decl &D, const CFGBlock &Block) {
  if (Block.hasNoReturnElement())
    return true;
  std::optional<CFGStmt> Last =
      Block.empty() ? std::nullopt : Block.back().getAs<CFGStmt>();
  if (!Last)
    return false;
  const auto *Return = dyn_cast<ReturnStmt>(Last->getStmt());
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  bool IsFailure = false;
  if (Return && Return->getRetValue() && Function && Function->isMain())
    return Return->getRetValue()->EvaluateAsBooleanCondition(
               IsFailure, D.getASTContext()) &&
           IsFailure;
  return isa<CXXThrowExpr>(Last->getStmt());
}

void FlowGraph::findFailures(const Decl &D) {
  for (Node &N : llvm::reverse(Nodes)) {
    auto GoesOn = [&](unsigned To) {
      return !Nodes[To].Fails && !isHandlerDispatch(*Nodes[To].Block);
    };
    N.Fails = endsInFailure(D, *N.Block) ||
              (!isExit(N) && llvm::none_of(N.Successors, GoesOn));
  }
}

std::optional<FlowGraph> FlowGraph::build(const Decl &D, const Stmt &Body,
                                          bool HasTry) {
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  Options.AddInitializers = true;
  Options.AddEHEdges = HasTry;
  FlowGraph Result;
  Result.Graph =
      CFG::buildCFG(&D, const_cast<Stmt *>(&Body), &D.getASTContext(), Options);
  if (!Result.Graph)
    return std::nullopt;
  Result.order();
  Result.findTwins();
  Result.findLoops();
  Result.findFailures(D);
  return Result;
}

} // namespace torch_tidy
