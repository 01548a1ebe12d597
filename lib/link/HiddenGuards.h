/// \file
/// Guards that a site's own condition does not show.

#ifndef TORCH_TIDY_LIB_LINK_HIDDENGUARDS_H
#define TORCH_TIDY_LIB_LINK_HIDDENGUARDS_H

#include "lib/link/Evaluator.h"

namespace torch_tidy {

/// Whether the code may keep the model of \p Values from \p Made by a means
/// other than a branch: a helper that throws, a choice of override or callback,
/// or a probe's answer that was put where it is not followed.
bool mayHaveHiddenGuard(Evaluator &Values, const Access &Made,
                        const Frame &Where);

} // namespace torch_tidy

#endif
