/// \file
/// Holds the members that accesses call for against their classes and against
/// each other, so that all that is suggested for a class compiles in it.

#ifndef TORCH_TIDY_CHECKS_SUPPORT_SUGGESTIONS_H
#define TORCH_TIDY_CHECKS_SUPPORT_SUGGESTIONS_H

#include "lib/link/Program.h"
#include "lib/support/Inventory.h"
#include "lib/verify/NamedAccess.h"

namespace torch_tidy {

class CheckContext;

class Suggestions {
public:
  explicit Suggestions(CheckContext &Context);

  /// Empty if \p Found needs no new member. Only a path through several modules
  /// can need more than one.
  llvm::ArrayRef<Suggestion> of(const NamedAccess &Found) const;

private:
  llvm::DenseMap<const Node *, std::vector<Suggestion>> ByAccess;
};

/// The end of a note that does without the declaration of \p Member.
std::string whyUnstated(const Suggestion &Member);

} // namespace torch_tidy

#endif
