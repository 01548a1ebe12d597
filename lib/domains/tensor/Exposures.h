/// \file
/// The entry points at which a tensor subclass is mishandled.

#ifndef TORCH_TIDY_LIB_DOMAINS_TENSOR_EXPOSURES_H
#define TORCH_TIDY_LIB_DOMAINS_TENSOR_EXPOSURES_H

#include "lib/link/Linker.h"

namespace torch_tidy {

/// A subclass that is passed to an entry point has its memory taken.
struct Exposure {
  Site Bound;  ///< Where the function is handed out,
  Symbol Name; ///< and as what.
  const Variable *Parameter = nullptr;
  const Trail *Calls = nullptr; ///< From the entry point to the access.
  Site Access;
  Symbol Method;
  /// Set in the place of Access if the search could not go through this.
  const Function *GivenUp = nullptr;
};

/// Runs each entry point with a subclass for one parameter after another. Its
/// guards then need no analysis: they leave no path to the access.
std::vector<Exposure> findExposures(const Program &Code, Linker &Linked);

/// A class binds one of the two methods that tracing needs of a subclass.
struct HalfProtocol {
  Site Bound;
  Symbol Class; ///< Its id.
  Symbol Present, Missing;
};

std::vector<HalfProtocol> findHalfProtocols(const Program &Code,
                                            const Trace &Seen);

} // namespace torch_tidy

#endif
