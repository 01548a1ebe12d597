#include "tool/report/Identity.h"
#include "lib/support/Text.h"
#include "tool/report/Display.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace tok = clang::tok;

namespace torch_tidy {

static std::string codeAt(const Location &Where, StringRef Text) {
  constexpr size_t LongEnough = 120;
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  clang::Lexer Lexer({}, Language, Text.begin(), Text.begin() + Where.Offset,
                     Text.end());
  const char *NameEnd = Text.begin() + Where.Offset + Where.Length;

  std::string Code;
  int Brackets = 0;
  bool InTemplateArguments = false;
  while (Code.size() < LongEnough) {
    clang::Token Next;
    Lexer.LexFromRawLexer(Next);
    if (Next.isOneOf(tok::eof, tok::semi, tok::l_brace))
      break;
    StringRef Spelling(Lexer.getBufferLocation() - Next.getLength(),
                       Next.getLength());
    bool Opens = Next.isOneOf(tok::l_paren, tok::l_square);
    if (Brackets <= 0)
      InTemplateArguments =
          Next.is(tok::less) || (InTemplateArguments && !Opens);
    if (!Code.empty() && Spelling.begin() >= NameEnd && Brackets <= 0 &&
        !Opens && !InTemplateArguments)
      break;
    Brackets += Opens - Next.isOneOf(tok::r_paren, tok::r_square);
    if (!Code.empty() && clang::isAsciiIdentifierContinue(Code.back()) &&
        clang::isAsciiIdentifierContinue(Spelling.front()))
      Code += ' ';
    Code += Spelling;
  }
  return Code;
}

FindingIdentity identify(const Finding &Found, const Sources &Files) {
  auto CodeOf = [&](const Location &Where) {
    const SourceText *Text = Files.find(Where);
    return Text ? printable(codeAt(Where, Text->bytes())) : "";
  };
  FindingIdentity Id{printable(Found.Where.File.text()), Found.Check.str(),
                     printable(Found.Scope.text()), CodeOf(Found.Where),
                     printable(Found.Message)};
  Id.Offset = Found.Where.Offset;
  if (Found.Blamed) {
    Id.CallerFile = printable(Found.Blamed->Where.File.text());
    Id.Caller = printable(Found.Blamed->Function.text());
    Id.Call = CodeOf(Found.Blamed->Where);
  }
  return Id;
}

std::vector<std::string> fingerprints(ArrayRef<FindingIdentity> Findings) {
  std::vector<std::string> Keys;
  StringMap<unsigned> Copies;
  for (const FindingIdentity &Id : Findings) {
    std::string Key = text("{0}\n{1}\n{2}\n{3}", Id.File, Id.Check, Id.Scope,
                           Id.Code.empty() ? Id.Message : Id.Code);
    if (Id.blamesCaller())
      Key += text("\n{0}\n{1}\n{2}", Id.CallerFile, Id.Caller, Id.Call);
    Keys.push_back(
        text("{0:x-16}", xxh3_64bits(text("{0}\n{1}", Key, Copies[Key]++))));
  }
  return Keys;
}

} // namespace torch_tidy
