#include "tool/driver/parsing/SkippedCode.h"
#include "lib/collect/LibraryFiles.h"
#include "lib/support/Text.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace clang;

namespace torch_tidy {

StringRef SkippedCode::textOf(SourceRange Range) const {
  const SourceManager &SM = PP.getSourceManager();
  auto [File, Offset] = SM.getDecomposedLoc(Range.getBegin());
  return SM.getBufferData(File).slice(Offset, SM.getFileOffset(Range.getEnd()));
}

void SkippedCode::SourceRangeSkipped(SourceRange Range, SourceLocation) {
  // What follows the branch that was taken ends at #endif.
  bool IsRest = textOf(Range).ltrim("# \t").starts_with("el");
  Ranges.push_back(Range);
  Deciders.push_back(IsRest ? LastClosed : Range.getBegin());
}

std::string SkippedCode::firstDirective() const {
  for (SourceRange Range : Ranges)
    if (PP.getSourceManager().isWrittenInMainFile(Range.getBegin()) &&
        textOf(Range).find_first_of(";{") != StringRef::npos)
      return textOf(Range).split('\n').first.trim().str();
  return "";
}

/// The tokens from \p Begin to \p End, or to the end of its line if that is
/// invalid.
static std::vector<Token> tokensOf(const Preprocessor &PP, SourceLocation Begin,
                                   SourceLocation End) {
  const SourceManager &SM = PP.getSourceManager();
  auto [File, Offset] = SM.getDecomposedLoc(Begin);
  StringRef Text = SM.getBufferData(File);
  Lexer Reader(SM.getLocForStartOfFile(File), PP.getLangOpts(), Text.begin(),
               Text.begin() + Offset, Text.end());
  std::vector<Token> Tokens;
  for (Token Next;;) {
    Reader.LexFromRawLexer(Next);
    if (Next.is(tok::eof) ||
        (End.isValid() ? !(Next.getLocation() < End)
                       : !Tokens.empty() && Next.isAtStartOfLine()))
      return Tokens;
    Tokens.push_back(Next);
  }
}

static StringRef wordOf(const Token &Own) {
  return Own.is(tok::raw_identifier) ? Own.getRawIdentifier() : "";
}

/// The one macro that \p Directive tests, or else its condition.
static Symbol conditionOf(const Preprocessor &PP, SourceLocation Directive) {
  std::vector<Token> Tokens = tokensOf(PP, Directive, {});
  std::string Condition;
  SmallVector<std::string> Operands;
  for (const Token &Next :
       ArrayRef(Tokens).drop_front(Tokens.front().is(tok::hash) ? 2 : 1)) {
    std::string Spelling = PP.getSpelling(Next);
    Condition +=
        (Next.hasLeadingSpace() && !Condition.empty() ? " " : "") + Spelling;
    if (!Next.isOneOf(tok::l_paren, tok::r_paren, tok::exclaim) &&
        Spelling != "defined")
      Operands.push_back(Spelling);
  }
  return Symbol(Operands.size() == 1 ? Operands.front() : Condition);
}

bool takesName(StringRef Method) {
  return llvm::is_contained(
      {"attr", "setattr", "run_method", "get_method", "find_method"}, Method);
}

bool listsMembers(StringRef Method) {
  Method.consume_front("named_");
  return llvm::is_contained({"attributes", "parameters", "buffers", "children",
                             "modules", "get_methods", "run", "boxed_run",
                             "execute", "load_constants"},
                            Method);
}

/// Notes in \p Line what the first of \p Tokens begins.
static void read(ArrayRef<Token> Tokens, HiddenLine &Line) {
  if (Tokens[0].is(tok::string_literal))
    Line.Names.emplace_back(
        StringRef(Tokens[0].getLiteralData(), Tokens[0].getLength()).trim('"'));
  if (Tokens.size() > 1 && !wordOf(Tokens[0]).empty() &&
      Tokens[1].isOneOf(tok::comma, tok::r_paren, tok::semi))
    Line.Passed.emplace_back(wordOf(Tokens[0]));
  if (Tokens.size() < 3 || !Tokens[0].isOneOf(tok::period, tok::arrow) ||
      !Tokens[2].isOneOf(tok::l_paren, tok::less))
    return;
  StringRef Member = wordOf(Tokens[1]);
  Line.Names.emplace_back(Member);
  Line.Accesses += takesName(Member) || Member.starts_with("named_");
  bool HasLiteral = Tokens.size() > 4 && Tokens[3].is(tok::string_literal) &&
                    Tokens[4].isOneOf(tok::comma, tok::r_paren);
  Line.MayReachAnyMember |=
      !HasLiteral && (takesName(Member) || listsMembers(Member));
}

std::vector<HiddenLine> SkippedCode::lines(const ProjectRoot &Root) const {
  const SourceManager &SM = PP.getSourceManager();
  LibraryFiles Libraries(SM);
  llvm::DenseMap<FileID, Symbol> Paths; // Empty for a file that is not wanted.
  auto PathOf = [&](SourceLocation Loc) {
    auto [Known, IsNew] = Paths.try_emplace(SM.getFileID(Loc));
    if (IsNew && !Libraries.contains(Loc) &&
        !isGeneratedHeader(SM.getBufferData(Known->first)))
      Known->second = Symbol(Root.relative(SM.getFilename(Loc)));
    return Known->second;
  };
  std::map<Location, std::pair<HiddenLine, unsigned>> Skips;
  for (auto [Range, Decider] : llvm::zip_equal(Ranges, Deciders)) {
    Symbol Path = PathOf(Range.getBegin());
    if (Path.empty())
      continue;
    Symbol Macro = conditionOf(PP, Decider);
    unsigned Depth = 0;
    std::vector<Token> Tokens = tokensOf(PP, Range.getBegin(), Range.getEnd());
    for (ArrayRef<Token> Rest = Tokens; !Rest.empty();) {
      Token First = Rest.front();
      StringRef Directive =
          First.is(tok::hash) && Rest.size() > 1 ? wordOf(Rest[1]) : "";
      Depth += Directive.starts_with("if") - (Directive == "endif");
      // No branch was taken so far, so each has a condition of its own.
      if (Depth == 1 && Decider == Range.getBegin() &&
          Directive.starts_with("elif"))
        Macro = conditionOf(PP, First.getLocation());
      bool IsDead =
          llvm::is_contained({"0", "1", "false", "true"}, Macro.text());
      HiddenLine Line{{Path, SM.getSpellingLineNumber(First.getLocation()),
                       SM.getSpellingColumnNumber(First.getLocation()),
                       SM.getFileOffset(First.getLocation())},
                      Macro};
      do {
        read(Rest, Line);
        Rest = Rest.drop_front();
      } while (!Rest.empty() && !Rest.front().isAtStartOfLine());
      if (!IsDead && (Directive.empty() || Line.Accesses))
        ++Skips.try_emplace(Line.Where, Line, 0).first->second.second;
    }
  }
  if (Skips.empty())
    return {};
  llvm::DenseMap<Symbol, unsigned> Inclusions;
  for (unsigned I = 1; I != SM.local_sloc_entry_size(); ++I)
    if (const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
        Entry.isFile())
      ++Inclusions[PathOf(
          SourceLocation::getFromRawEncoding(Entry.getOffset()))];
  std::vector<HiddenLine> All;
  for (auto &[Line, Count] : llvm::make_second_range(Skips))
    if (Count == Inclusions[Line.Where.File])
      All.push_back(std::move(Line));
  return All;
}

} // namespace torch_tidy
