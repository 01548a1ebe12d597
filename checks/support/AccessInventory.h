/// \file
/// Gives each access to a module its status, with the reason and the advice.

#ifndef TORCH_TIDY_CHECKS_SUPPORT_ACCESSINVENTORY_H
#define TORCH_TIDY_CHECKS_SUPPORT_ACCESSINVENTORY_H

#include "checks/support/CheckContext.h"

namespace torch_tidy {

/// One for each place, in order.
std::vector<InventoryAccess>
listAccesses(CheckContext &Context, llvm::ArrayRef<ProvedFailure> Failures);

} // namespace torch_tidy

#endif
