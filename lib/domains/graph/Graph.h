/// \file
/// The values and facts of a compiler pass that walks a TorchScript graph.

#ifndef TORCH_TIDY_LIB_DOMAINS_GRAPH_GRAPH_H
#define TORCH_TIDY_LIB_DOMAINS_GRAPH_GRAPH_H

#include "lib/link/Value.h"

namespace torch_tidy {

/// Where a node lies, from the one that the pass began with.
struct GraphPlace {
  enum Kind : uint8_t { Start, Producer, User };
  /// Further ones are not told apart, so that a walk in a loop settles.
  static constexpr uint8_t Farthest = 3;

  Kind Is = Start;
  uint8_t Distance = 0;
  const Function *Walker = nullptr; ///< That crossed the last edge.

  bool mayBe(const GraphPlace &Other) const {
    return Is == Other.Is && Distance == Other.Distance;
  }
};

// Each of the next three has an unknown for a part, which tells it from others.

/// A jit::Node that was reached from another.
struct Neighbour {
  GraphPlace Place;
};
/// A jit::Value that is an input of a node.
struct InputEdge {
  GraphPlace Producer;
};
/// The c10::Symbol that a node's kind() gave.
struct KindOfNode {
  GraphPlace Place;
  Site Read;
};

/// A c10::Symbol that is a constant. It is a fact too, where it is made.
struct OperatorName {
  Symbol Name; ///< "aten::mm".
  Site Written;
};

// Facts.

/// A node's kind is compared with an operator.
struct KindTest {
  KindOfNode Subject;
  Symbol Operator;
};
/// A symbol becomes a number, which is how `!=` and `switch` take it.
struct SymbolAsNumber {
  Value Item;
};
/// An operator is named in order to add a node to the graph.
struct NodeCreated {
  OperatorName Kind;
};

/// The tests that are made by comparing \p Left with \p Right, in either order.
std::vector<KindTest> kindTestsOf(const Value &Left, const Value &Right);

} // namespace torch_tidy

#endif
