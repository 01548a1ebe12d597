#ifndef TORCH_TIDY_LIB_FORMATS_PT2_PYTREE_H
#define TORCH_TIDY_LIB_FORMATS_PT2_PYTREE_H

#include "lib/signature/EntryPoint.h"

namespace torch_tidy {

/// Names \p Ports after the keys that lead to them in \p Spec, which is how
/// Python nests them: "mask", "state_0". Numbers and None are leaves of a spec,
/// yet no inputs, so nothing is named unless there is a port for each leaf.
void nameAfterKeys(llvm::StringRef Spec, std::vector<Port> &Ports);

} // namespace torch_tidy

#endif
