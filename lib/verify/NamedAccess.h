#ifndef TORCH_TIDY_LIB_VERIFY_NAMEDACCESS_H
#define TORCH_TIDY_LIB_VERIFY_NAMEDACCESS_H

#include "lib/verify/Judge.h"

namespace torch_tidy {

/// A reach into a module by name, as the checks and the audit see it. Each
/// domain that has such accesses lists them.
struct NamedAccess {
  enum Family { Script, Registry, Accessor, Python };

  Site At;
  Family Is = Script;
  std::optional<Symbol> Name; ///< If it is known at compile time.
  Symbol Class;               ///< The module's, or that of what holds it.
  bool IsProbe = false;       ///< It copes with a miss.
  /// Whether C++ could declare it: not so in a host for any module.
  bool HasTypedForm = true;
  std::string Declaration; ///< Empty if the type cannot be inferred.
  /// On it, together with the calls and conversions of what it gives.
  Verdict Judged;
};

} // namespace torch_tidy

#endif
