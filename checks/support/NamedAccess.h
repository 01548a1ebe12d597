#ifndef TORCH_TIDY_CHECKS_SUPPORT_NAMEDACCESS_H
#define TORCH_TIDY_CHECKS_SUPPORT_NAMEDACCESS_H

#include "lib/link/Layouts.h"
#include "lib/link/Verifier.h"

namespace torch_tidy {

/// A reach into a module by name. The checks and the audit share this view.
struct NamedAccess {
  enum Family { Script, Registry, Accessor, Python };

  const Function &F;
  const Access &Made;
  Family Is;
  std::optional<Symbol> Name; ///< If it is known at compile time.
  Symbol Class;               ///< The module's, or that of what holds it.
  /// Whether C++ could declare it: not so in a host for any module.
  bool HasTypedForm = true;
  std::string Declaration; ///< Empty if the type cannot be inferred.
  llvm::StringRef Doubt;   ///< Why it is not verified; empty if it is.
  Resolution Path;         ///< In the Registry family.
};

std::vector<NamedAccess> findNamedAccesses(Evaluator &Values, Verifier &Proofs);

// Declarations.cpp.

/// The C++ type that the result of \p Made is converted to; empty if none.
std::string resultType(Verifier &Proofs, const Function &F, const Access &Made);
/// The member or method that would stand for a script module's \p Name.
std::string scriptDeclaration(Evaluator &Values, Verifier &Proofs,
                              const Function &F, const Access &Made,
                              llvm::StringRef Name);

} // namespace torch_tidy

#endif
