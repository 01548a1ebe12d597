/// \file
/// Turns a model's names and values into C++ source.

#ifndef TORCH_TIDY_LIB_CODEGEN_CPPTEXT_H
#define TORCH_TIDY_LIB_CODEGEN_CPPTEXT_H

#include "lib/signature/Signature.h"
#include "llvm/ADT/StringMap.h"

namespace torch_tidy {

/// The identifier nearest to \p Name: "new_", "_0", "a_b", "len" for "__len__".
std::string toIdentifier(llvm::StringRef Name);

/// Likewise for a class, whose name can hide more.
std::string toTypeName(llvm::StringRef Name);

/// Hands out identifiers that differ from each other and from an outer scope's.
class CppScope {
public:
  explicit CppScope(const CppScope *Outer = nullptr) : Outer(Outer) {}

  std::string claim(llvm::StringRef Name);
  /// Claims all of \p Names. Those that are identifiers already choose first.
  std::vector<std::string> claimAll(llvm::ArrayRef<std::string> Names);

private:
  bool has(llvm::StringRef Identifier) const;

  const CppScope *Outer;
  llvm::StringMap<unsigned> Taken; ///< With the last suffix tried for each.
};

std::string toStringLiteral(llvm::StringRef Text);

/// A C++ expression for the default of \p Parameter, if it is a plain literal.
/// None gives "{}", and so does a parameter that a model may lack.
std::optional<std::string> toDefaultArgument(const MethodParameter &Parameter);

} // namespace torch_tidy

#endif
