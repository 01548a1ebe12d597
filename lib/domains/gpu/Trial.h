#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_TRIAL_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_TRIAL_H

#include "lib/domains/gpu/Contracts.h"
#include "lib/link/Calls.h"

namespace torch_tidy {

/// Does with \p Hook what the Reducer does, and sets its faults and its doubt.
void tryHook(Calls &Dispatch, HookContract &Hook);

} // namespace torch_tidy

#endif
