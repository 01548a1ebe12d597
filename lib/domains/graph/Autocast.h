/// \file
/// What autocast does to a graph. Operators are named as in "aten::mm".

#ifndef TORCH_TIDY_LIB_DOMAINS_GRAPH_AUTOCAST_H
#define TORCH_TIDY_LIB_DOMAINS_GRAPH_AUTOCAST_H

#include "llvm/ADT/StringRef.h"

namespace torch_tidy {

bool isCast(llvm::StringRef Operator);

/// Whether autocast has a policy for the operator, or for its ATen form.
bool isAutocast(llvm::StringRef Operator);

} // namespace torch_tidy

#endif
