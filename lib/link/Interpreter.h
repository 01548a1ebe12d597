#ifndef TORCH_TIDY_LIB_LINK_INTERPRETER_H
#define TORCH_TIDY_LIB_LINK_INTERPRETER_H

#include "lib/link/Calls.h"

namespace torch_tidy {

/// Runs \p F in the frame of \p Dispatch, and returns its result. \p Values are
/// its object, if it has one, and then its arguments.
Value interpret(Calls &Dispatch, const Function &F,
                llvm::ArrayRef<Value> Values);

} // namespace torch_tidy

#endif
