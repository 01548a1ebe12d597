/// \file
/// What torch-dynamic-attribute and the audit say about C++ modules.

#ifndef TORCH_TIDY_CHECKS_SUPPORT_REGISTRYADVICE_H
#define TORCH_TIDY_CHECKS_SUPPORT_REGISTRYADVICE_H

#include "checks/support/CheckContext.h"

namespace torch_tidy {

/// Adds the notes and the fix for \p Found, which has a name.
void adviseRegistry(CheckContext &Context, const NamedAccess &Found,
                    Finding &Report);

/// Says in \p Entry how a migration would make it typed, or why none can.
void describeRegistryAccess(CheckContext &Context, const NamedAccess &Found,
                            InventoryAccess &Entry);

std::vector<InventoryAccess> listTypedUses(CheckContext &Context);

} // namespace torch_tidy

#endif
