#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_NODEUSES_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_NODEUSES_H

#include "lib/link/Program.h"
#include "lib/link/Value.h"

namespace torch_tidy {

/// Says how the code around a node uses what it yields.
class NodeUses {
public:
  explicit NodeUses(const Program &Code) : Code(Code) {}

  struct Use {
    Site By; ///< Empty if nothing uses it.
    const node::Call *Call = nullptr;
    const Operand *As = nullptr; ///< Set if By is a call.
    bool IsObject = false;       ///< Of a call, or of a data member.
  };
  /// A temporary that only holds the value is passed over.
  Use useOf(Site At) const;
  /// The use of what the pointer or smart pointer \p At points to. It is empty
  /// if the pointer is tested, copied or kept.
  Use dereferenceOf(Site At) const;
  /// Whether \p At goes into a variable that is followed, and never tested.
  bool isKeptUntested(Site At) const;
  /// Whether the handle at the address \p At may be made to hold another
  /// object.
  bool mayRebind(Site At) const;
  /// Likewise, for the items that the range-based `for` \p At refers to.
  bool mayRebindItems(Site At) const;
  /// Whether it is in a loop, each turn of which comes to it.
  bool runsEveryTurn(Site At) const;

private:
  Site parentOf(Site At) const;

  const Program &Code;
  mutable llvm::DenseMap<const Function *, std::vector<NodeId>> Parents;
};

/// The node \p Id, without the temporaries, loads and copies round it.
Site asWritten(const Function &F, NodeId Id);
/// Likewise, and without a smart pointer's `->` or `*`.
Site holderOf(const Function &F, NodeId Id);

} // namespace torch_tidy

#endif
