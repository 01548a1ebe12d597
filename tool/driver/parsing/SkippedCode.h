/// \file
/// The project's code that directives hide from one translation unit.

#ifndef TORCH_TIDY_TOOL_DRIVER_PARSING_SKIPPEDCODE_H
#define TORCH_TIDY_TOOL_DRIVER_PARSING_SKIPPEDCODE_H

#include "lib/support/Finding.h"
#include "lib/support/ProjectRoot.h"
#include "clang/Lex/PPCallbacks.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace torch_tidy {

/// A line of code that was not parsed, and what its tokens show.
struct HiddenLine {
  Location Where; ///< Of its first token.
  Symbol Macro;   ///< That hides it; or the whole condition, if that has more.
  unsigned Accesses = 0; ///< By name, as they seem.
  bool MayReachAnyMember = false;
  std::vector<Symbol> Names; ///< Its strings, and the members that it names.
  std::vector<Symbol>
      Passed; ///< The names that end an argument or a statement.
};

/// Whether a module's \p Method takes the name of a member.
bool takesName(llvm::StringRef Method);
/// Whether it reaches members without their names.
bool listsMembers(llvm::StringRef Method);

class SkippedCode : public clang::PPCallbacks {
public:
  explicit SkippedCode(const clang::Preprocessor &PP) : PP(PP) {}

  void Endif(clang::SourceLocation, clang::SourceLocation If) override {
    LastClosed = If;
  }
  void SourceRangeSkipped(clang::SourceRange Range,
                          clang::SourceLocation) override;

  llvm::ArrayRef<clang::SourceRange> ranges() const { return Ranges; }
  /// The first directive in the main file that hides code; empty if none does.
  std::string firstDirective() const;
  /// The lines that each inclusion of their file skips, but for `#if 0`.
  std::vector<HiddenLine> lines(const ProjectRoot &Root) const;

private:
  llvm::StringRef textOf(clang::SourceRange Range) const;

  const clang::Preprocessor &PP;
  std::vector<clang::SourceRange> Ranges;
  /// For each range, the directive whose condition decides it.
  std::vector<clang::SourceLocation> Deciders;
  clang::SourceLocation LastClosed;
};

} // namespace torch_tidy

#endif
