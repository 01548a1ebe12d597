#ifndef TORCH_TIDY_CHECKS_SUPPORT_GPUINVENTORY_H
#define TORCH_TIDY_CHECKS_SUPPORT_GPUINVENTORY_H

#include "checks/support/CheckContext.h"

namespace torch_tidy {

/// Each function with evidence of a GPU, and the hooks on the path that it
/// starts, in the order of their places.
std::vector<InventoryGpuPath> listGpuPaths(CheckContext &Context);
std::vector<InventoryCommHook> listCommHooks(CheckContext &Context);

} // namespace torch_tidy

#endif
