/// \file
/// Unproved accesses to bound models as findings, for --fail-on unverified.

#ifndef TORCH_TIDY_TOOL_REPORT_UNVERIFIED_H
#define TORCH_TIDY_TOOL_REPORT_UNVERIFIED_H

#include "lib/support/Inventory.h"

namespace torch_tidy {

/// The name that they are reported under, and that baselines store. It is no
/// check's.
constexpr llvm::StringLiteral UnverifiedCheck = "torch-unverified-access";

/// Why an access is not proved right; empty if it is, or needs no proof.
std::string whyUnproved(const InventoryAccess &Access);

/// A finding for each access to a bound model that is not proved right.
std::vector<Finding> unverifiedAccesses(const Inventory &Seen);

} // namespace torch_tidy

#endif
