#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_USERS_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_USERS_H

#include "lib/summary/Function.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace torch_tidy {

/// Which node of a function takes the value of which.
class Users {
public:
  explicit Users(const Function &F);

  /// The node that has \p Item as an operand, or null.
  const Node *parentOf(const Node &Item) const;
  /// Likewise, past temporaries, loads and copies.
  const Node *userOf(const Node &Item) const;
  /// Where the variable that \p Declared makes is named.
  llvm::ArrayRef<const Node *> mentionsOf(const node::Declare &Declared) const {
    return Mentions[Declared.Index];
  }

private:
  const Function &F;
  std::vector<NodeId> Parents;
  std::vector<llvm::SmallVector<const Node *, 2>> Mentions;
};

/// The node \p Id, or what it is a temporary, a load or a copy of.
const Node &sourceOf(const Function &F, NodeId Id);

} // namespace torch_tidy

#endif
