#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_LOOSETENSORS_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_LOOSETENSORS_H

#include "lib/domains/registry/MemberHistory.h"

namespace torch_tidy {

/// A tensor member that is a module's state, and that nothing registers.
struct LooseTensor {
  const Class *Owner;
  const Field *Member;
  bool IsTrained; ///< It requires a gradient. If not, it is drawn at random.
};

/// A cache, a record or a constant is none: it is set again later, or is the
/// same in each instance.
std::vector<LooseTensor> findLooseTensors(const MemberHistory &History);

} // namespace torch_tidy

#endif
