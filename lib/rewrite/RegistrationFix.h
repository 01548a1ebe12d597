#ifndef TORCH_TIDY_LIB_REWRITE_REGISTRATIONFIX_H
#define TORCH_TIDY_LIB_REWRITE_REGISTRATIONFIX_H

#include "lib/domains/registry/MemberFaults.h"

namespace torch_tidy {

/// Whether clone() builds a copy of \p Owner, by calling its reset().
bool isCloneable(const Program &Code, const Class &Owner);

/// Registers the member under its own name, wherever it is set.
std::optional<Fix> registerMember(const MemberHistory &History,
                                  const UnregisteredMember &Lost);

} // namespace torch_tidy

#endif
