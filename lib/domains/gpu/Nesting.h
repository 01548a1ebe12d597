/// \file
/// Questions about how a node is written. They only choose between a warning
/// and silence.

#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_NESTING_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_NESTING_H

#include "lib/link/Value.h"

namespace torch_tidy {

/// The node that uses the value of \p At, past conversions and temporaries.
const Node *consumerOf(Site At);

/// Whether the node \p Id is a number that is written out, converted or not.
bool isWrittenNumber(const Function &F, NodeId Id);

struct Nesting {
  bool IsInLoop = false;
  /// A turn of the nearest loop, or else a run of the function, may pass it by.
  bool IsConditional = false;
};
Nesting nestingOf(Site At);

} // namespace torch_tidy

#endif
