/// \file
/// The code that a directive or a macro hides from this build. Only its tokens
/// are known, but another build must still compile it.

#ifndef TORCH_TIDY_LIB_MIGRATE_HIDDENCODE_H
#define TORCH_TIDY_LIB_MIGRATE_HIDDENCODE_H

#include "lib/migrate/Migrate.h"
#include "lib/migrate/Syntax.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/StringSet.h"

namespace torch_tidy::migrate {

class HiddenCode {
public:
  HiddenCode(const clang::ASTContext &AST, SourceMap &Sources,
             llvm::ArrayRef<clang::SourceRange> Skipped);

  /// The names in the text of \p Code that it has no node for. That text is
  /// skipped, or a macro drops it, or it is in a type.
  llvm::StringSet<> read(const Body &Code, const Location &Extent);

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
    bool IsSkipped = true;
  };

  struct Sight {
    Location Scope;
    llvm::StringRef Class;
    bool IsGlobal;
  };

  std::vector<clang::Token> tokensOf(clang::SourceLocation Begin,
                                     clang::SourceLocation End) const;

  const clang::ASTContext &AST;
  SourceMap &Sources;
  std::vector<Region> Regions;
  llvm::StringMap<std::vector<Sight>> Sights;
};

} // namespace torch_tidy::migrate

#endif
