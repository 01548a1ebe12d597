#ifndef TORCH_TIDY_TOOL_DRIVER_PARSING_LIBRARYSKIPPER_H
#define TORCH_TIDY_TOOL_DRIVER_PARSING_LIBRARYSKIPPER_H

#include "lib/collect/LibraryFiles.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class QualType;
class TemplateArgument;
} // namespace clang

namespace torch_tidy {

/// Spares Clang the library code that cannot affect a summary.
///
/// No check reads a library function's body, but such a body may be all that
/// instantiates a template of the project's: `make_shared<Layer<int>>` does. It
/// can name one only through its template arguments, so a body is parsed only
/// if it is a template's, and instantiated only if those lead to the project.
class LibrarySkipper : public clang::SemaConsumer {
public:
  /// Device code is skipped even if \p SkipsLibraries is false.
  explicit LibrarySkipper(const clang::SourceManager &SM,
                          bool SkipsLibraries = true)
      : Libraries(SM), SkipsLibraries(SkipsLibraries),
        InstantiatesAll(!SkipsLibraries) {}

  void InitializeSema(clang::Sema &S) override { Semantics = &S; }
  bool shouldSkipFunctionBody(clang::Decl *D) override;
  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl *D) override;
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override;
  void HandleInterestingDecl(clang::DeclGroupRef) override {}

private:
  bool leadsToProject(const clang::Decl *D);
  bool leadsToProject(clang::QualType Type);
  bool leadsToProject(llvm::ArrayRef<clang::TemplateArgument> Arguments);
  bool extendsLibrary(const clang::Decl *D);
  void withholdVirtualTables();

  LibraryFiles Libraries;
  clang::Sema *Semantics = nullptr;
  llvm::DenseMap<const clang::Decl *, bool> LeadsToProject;
  /// Instantiations that were put off, in case the project extends a library.
  std::vector<std::pair<clang::ValueDecl *, clang::SourceLocation>> Withheld;
  /// Likewise the classes whose virtual methods would be instantiated.
  std::vector<std::pair<clang::CXXRecordDecl *, clang::SourceLocation>>
      WithheldTables;
  bool SkipsLibraries;
  bool InstantiatesAll;
};

} // namespace torch_tidy

#endif
