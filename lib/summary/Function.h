/// \file
/// What a summary keeps of one function.

#ifndef TORCH_TIDY_LIB_SUMMARY_FUNCTION_H
#define TORCH_TIDY_LIB_SUMMARY_FUNCTION_H

#include "lib/summary/Node.h"

namespace torch_tidy {

/// Where a fix can add a line.
struct Insertion {
  Location Where;
  Symbol Before, After; ///< The line break and indentation to put round it.
};

struct FunctionHeader {
  enum Kind : uint8_t {
    Ordinary,
    Constructor,
    Destructor,
    Lambda,
    Initializer, ///< Of a global, or of the members of a class without a
                 ///< constructor.
  };

  Symbol Id; ///< The same in every translation unit.
  /// Qualified, for messages and the configuration. A lambda has the name of
  /// the function that it is in.
  Symbol Name;
  Symbol Class;    ///< That it is a member of, or that a lambda is within.
  Symbol ThisType; ///< Of its object: a lambda's is its closure. May be empty.
  Location Where;
  Location Declared; ///< Tells apart the namesakes of different programs.
  Kind Is = Ordinary;
  bool IsExternal = false; ///< Code that is not seen can call it.
  Symbol Returns;
  std::vector<Symbol> Overrides;      ///< At any depth.
  std::optional<Insertion> BodyStart; ///< Of a constructor.
};

struct Variable {
  Symbol Name;
  Symbol Type;
  NodeId Default = NoNode; ///< Of a parameter.
};

struct Function {
  FunctionHeader Header;
  std::vector<Variable> Variables; ///< The parameters come first.
  unsigned ParameterCount = 0;
  std::vector<Node> Nodes; ///< The first is NoNode.
  NodeId Body = NoNode;

  const Node &operator[](NodeId Id) const { return Nodes[Id]; }
};

} // namespace torch_tidy

#endif
