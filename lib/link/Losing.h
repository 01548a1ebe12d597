#ifndef TORCH_TIDY_LIB_LINK_LOSING_H
#define TORCH_TIDY_LIB_LINK_LOSING_H

#include "lib/link/Frame.h"

namespace torch_tidy {

/// The cause of a member that was read before anything set it.
const Cause *neverSet();

/// Forgets all that can be written through \p Item. See Frame::lose().
void loseBehind(Frame &Run, const Value &Item, const Cause *Why, Reach How,
                std::vector<Datum> *Callables);

/// Likewise for what is at \p Address, when that itself is constant.
void loseBehindConstant(Frame &Run, const Value &Address, const Cause *Why,
                        Reach How, std::vector<Datum> *Callables);

} // namespace torch_tidy

#endif
