#ifndef TORCH_TIDY_LIB_REWRITE_MEMBERROUTE_H
#define TORCH_TIDY_LIB_REWRITE_MEMBERROUTE_H

#include "lib/domains/registry/Accesses.h"

namespace torch_tidy {

/// The typed members that lead to what a dotted path names.
struct MemberRoute {
  std::string Spelling; ///< "block->proj->weight".
  /// Members that it needs and that do not exist yet, and their classes' ids.
  std::vector<std::pair<Declaration, Symbol>> Missing;
  std::optional<Fix> Repair;
  /// One that adds a member may do so, and still be no safe fix.
  bool KeepsBehaviour = false;
  std::string Obstacle; ///< Why there is no fix, if that is worth saying.
};

/// Nothing if the registrations do not show one.
std::optional<MemberRoute> findRoute(const MemberHistory &History,
                                     const ModuleLookup &Lookup);

} // namespace torch_tidy

#endif
