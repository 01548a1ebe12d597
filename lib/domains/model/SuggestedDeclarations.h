/// \file
/// Infers the C++ declaration for a script module's name from how it is used.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_SUGGESTEDDECLARATIONS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_SUGGESTEDDECLARATIONS_H

#include "lib/domains/model/ScriptSites.h"
#include "lib/link/Program.h"
#include "lib/verify/NamedAccess.h"

namespace torch_tidy {

class SuggestedDeclarations {
public:
  explicit SuggestedDeclarations(const Program &Code) : Code(Code) {}

  /// The member or method that would stand for \p Access, which spells \p Name.
  Declaration declare(const ScriptSite &Access, llvm::StringRef Name);

private:
  struct Inferred {
    std::string Spelling; ///< Empty if the uses do not show it.
    bool HasDefault = true;
  };

  static Inferred inferred(const Type &T);
  Inferred resultType(const ScriptSite &Made);
  Inferred convertedType(const ScriptSite &Conversion);
  Inferred elementTypes(const ScriptSite &Conversion, bool ByIndex);

  const Program &Code;
  llvm::DenseMap<const ScriptSite *, Inferred> ResultTypes;
  llvm::DenseMap<const ScriptSite *, std::string> ParameterLists;
};

} // namespace torch_tidy

#endif
