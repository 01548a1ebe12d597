#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_FIXEDLOADS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_FIXEDLOADS_H

#include "lib/link/Activation.h"
#include "lib/link/Program.h"

namespace torch_tidy {

/// Whether \p Expression reads nothing but literals and constants.
bool isConstant(const Program &Code, const Function &F, NodeId Expression);

/// Whether the function that has the load call at \p Loader loads the same
/// file, whoever calls it.
bool loadsOneFile(const Program &Code, Site Loader);

} // namespace torch_tidy

#endif
