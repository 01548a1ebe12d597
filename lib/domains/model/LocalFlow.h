/// \file
/// Where the values of one function come from, as it is written. This ignores
/// order and conditions, so it is for advice and never for a verdict.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_LOCALFLOW_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_LOCALFLOW_H

#include "lib/link/Program.h"

namespace torch_tidy {

class LocalFlow {
public:
  using Visitor = llvm::function_ref<void(NodeId)>;

  LocalFlow(const Program &Code, const Function &F);

  NodeId idOf(const Node &Own) const { return &Own - F.Nodes.data(); }
  /// The node that \p Id is an operand of, or NoNode.
  NodeId userOf(NodeId Id) const { return Users[Id]; }
  bool isInLoop(NodeId Id) const { return InLoop[Id]; }
  /// Whether its value depends on a parameter.
  bool isFromParameter(NodeId Id) const { return FromParameter[Id]; }

  /// The address that \p Id assigns to and the value, if it is an assignment.
  std::optional<std::pair<NodeId, NodeId>> assignmentAt(NodeId Id) const;
  /// \p Id, without the copies, temporaries and smart pointers round it.
  NodeId bare(NodeId Id) const;
  /// The member of the function's own object that \p Id is, or null. A lambda
  /// has the object of the method that it is in.
  const node::Member *ownMember(NodeId Id) const;

  /// Visits what \p Id is another form of: what it copies, converts, unwraps or
  /// chooses among. With \p AllInputs, all that went into it.
  ///
  /// The values of a variable hang on one node, which its other mentions lead
  /// to, so a walk that visits no node twice is linear.
  void forEachSource(NodeId Id, bool AllInputs, Visitor Visit) const;
  /// Whether \p Id is a variable that is given more than one value.
  bool isReassigned(NodeId Id) const;

  const Program &Code;
  const Function &F;

private:
  struct Definitions {
    NodeId FirstMention = NoNode;
    llvm::SmallVector<NodeId, 1> Values, AddedItems;
    bool IsUpdated = false;
  };

  void noteDefinition(NodeId Id);
  void spreadParameters();
  Definitions *variableAt(NodeId Address);

  std::vector<NodeId> Users;
  std::vector<bool> InLoop, FromParameter;
  std::vector<Definitions> Variables;
};

/// Whether \p Made only copies, converts, wraps or unwraps what it is given.
bool onlyReshapes(const node::Call &Made);

} // namespace torch_tidy

#endif
