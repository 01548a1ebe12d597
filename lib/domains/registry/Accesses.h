/// \file
/// Lists the places that reach into a C++ module, by name or through a member.

#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_ACCESSES_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_ACCESSES_H

#include "lib/config/Config.h"
#include "lib/domains/registry/MemberHistory.h"
#include "lib/verify/NamedAccess.h"

namespace torch_tidy {

/// Whether the class is, or derives from, nn::Module, jit::Object or one of the
/// configuration's `module-classes`.
bool isModuleClass(const Program &Code, const Config &Options, Symbol ClassId);

/// One name of a dotted path.
struct PathStep {
  Instance Owner;
  Symbol Name;
  MemberKind Kind;
  Holding Held;
};

/// A look-up by name, over all of its runs.
struct ModuleLookup {
  NamedAccess Access;                   ///< Its Class is the id of a type.
  const ModuleDictionary *In = nullptr; ///< Null if it is lost, or is several.
  /// As far as the name leads through one class at a time, for any module that
  /// the code could be given.
  std::vector<PathStep> Path;
  bool IsFound = false;       ///< Path goes all the way.
  bool IsKeyConstant = false; ///< A literal or a constant, with no side effect.
  bool MayBeWhileBuilding = false;
  Site Cast; ///< The as<T>() that is called on its result, if one is.
};

llvm::MapVector<const Node *, ModuleLookup>
findModuleLookups(const MemberHistory &History, const Judge &Proofs);

/// How a member that holds what \p Made registers is to be declared.
const CppType &memberTypeFor(const Program &Code, const Registration &Made);

/// A use of a data member of a module that holds a tensor or a module.
struct TypedUse {
  Site At;
  Symbol Class; ///< The qualified name of the class that declares it.
  Symbol Name;
};

std::vector<TypedUse> findTypedUses(const Program &Code, const Config &Options);

} // namespace torch_tidy

#endif
