/// \file
/// Paths, positions and the user's text, as a report shows them.

#ifndef TORCH_TIDY_TOOL_REPORT_DISPLAY_H
#define TORCH_TIDY_TOOL_REPORT_DISPLAY_H

#include "tool/fix/Sources.h"

namespace torch_tidy {

/// Spells the project's files relative to one folder, or absolutely if they
/// are outside it.
class PathStyle {
public:
  /// For a terminal, where a path should open as it is.
  static PathStyle fromWorkingDirectory(const ProjectRoot &Root);
  static PathStyle fromProject(const ProjectRoot &Root) {
    return {Root, Root.directory()};
  }
  /// For a CI service. Without a git checkout, the project's root serves.
  static PathStyle fromRepository(const ProjectRoot &Root);

  /// This, if all of \p Files are below its folder; or else the repository's.
  PathStyle forPatchOf(llvm::ArrayRef<Symbol> Files) const;

  std::string operator()(Symbol File) const;
  /// "file:line:column", printable.
  std::string operator()(const Location &Where) const;

private:
  PathStyle(ProjectRoot Root, std::string Base)
      : Root(std::move(Root)), Base(std::move(Base)) {}

  ProjectRoot Root;
  std::string Base;
};

/// A stretch of text as editors and CI services count: columns are UTF-16
/// units, from 1, and the end is exclusive.
struct Region {
  unsigned Line, Column, EndLine, EndColumn;
};

/// Counts bytes if the file's text is not to be had.
Region regionOf(const Location &Where, const Sources &Files);

/// \p Text with U+FFFD for the bytes that are not UTF-8.
std::string utf8(llvm::StringRef Text);

/// \p Text on one line and safe for a terminal: a control character becomes
/// "<U+001B>", and a byte that is not UTF-8 "<E9>".
std::string printable(llvm::StringRef Text);

/// As printable, with nothing left that Markdown or HTML would act on.
std::string prose(llvm::StringRef Text);

/// As printable, but a tab becomes spaces.
std::string printableCode(llvm::StringRef Code);

/// The line of a location, printable, and cut short if it is very long.
struct Excerpt {
  Excerpt(const Location &Where, const SourceText &Text);

  std::string Before, Marked, After;
};

/// "fix: ..." or "unsafe fix: ...".
std::string describe(const Fix &Repair);

} // namespace torch_tidy

#endif
