/// \file
/// Infers the C++ declaration for a script module's name from how it is used.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_SUGGESTEDDECLARATIONS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_SUGGESTEDDECLARATIONS_H

#include "lib/domains/model/ScriptSites.h"
#include "lib/link/Program.h"

namespace torch_tidy {

class SuggestedDeclarations {
public:
  explicit SuggestedDeclarations(const Program &Code) : Code(Code) {}

  /// The member or method that would stand for \p Access, which spells \p Name.
  /// Empty if its uses do not show a type.
  std::string declare(const ScriptSite &Access, llvm::StringRef Name);

private:
  std::string resultType(const ScriptSite &Made);
  std::string convertedType(const ScriptSite &Conversion);
  std::string elementTypes(const ScriptSite &Conversion, bool ByIndex);

  const Program &Code;
  llvm::DenseMap<const ScriptSite *, std::string> ResultTypes, ParameterLists;
};

} // namespace torch_tidy

#endif
