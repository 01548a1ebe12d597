#ifndef TORCH_TIDY_LIB_ANALYSIS_FLOWGRAPH_H
#define TORCH_TIDY_LIB_ANALYSIS_FLOWGRAPH_H

#include "clang/Analysis/CFG.h"
#include <optional>

namespace torch_tidy {

/// The reachable part of Clang's CFG, in reverse post-order, with the facts
/// that path conditions need. An exception is an edge only if a handler in the
/// function may catch it.
class FlowGraph {
public:
  struct Node {
    const clang::CFGBlock *Block = nullptr;
    std::vector<unsigned> Successors, Predecessors;
    /// An earlier node that runs exactly when this one does.
    std::optional<unsigned> Twin;
    bool InLoop = false;
    bool Fails = false; ///< Every path from here throws, aborts or fails main.
  };

  static std::optional<FlowGraph> build(const clang::Decl &D,
                                        const clang::Stmt &Body, bool HasTry);

  const std::vector<Node> &nodes() const { return Nodes; }
  bool isExit(const Node &N) const { return N.Block == &Graph->getExit(); }
  static bool isHandlerDispatch(const clang::CFGBlock &Block);

private:
  void order();
  void findTwins();
  void findLoops();
  void findFailures(const clang::Decl &D);

  std::unique_ptr<clang::CFG> Graph;
  std::vector<Node> Nodes;
};

} // namespace torch_tidy

#endif
