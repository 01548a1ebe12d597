/// \file
/// Declares data members so that the constructors of their class still compile.

#ifndef TORCH_TIDY_LIB_DOMAINS_ADVICE_DATAMEMBERS_H
#define TORCH_TIDY_LIB_DOMAINS_ADVICE_DATAMEMBERS_H

#include "lib/link/Program.h"
#include "lib/verify/NamedAccess.h"

namespace torch_tidy {

/// Whether a \p T is known to need no initializer.
bool hasDefault(const Program &Code, const CppType &T);

/// A member for \p Name. A type that needs an initializer becomes optional.
Declaration dataMember(std::string Type, bool HasDefault, llvm::StringRef Name);
/// Likewise for a \p T. One that is a module is held by a pointer.
Declaration dataMember(const Program &Code, const CppType &T, bool IsModule,
                       llvm::StringRef Name);

} // namespace torch_tidy

#endif
