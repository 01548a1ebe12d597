#include "lib/collect/SourceMap.h"
#include "lib/support/Text.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace torch_tidy {

SourceMap::SourceMap(const ASTContext &AST, const ProjectRoot &Root)
    : SM(AST.getSourceManager()), Language(AST.getLangOpts()), Root(Root),
      Libraries(SM) {}

Symbol SourceMap::pathOf(SourceLocation Loc) {
  FileID File = SM.getFileID(SM.getFileLoc(Loc));
  auto [Entry, IsNew] = Paths.try_emplace(File);
  if (OptionalFileEntryRef Ref = SM.getFileEntryRefForID(File); IsNew && Ref) {
    SmallString<256> Path(Ref->getName());
    SM.getFileManager().makeAbsolutePath(Path);
    Entry->second = Symbol(Root.relative(Path));
  }
  return Entry->second;
}

bool SourceMap::isGenerated(SourceLocation Loc) {
  FileID File = SM.getFileID(SM.getExpansionLoc(Loc));
  auto [Entry, IsNew] = Generated.try_emplace(File);
  if (IsNew)
    Entry->second = isGeneratedHeader(SM.getBufferData(File));
  return Entry->second;
}

bool SourceMap::isGenerated(const TagDecl &D) {
  const auto *Outermost = &D;
  while (const auto *Outer = dyn_cast<TagDecl>(Outermost->getDeclContext()))
    Outermost = Outer;
  // The first test saves reading each file of each library.
  return Outermost->getDefinition() && D.getLocation().isValid() &&
         !Outermost->getDefinition()
              ->lookup(&D.getASTContext().Idents.get("unwrap"))
              .empty() &&
         !Outermost->isDependentContext() &&
         isGenerated(Outermost->getDefinition()->getLocation());
}

SourceFile &SourceMap::fileOf(FileID File) {
  Symbol Path = pathOf(SM.getLocForStartOfFile(File));
  auto [Entry, IsNew] = Files.try_emplace(Path);
  if (IsNew) {
    StringRef Text = SM.getBufferData(File);
    Entry->second = {Path, llvm::xxh3_64bits(Text),
                     findSuppressions(Path, Text)};
  }
  return Entry->second;
}

Symbol SourceMap::mainFile() { return fileOf(SM.getMainFileID()).Path; }

std::vector<SourceFile> SourceMap::takeFiles() {
  std::vector<SourceFile> Result;
  Result.reserve(Files.size());
  for (auto &[Path, File] : Files)
    Result.push_back(std::move(File));
  return Result;
}

Location SourceMap::at(SourceLocation FileLoc, unsigned Length) {
  auto [File, Offset] = SM.getDecomposedLoc(FileLoc);
  return {fileOf(File).Path, SM.getLineNumber(File, Offset),
          SM.getColumnNumber(File, Offset), Offset, Length};
}

// As in clang-tidy, a NOLINT at any level of a macro's expansion counts.
void SourceMap::inheritSuppressions(SourceLocation Loc, const Location &Use) {
  std::vector<Suppression> Inherited;
  for (;; Loc = SM.getImmediateExpansionRange(Loc).getBegin()) {
    SourceLocation Spelling = SM.getSpellingLoc(Loc);
    auto [File, Offset] = SM.getDecomposedLoc(Spelling);
    if (!isLibrary(Spelling) &&
        (pathOf(Spelling) != Use.File || Offset != Use.Offset))
      for (const Suppression &Comment : fileOf(File).Suppressions)
        if (Comment.Begin <= Offset && Offset < Comment.End)
          Inherited.push_back(
              {Comment.Where, Use.Offset, Use.Offset + 1, Comment.Globs});
    if (!Loc.isMacroID())
      break;
  }
  std::vector<Suppression> &Own = Files[Use.File].Suppressions;
  for (const Suppression &Next : Inherited)
    if (llvm::none_of(Own, [&](const Suppression &Known) {
          return Known.Where == Next.Where && Known.Begin <= Next.Begin &&
                 Next.End <= Known.End;
        }))
      Own.push_back(Next);
}

Location SourceMap::locate(SourceLocation Loc) {
  SourceLocation FileLoc = Loc.isValid() ? SM.getFileLoc(Loc) : Loc;
  if (isLibrary(FileLoc))
    return {};
  Location Result =
      at(FileLoc, Lexer::MeasureTokenLength(FileLoc, SM, Language));
  if (Loc.isMacroID())
    inheritSuppressions(Loc, Result);
  return Result;
}

Location SourceMap::editable(SourceRange Tokens) {
  SourceLocation First = Tokens.getBegin(), Last = Tokens.getEnd();
  if (Tokens.isInvalid() || First.isMacroID() || Last.isMacroID() ||
      !SM.isWrittenInSameFile(First, Last) || isLibrary(First))
    return {};
  return at(First, SM.getFileOffset(Last) - SM.getFileOffset(First) +
                       Lexer::MeasureTokenLength(Last, SM, Language));
}

/// The indentation of the lines within \p Braces.
std::string SourceMap::innerIndentation(SourceRange Braces) {
  auto [File, Open] = SM.getDecomposedLoc(Braces.getBegin());
  StringRef Body =
      SM.getBufferData(File).slice(Open, SM.getFileOffset(Braces.getEnd()));
  SmallVector<StringRef> Lines;
  Body.split(Lines, '\n');
  for (StringRef Line : llvm::drop_begin(Lines)) {
    StringRef Code = Line.trim();
    if (!Code.empty() && !Code.starts_with("#") && !Code.ends_with(":"))
      return Line.take_front(Line.find_first_not_of(" \t")).str();
  }
  return (Lexer::getIndentationForLine(Braces.getEnd(), SM) + "  ").str();
}

std::optional<Insertion> SourceMap::lineAfterBrace(SourceRange Braces) {
  Location Range = editable(Braces);
  if (!Range.isValid())
    return std::nullopt;
  StringRef Text = SM.getBufferData(SM.getFileID(Braces.getBegin()));
  StringRef Body = Text.substr(Range.Offset + 1, Range.Length - 2);
  size_t LineEnd = Body.find_first_of("\r\n");
  StringRef Rest = Body.take_front(LineEnd).trim();
  if (LineEnd == StringRef::npos || !(Rest.empty() || Rest.starts_with("//")))
    return Insertion{at(Braces.getBegin().getLocWithOffset(1), 0), Symbol(" "),
                     Symbol(Body.empty() ? " " : "")};
  return Insertion{at(Braces.getBegin().getLocWithOffset(1 + LineEnd), 0),
                   Symbol(Text.detectEOL().str() + innerIndentation(Braces))};
}

std::optional<Insertion> SourceMap::lineBeforeBrace(SourceRange Braces,
                                                    StringRef Label) {
  if (!editable(Braces).isValid())
    return std::nullopt;
  SourceLocation Close = Braces.getEnd();
  std::string LineEnd = SM.getBufferData(SM.getFileID(Close)).detectEOL().str();
  std::string Outer = Lexer::getIndentationForLine(Close, SM).str();
  if (Outer.size() + 1 != SM.getSpellingColumnNumber(Close))
    return Insertion{at(Close, 0), Symbol((Label + " ").str()), Symbol(" ")};
  std::string Heading = Label.empty() ? "" : Outer + Label.str() + LineEnd;
  return Insertion{at(Close.getLocWithOffset(-int(Outer.size())), 0),
                   Symbol(Heading + innerIndentation(Braces)), Symbol(LineEnd)};
}

} // namespace torch_tidy
