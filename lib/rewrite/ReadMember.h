#ifndef TORCH_TIDY_LIB_REWRITE_READMEMBER_H
#define TORCH_TIDY_LIB_REWRITE_READMEMBER_H

#include "lib/domains/model/ScriptAccesses.h"

namespace torch_tidy {

/// The fix that replaces \p Access and its conversion with the typed member
/// that already holds the attribute, if there is one.
std::optional<Fix> readMember(const ScriptAccess &Access);

} // namespace torch_tidy

#endif
