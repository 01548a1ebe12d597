#ifndef TORCH_TIDY_CHECKS_SUPPORT_PROVENANCE_H
#define TORCH_TIDY_CHECKS_SUPPORT_PROVENANCE_H

#include "lib/link/Project.h"

namespace torch_tidy {

/// What to do on meeting a value, on the way back to where it came from.
enum class Trace { Found, Stop, Continue };

/// Whether \p Visit finds something on a way back from \p Id. The ways lead
/// through variables, branches, elements, attributes, library calls, helpers'
/// results, callers' arguments and the stores to members.
bool traceBack(const Project &Code, ValueId Id, const Frame &Where,
               llvm::function_ref<Trace(const Value &, const Frame &)> Visit);

/// Whether \p Id came by one of the attributes, members or methods \p Names,
/// or is a value that the function itself asks for one of them.
bool isUnwrapped(const Project &Code, ValueId Id, const Frame &Where,
                 llvm::ArrayRef<llvm::StringRef> Names);

/// Whether the Python object \p Id can come from outside the function.
bool comesFromOutside(const Project &Code, ValueId Id, const Function &F);

} // namespace torch_tidy

#endif
