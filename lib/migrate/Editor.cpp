#include "lib/migrate/Editor.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace torch_tidy::migrate {

Span Editor::spanOf(SourceRange Range) const {
  CharSourceRange Text = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), SM, Language);
  if (Text.isInvalid() || Sources.isLibrary(Text.getBegin()))
    return {};
  auto [File, Begin] = SM.getDecomposedLoc(Text.getBegin());
  return {File, Begin, SM.getFileOffset(Text.getEnd())};
}

Span Editor::spellingOf(SourceRange Range) const {
  if (Span Own = spanOf(Range); Own.isValid() || Range.isInvalid())
    return Own;
  if (SM.getFileID(Range.getBegin()) != SM.getFileID(Range.getEnd()))
    return {};
  return spanOf(SourceRange(SM.getSpellingLoc(Range.getBegin()),
                            SM.getSpellingLoc(Range.getEnd())));
}

Span Editor::statementOf(const Stmt *S) const {
  if (S->getBeginLoc().isMacroID() || S->getEndLoc().isMacroID())
    return {};
  if (isa<DeclStmt>(S))
    return spanOf(S);
  std::optional<Token> Next =
      Lexer::findNextToken(S->getEndLoc(), SM, Language);
  return Next && Next->is(tok::semi)
             ? spanOf(S).through(spanOf(Next->getLocation()))
             : Span();
}

StringRef Editor::textOf(Span Text) const {
  return Text.isValid()
             ? SM.getBufferData(Text.File).slice(Text.Begin, Text.End)
             : "";
}

std::string Editor::lineBreakAt(Span Where) const {
  if (!Where.isValid())
    return "";
  StringRef All = SM.getBufferData(Where.File);
  return (All.take_front(All.find('\n') + 1).detectEOL() +
          Lexer::getIndentationForLine(
              SM.getComposedLoc(Where.File, Where.Begin), SM))
      .str();
}

bool Editor::check(Span Text) {
  HasFailed |= !Text.isValid();
  return Text.isValid();
}

bool Editor::isNew(Span Text, std::string What) {
  return Made.emplace(Text.File, Text.Begin, Text.End, std::move(What)).second;
}

std::string Editor::commentsIn(Span Text) const {
  StringRef All = SM.getBufferData(Text.File);
  Lexer Reader(SM.getLocForStartOfFile(Text.File), Language, All.begin(),
               All.begin() + Text.Begin, All.end());
  Reader.SetCommentRetentionState(true);
  std::string Comments;
  for (Token Next; !Reader.LexFromRawLexer(Next);) {
    unsigned Offset = SM.getFileOffset(Next.getLocation());
    if (Offset >= Text.End)
      break;
    StringRef Own = All.substr(Offset, Next.getLength());
    if (Next.is(tok::comment))
      Comments += Own.starts_with("//") ? " " + Own.rtrim().str() +
                                              lineBreakAt({Text.File, Offset})
                                        : Own.str() + " ";
  }
  return Comments;
}

void Editor::replace(Span Old, StringRef New) {
  if (!check(Old))
    return;
  // A directive would be lost, and with it the code that it hides.
  StringRef Text = textOf(Old);
  for (StringRef Line : llvm::drop_begin(llvm::split(Text, '\n')))
    HasFailed |= Line.ltrim().starts_with("#");
  if (Text != New && isNew(Old, New.str()))
    add({Old, Piece::Instead, New.str() + commentsIn(Old), {}, Count++});
}

void Editor::removeStatement(const Stmt *S) {
  Span Text = statementOf(S);
  if (!check(Text))
    return;
  discard(Text);
  StringRef All = SM.getBufferData(Text.File),
            Before = All.take_front(Text.Begin).rtrim(" \t"),
            After = All.drop_front(Text.End).ltrim(" \t");
  Text.End = All.size() - After.size();
  if (Before.ends_with("\n") && commentsIn(Text).empty() &&
      (After.consume_front("\n") || After.consume_front("\r\n")))
    Text = {Text.File, unsigned(Before.size()),
            unsigned(All.size() - After.size())};
  if (std::string Comments = commentsIn(Text);
      After.starts_with("\n") || After.starts_with("\r"))
    extract(Text, StringRef(Comments).trim(" \t\r\n"));
  else
    remove(Text);
}

void Editor::wrap(Span Inner, StringRef Before, StringRef After) {
  if (!check(Inner) || !isNew(Inner, (Before + "\n" + After).str()))
    return;
  if (!Before.empty())
    add({Inner.start(), Piece::Before, Before.str(), Inner, Count++});
  if (!After.empty())
    add({Inner.end(), Piece::After, After.str(), Inner, Count++});
}

bool Editor::precedes(const Piece &A, const Piece &B) {
  if (A.Old.File != B.Old.File || A.Old.Begin != B.Old.Begin || A.Is != B.Is)
    return std::tie(A.Old.File, A.Old.Begin, A.Is) <
           std::tie(B.Old.File, B.Old.Begin, B.Is);
  if (A.Is == Piece::Before)
    return std::tie(B.Wrapped.End, B.Order) < std::tie(A.Wrapped.End, A.Order);
  if (A.Is == Piece::After)
    return std::tie(B.Wrapped.Begin, A.Order) <
           std::tie(A.Wrapped.Begin, B.Order);
  return std::tie(A.Old.End, A.Order) < std::tie(B.Old.End, B.Order);
}

bool Editor::isWithin(const Piece &Own, Span Text) {
  Span Whole = Own.Is == Piece::Instead ? Own.Old : Own.Wrapped;
  return Whole.File == Text.File && Text.Begin <= Whole.Begin &&
         Whole.End <= Text.End;
}

void Editor::add(Piece New) {
  Pieces.emplace(std::pair(New.Old.File, New.Old.Begin), std::move(New));
}

void Editor::discard(Span Text) {
  for (auto Next = Pieces.lower_bound({Text.File, Text.Begin}),
            End = Pieces.upper_bound({Text.File, Text.End});
       Next != End;)
    Next = isWithin(Next->second, Text) ? Pieces.erase(Next) : std::next(Next);
}

std::string Editor::render(Span Text) const {
  std::vector<Piece> Inner;
  for (auto Next = Pieces.lower_bound({Text.File, Text.Begin}),
            End = Pieces.upper_bound({Text.File, Text.End});
       Next != End; ++Next)
    if (isWithin(Next->second, Text))
      Inner.push_back(Next->second);
  llvm::sort(Inner, precedes);
  std::string Result;
  for (const Piece &Own : Inner) {
    Result += textOf(Text.start().upTo(Own.Old)).str() + Own.Text;
    Text.Begin = Own.Old.End;
  }
  return Result + textOf(Text).str();
}

std::string Editor::extract(Span Text, StringRef New) {
  if (!check(Text))
    return "";
  std::string Old = render(Text);
  discard(Text);
  add({Text, Piece::Instead, New.str(), {}, Count++});
  return Old;
}

std::optional<std::vector<Edit>> Editor::finish() const {
  std::vector<Piece> Sorted;
  llvm::append_range(Sorted, llvm::make_second_range(Pieces));
  llvm::sort(Sorted, precedes);
  std::vector<Edit> Edits;
  for (const Piece &Own : Sorted) {
    Location Range =
        Sources.locate(SM.getComposedLoc(Own.Old.File, Own.Old.Begin));
    Range.Length = Own.Old.End - Own.Old.Begin;
    Location *Last = !Edits.empty() && Edits.back().Range.File == Range.File
                         ? &Edits.back().Range
                         : nullptr;
    if (Last && Range.Offset < Last->Offset + Last->Length)
      return std::nullopt;
    if (Last && Range.Offset == Last->Offset + Last->Length) {
      Last->Length += Range.Length;
      Edits.back().Text += Own.Text;
    } else {
      Edits.push_back({Range, Own.Text});
    }
  }
  return Edits;
}

} // namespace torch_tidy::migrate
