/// \file
/// The code that a directive hides from this build. Only its tokens are known,
/// but another build must still compile it.

#ifndef TORCH_TIDY_LIB_MIGRATE_HIDDENCODE_H
#define TORCH_TIDY_LIB_MIGRATE_HIDDENCODE_H

#include "lib/collect/SourceMap.h"
#include "lib/migrate/Migrate.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/StringSet.h"

namespace torch_tidy::migrate {

class HiddenCode {
public:
  HiddenCode(const clang::ASTContext &AST, SourceMap &Sources,
             llvm::ArrayRef<clang::SourceRange> Skipped);

  llvm::StringSet<> namesIn(const Location &Extent) const;

  /// Says that \p Place gets a class, and is in sight within \p Scope. A global
  /// is in sight everywhere, and a member wherever its class is named too.
  void notePlace(const clang::ValueDecl &Place, const Location &Scope);
  /// Sends each access by name on those places through unwrap(), and lists
  /// their other uses.
  std::vector<Change> unwrapUses();

private:
  struct Region {
    Location Extent;
    std::vector<clang::Token> Tokens;
  };

  struct Sight {
    Location Scope;
    llvm::StringRef Class;
    bool IsGlobal;
  };

  SourceMap &Sources;
  std::vector<Region> Regions;
  llvm::StringMap<std::vector<Sight>> Sights;
};

} // namespace torch_tidy::migrate

#endif
