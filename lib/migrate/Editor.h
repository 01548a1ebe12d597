/// \file
/// Collects edits that nest, and loses no comment.

#ifndef TORCH_TIDY_LIB_MIGRATE_EDITOR_H
#define TORCH_TIDY_LIB_MIGRATE_EDITOR_H

#include "lib/collect/SourceMap.h"
#include <set>
#include <utility>

namespace torch_tidy::migrate {

/// Characters of one file. It is invalid where a macro hides them.
struct Span {
  clang::FileID File;
  unsigned Begin = 0, End = 0;

  bool isValid() const { return File.isValid(); }
  Span start() const { return {File, Begin, Begin}; }
  Span end() const { return {File, End, End}; }
  /// From the start of this to the end of \p Last.
  Span through(Span Last) const {
    return File == Last.File && Begin <= Last.End ? Span{File, Begin, Last.End}
                                                  : Span();
  }
  /// What lies between this and \p Next.
  Span upTo(Span Next) const { return end().through(Next.start()); }
};

class Editor {
public:
  Editor(const clang::ASTContext &AST, SourceMap &Sources)
      : SM(AST.getSourceManager()), Language(AST.getLangOpts()),
        Sources(Sources) {}

  /// The tokens \p Range, if they are in a file or in one argument of a macro.
  Span spanOf(clang::SourceRange Range) const;
  Span spanOf(const clang::Stmt *S) const {
    return spanOf(S->getSourceRange());
  }
  /// Likewise, or in the definition of one of the project's macros.
  Span spellingOf(clang::SourceRange Range) const;
  /// \p S with its semicolon.
  Span statementOf(const clang::Stmt *S) const;
  llvm::StringRef textOf(Span Text) const;
  /// What starts a new line that is indented as that of \p Where.
  std::string lineBreakAt(Span Where) const;

  /// The comments in \p Old follow \p New.
  void replace(Span Old, llvm::StringRef New);
  void remove(Span Old) { replace(Old, ""); }
  /// It takes the edits in it along, and its line unless something else is
  /// there.
  void removeStatement(const clang::Stmt *S);
  /// Of two that wrap the same text, the later is outside.
  void wrap(Span Inner, llvm::StringRef Before, llvm::StringRef After);

  /// \p Text with the edits so far.
  std::string render(Span Text) const;
  /// Likewise, and puts \p New in its place.
  std::string extract(Span Text, llvm::StringRef New);

  /// Whether an edit was refused since this was last asked, as its span was not
  /// valid.
  bool takeFailure() { return std::exchange(HasFailed, false); }
  /// Nothing if some overlap.
  std::optional<std::vector<Edit>> finish() const;

private:
  struct Piece {
    enum Kind { After, Before, Instead };

    Span Old;
    Kind Is;
    std::string Text;
    Span Wrapped;
    size_t Order;
  };

  static bool precedes(const Piece &A, const Piece &B);
  static bool isWithin(const Piece &Own, Span Text);
  std::string commentsIn(Span Text) const;
  bool check(Span Text);
  void add(Piece New);
  void discard(Span Text);
  /// A macro or a generic lambda may show one text several times.
  bool isNew(Span Text, std::string What);

  const clang::SourceManager &SM;
  const clang::LangOptions &Language;
  SourceMap &Sources;
  std::multimap<std::pair<clang::FileID, unsigned>, Piece> Pieces;
  std::set<std::tuple<clang::FileID, unsigned, unsigned, std::string>> Made;
  size_t Count = 0;
  bool HasFailed = false;
};

} // namespace torch_tidy::migrate

#endif
