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

enum class Lookup {
  Current,
  Stale,    ///< The module may have changed since its dictionary was made.
  ToChange, ///< The name is replaced or removed, so no member could stand for
            ///< it.
};

/// How the code at the running node treats the pointer that it is given.
OnMiss useOfPointer(Frame &Run);

/// What \p Key names in \p Module: a ModuleEntry, or Null if the code copes
/// with a miss, or else an Unknown. It gives the verdict too.
Value lookUp(Frame &Run, ModuleRef Module, const ModuleDictionary &In,
             const Value &Key, OnMiss Miss, Lookup As = Lookup::Current);

/// Fails as a call does that replaces or removes a name that is not there.
inline Value requireEntry(Frame &Run, ModuleRef Module, MemberKind Kind,
                          const Value &Key) {
  return lookUp(Run, Module,
                *intern(ModuleDictionary{{}, Module.Written->Id, Kind, false}),
                Key, OnMiss::Throws, Lookup::ToChange);
}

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
