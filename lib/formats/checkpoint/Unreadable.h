#ifndef TORCH_TIDY_LIB_FORMATS_CHECKPOINT_UNREADABLE_H
#define TORCH_TIDY_LIB_FORMATS_CHECKPOINT_UNREADABLE_H

#include "lib/formats/checkpoint/Pickle.h"

namespace torch_tidy {

/// What \p Parsed holds that makes torch::pickle_load throw in every release,
/// as a noun phrase. Empty if nothing is known to.
std::string findUnreadable(const Pickle &Parsed);

} // namespace torch_tidy

#endif
