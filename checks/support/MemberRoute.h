#ifndef TORCH_TIDY_CHECKS_SUPPORT_MEMBERROUTE_H
#define TORCH_TIDY_CHECKS_SUPPORT_MEMBERROUTE_H

#include "checks/support/CheckContext.h"

namespace torch_tidy {

/// The typed members that lead to what a dotted path names.
struct MemberRoute {
  std::string Spelling; ///< "block->proj->weight".
  /// Members that it needs and that do not exist yet, and their classes.
  std::vector<std::pair<std::string, Symbol>> Missing;
  std::optional<Fix> Repair;
  std::string Obstacle; ///< Why there is no fix, if that is worth saying.
};

/// Nothing if the registrations do not show one.
std::optional<MemberRoute> findRoute(CheckContext &Context,
                                     const NamedAccess &Found);

/// How \p F must spell its own member \p Name, which a local may hide.
std::string ownMember(const Function &F, llvm::StringRef Name);

/// The edit that adds \p Line at \p Point.
Edit insertLine(const Insertion &Point, llvm::StringRef Line);

} // namespace torch_tidy

#endif
