/// \file
/// Finds the accesses that are already in good form: probes, and the typed
/// boundaries where a script module's name is spelt once and given a type.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_TYPEDBOUNDARIES_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_TYPEDBOUNDARIES_H

#include "lib/domains/model/LocalFlow.h"
#include "lib/domains/model/ScriptSites.h"

namespace torch_tidy {

/// A typed variable or function that stands for an access.
struct TypedBoundary {
  Symbol Name; ///< Qualified.
  bool IsVariable = false;
  /// It is a member of the object whose method makes the access.
  bool IsOwnMember = false;
  /// It holds just what the access gives, and not something reached through it.
  bool IsForName = false;
};

/// The boundary for each access in a function that has one.
llvm::DenseMap<NodeId, TypedBoundary>
findBoundaries(const LocalFlow &Flow, const ScriptSites &Sites,
               const std::vector<bool> &Probes);

/// For each node of a function, whether it is an access that copes with a miss.
std::vector<bool> findProbes(const LocalFlow &Flow, const ScriptSites &Sites);

} // namespace torch_tidy

#endif
