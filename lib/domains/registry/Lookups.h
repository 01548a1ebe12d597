/// \file
/// Follows a name, a dotted path or an index into a module, and tests casts.

#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_LOOKUPS_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_LOOKUPS_H

#include "lib/domains/registry/Slots.h"

namespace torch_tidy {

/// What becomes of a look-up or a cast that misses.
enum class OnMiss {
  Throws,
  Crashes,  ///< It gives a null pointer, which is followed.
  MayCrash, ///< It gives a null pointer, which is kept and never tested.
  Copes,
};

/// How the code at the running node treats the pointer that it is given.
OnMiss useOfPointer(Frame &Run);

/// What \p Key names in \p Module: a ModuleEntry, or Null if the code copes
/// with a miss, or else an Unknown. It gives the verdict too. \p IsStale says
/// that the module may have changed since its dictionary was made.
Value lookUp(Frame &Run, ModuleRef Module, const ModuleDictionary &In,
             const Value &Key, OnMiss Miss, bool IsStale = false);

/// \p Address if what it points to is a \p Wanted, and else Null. \p Spelling
/// names the cast in a message.
Value castDown(Frame &Run, const Value &Address, const CppType &From,
               const CppType &Wanted, llvm::StringRef Spelling, OnMiss Miss);

/// Tests a cast that takes only the class that a module was stored as. Returns
/// the address of the module.
Value castExactly(Frame &Run, const Value &Address, Symbol HeldAs,
                  const CppType &Wanted, llvm::StringRef Spelling);

} // namespace torch_tidy

#endif
