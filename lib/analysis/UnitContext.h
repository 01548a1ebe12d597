#ifndef TORCH_TIDY_LIB_ANALYSIS_UNITCONTEXT_H
#define TORCH_TIDY_LIB_ANALYSIS_UNITCONTEXT_H

#include "lib/analysis/SourceMap.h"
#include "lib/api/Library.h"
#include "lib/config/Config.h"
#include "llvm/ADT/DenseSet.h"

namespace torch_tidy {

/// A translation unit while it is being summarised: what the analyses of its
/// classes and functions share, and the names that they give to things.
class UnitContext {
public:
  UnitContext(clang::ASTContext &AST, const Config &Options,
              const ProjectRoot &Root);

  bool isProject(const clang::Decl &D) {
    return !Sources.isLibrary(D.getLocation());
  }

  /// An id that is the same in each translation unit. A library's class goes
  /// by its plain name; null gives the empty id.
  Symbol idOf(const clang::CXXRecordDecl *Record);
  Symbol idOf(const clang::FunctionDecl &Function);
  Symbol idOfStorage(const clang::ValueDecl &Variable);
  Symbol moduleClassId(clang::QualType T) { return idOf(Api.moduleClass(T)); }

  /// \p T as a declaration would spell it.
  std::string spell(clang::QualType T);
  /// The type of a data member that holds a module of type \p T.
  std::string spellMember(clang::QualType T);

  clang::ASTContext &AST;
  const Config &Options;
  Library Api;
  SourceMap Sources;
  Summary Result;
  /// Locals that a lambda captures, and those of them that it assigns to.
  llvm::DenseSet<const clang::ValueDecl *> Captured, ChangedByLambda;

private:
  std::string placeOf(const clang::Decl &D);
  std::string fullName(const clang::NamedDecl &D);

  clang::PrintingPolicy Policy;
  llvm::DenseMap<const clang::Decl *, Symbol> Ids;
};

Class summariseClass(UnitContext &TU, const clang::CXXRecordDecl &Record);
std::optional<Function> summariseFunction(UnitContext &TU,
                                          const clang::FunctionDecl &D);
std::optional<Function> summariseInitializer(UnitContext &TU,
                                             const clang::ValueDecl &D,
                                             const clang::Expr &Init);

/// The declaration of the catch-all accessor that \p Method is, or is an
/// instance of; null if it is none.
const clang::CXXMethodDecl *asCatchAll(UnitContext &TU,
                                       const clang::FunctionDecl &Method);
Symbol catchAllId(UnitContext &TU, const clang::CXXMethodDecl &Accessor);

} // namespace torch_tidy

#endif
