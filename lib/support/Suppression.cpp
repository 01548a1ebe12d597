#include "lib/support/Suppression.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// The list in the parentheses that \p Rest starts with, without its spaces.
static Symbol readGlobs(StringRef Rest) {
  size_t Close = Rest.find_first_of(")\n");
  if (!Rest.starts_with("(") || Close == StringRef::npos || Rest[Close] != ')')
    return Symbol("*");
  std::string Globs = Rest.slice(1, Close).str();
  llvm::erase_if(Globs, isSpace);
  return Symbol(Globs);
}

std::vector<Suppression> findSuppressions(Symbol File, StringRef Text) {
  constexpr StringLiteral Marker = "NOLINT";
  auto LineAfter = [&](size_t Offset) {
    return std::min(Text.find('\n', Offset), Text.size() - 1) + 1;
  };

  std::vector<Suppression> Found, Open;
  unsigned Line = 1;
  size_t Counted = 0;
  for (size_t At = Text.find(Marker); At != StringRef::npos;
       At = Text.find(Marker, At + 1)) {
    StringRef Word = Text.substr(At).take_while(isAlpha);
    Line += Text.slice(Counted, At).count('\n');
    Counted = At;
    size_t LineStart = Text.rfind('\n', At) + 1;
    Suppression Next;
    Next.Where = {File, Line, unsigned(At - LineStart + 1), unsigned(At),
                  unsigned(Word.size())};
    Next.Globs = readGlobs(Text.substr(At + Word.size()));

    if (Word == "NOLINT" || Word == "NOLINTNEXTLINE") {
      Next.Begin = Word == "NOLINT" ? LineStart : LineAfter(At);
      Next.End = LineAfter(Next.Begin);
      Found.push_back(Next);
    } else if (Word == "NOLINTBEGIN") {
      Open.push_back(Next);
    } else if (Word == "NOLINTEND") {
      if (!Open.empty() && Open.back().Globs == Next.Globs) {
        Next = Open.back();
        Open.pop_back();
        Next.Begin = Next.Where.Offset;
        Next.End = At;
      } else {
        Next.IsUnmatched = true;
      }
      Found.push_back(Next);
    }
  }
  for (Suppression &Unclosed : Open) {
    Unclosed.IsUnmatched = true;
    Found.push_back(Unclosed);
  }
  return Found;
}

} // namespace torch_tidy
