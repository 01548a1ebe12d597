#ifndef TORCH_TIDY_LIB_COLLECT_SOURCEMAP_H
#define TORCH_TIDY_LIB_COLLECT_SOURCEMAP_H

#include "lib/collect/LibraryFiles.h"
#include "lib/summary/Summary.h"
#include "lib/support/ProjectRoot.h"
#include "clang/AST/ASTContext.h"
#include <map>

namespace torch_tidy {

/// Turns Clang's locations into a summary's, and remembers the files met.
class SourceMap {
public:
  SourceMap(const clang::ASTContext &AST, const ProjectRoot &Root);

  bool isLibrary(clang::SourceLocation Loc) {
    return Libraries.contains(Loc) || isGenerated(Loc);
  }
  /// Whether \p D is a type, or in one, that `model header` wrote.
  bool isGenerated(const clang::TagDecl &D);

  /// The token at \p Loc, or the use of the macro whose body holds it. Invalid
  /// in a library.
  Location locate(clang::SourceLocation Loc);
  /// The text of \p Tokens; invalid if a macro is involved, as no fix is safe.
  Location editable(clang::SourceRange Tokens);
  /// Where to add a line at the start, or the end, of \p Braces.
  std::optional<Insertion> lineAfterBrace(clang::SourceRange Braces);
  std::optional<Insertion> lineBeforeBrace(clang::SourceRange Braces,
                                           llvm::StringRef Label);

  /// The file's path in a summary, in a library too.
  Symbol pathOf(clang::SourceLocation Loc);
  Symbol mainFile();
  std::vector<SourceFile> takeFiles();

private:
  bool isGenerated(clang::SourceLocation Loc);
  SourceFile &fileOf(clang::FileID File);
  Location at(clang::SourceLocation FileLoc, unsigned Length);
  void inheritSuppressions(clang::SourceLocation MacroLoc, const Location &Use);
  std::string innerIndentation(clang::SourceRange Braces);

  const clang::SourceManager &SM;
  const clang::LangOptions &Language;
  const ProjectRoot &Root;
  LibraryFiles Libraries;
  llvm::DenseMap<clang::FileID, Symbol> Paths;
  llvm::DenseMap<clang::FileID, bool> Generated;
  std::map<Symbol, SourceFile> Files;
};

} // namespace torch_tidy

#endif
