/// \file
/// A condition grows when it tests a value that other conditions chose. Where
/// that costs too much, the function is run again, and each value that is read
/// forgets which path chose it. Then no test repeats an earlier one.

#ifndef TORCH_TIDY_LIB_LINK_COARSE_H
#define TORCH_TIDY_LIB_LINK_COARSE_H

#include "lib/link/Frame.h"

namespace torch_tidy {

/// All that \p Item may be, chosen by conditions of which nothing is known.
Value coarsen(Frame &Run, const Value &Item);
/// Writes on all paths, so that the slot keeps no condition of a path: it holds
/// \p Item, or what it may hold on the paths that are not running.
void writeCoarsely(Frame &Run, ObjectId Owner, Symbol Field, const Value &Item);
/// One of which nothing is known but what the world decides of \p When, which
/// may be another frame's.
Condition coarsen(Frame &Run, Condition When);

} // namespace torch_tidy

#endif
