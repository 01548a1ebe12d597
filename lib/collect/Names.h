#ifndef TORCH_TIDY_LIB_COLLECT_NAMES_H
#define TORCH_TIDY_LIB_COLLECT_NAMES_H

#include "lib/collect/SourceMap.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/DenseSet.h"

namespace torch_tidy {

/// The qualified name of \p D, without template arguments, and without inline
/// and anonymous namespaces. What is in a lambda is named for its function.
std::string plainName(const clang::NamedDecl &D);
/// Likewise for what holds \p D; empty for the global namespace.
std::string scopeName(const clang::Decl &D);

clang::QualType typeOf(const clang::CXXRecordDecl &Record);

/// Gives types, functions and variables ids that are the same in each
/// translation unit, and lists in the summary the types and globals named.
class Names {
public:
  Names(clang::ASTContext &AST, SourceMap &Sources, Summary &Result);

  bool isProject(const clang::Decl &D) {
    return !Sources.isLibrary(D.getLocation());
  }

  Symbol idOf(clang::QualType T);
  Symbol idOf(const clang::CXXRecordDecl &Record);
  Symbol idOf(const clang::FunctionDecl &Function);
  Symbol idOf(const clang::FieldDecl &Field);
  Symbol idOf(const clang::VarDecl &Global);
  /// The types among \p Arguments, with packs flattened.
  std::vector<Symbol>
  typesIn(llvm::ArrayRef<clang::TemplateArgument> Arguments);

  /// \p T as a declaration would spell it.
  std::string spell(clang::QualType T) const;

  clang::ASTContext &AST;
  SourceMap &Sources;

private:
  std::string placeOf(const clang::Decl &D);
  std::string pathOf(const clang::NamedDecl &D);
  std::string listOf(llvm::ArrayRef<clang::TemplateArgument> Arguments);
  void describeRecord(const clang::CXXRecordDecl &Record, CppType &Described);
  void describeEnum(const clang::EnumDecl &Enum, CppType &Described);
  CppType describe(clang::QualType T);

  Summary &Result;
  clang::PrintingPolicy Policy;
  llvm::DenseMap<const void *, Symbol> Ids;
  llvm::DenseSet<const clang::Type *> Listed;
  llvm::StringMap<unsigned> Namesakes;
};

} // namespace torch_tidy

#endif
