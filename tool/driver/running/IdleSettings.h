/// \file
/// Finds the options and settings that have no effect on a run.

#ifndef TORCH_TIDY_TOOL_DRIVER_RUNNING_IDLESETTINGS_H
#define TORCH_TIDY_TOOL_DRIVER_RUNNING_IDLESETTINGS_H

#include "tool/driver/running/Analysis.h"

namespace torch_tidy {

/// Adds a problem to the result of \p Run where a model was meant to be checked
/// and was not, and a warning for any other setting without effect. \p Used
/// holds the bindings that some access works on. A partial run judges only its
/// --model options.
void reportIdleSettings(Analysis &Run, const Configurations &Configs,
                        const llvm::DenseSet<const ModelBinding *> &Used);

} // namespace torch_tidy

#endif
