#ifndef TORCH_TIDY_LIB_LINK_OUTOFSIGHT_H
#define TORCH_TIDY_LIB_LINK_OUTOFSIGHT_H

#include "lib/link/Calls.h"

namespace torch_tidy {

/// Makes a call that has neither a rule nor a definition. All that it could
/// write is lost, it may run any callable that it is given, and its result is
/// unknown.
Value callOutOfSight(Calls &Dispatch, const Request &Made);

} // namespace torch_tidy

#endif
