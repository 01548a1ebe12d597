#include "lib/formats/torchscript/ScriptText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace torch_tidy {

static bool isQuote(char C) { return C == '"' || C == '\''; }

// The length of the string literal that starts Text. An open one takes it all.
static size_t literalLength(StringRef Text) {
  for (size_t I = 1; I < Text.size(); ++I) {
    if (Text[I] == '\\')
      ++I;
    else if (Text[I] == Text.front())
      return I + 1;
  }
  return Text.size();
}

bool isNameCharacter(char C) { return isAlnum(C) || C == '_' || !isASCII(C); }

bool isName(StringRef Text) {
  return !Text.empty() && !isDigit(Text.front()) &&
         all_of(Text, isNameCharacter);
}

size_t findOutside(StringRef Text, char Wanted) {
  size_t Depth = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (C == Wanted && Depth == 0)
      return I;
    if (isQuote(C))
      I += literalLength(Text.drop_front(I)) - 1;
    else if (C == '(' || C == '[' || C == '{')
      ++Depth;
    else if ((C == ')' || C == ']' || C == '}') && Depth > 0)
      --Depth;
  }
  return StringRef::npos;
}

std::optional<Statement> takeStatement(StringRef &Source) {
  while (!Source.empty()) {
    StringRef Line = Source.take_front(findOutside(Source, '\n'));
    Source = Source.substr(Line.size() + 1);
    if (!Line.trim().empty())
      return Statement{Line.size() - Line.ltrim().size(), Line.trim()};
  }
  return std::nullopt;
}

StringRef takeToken(StringRef &Text) {
  Text = Text.ltrim();
  StringRef Token = Text.take_while(isNameCharacter);
  if (Token.empty() && !Text.empty())
    Token = Text.take_front(isQuote(Text.front()) ? literalLength(Text) : 1);
  Text = Text.drop_front(Token.size());
  return Token;
}

std::vector<StringRef> splitItems(StringRef Text) {
  std::vector<StringRef> Items;
  for (Text = Text.trim(); !Text.empty();) {
    StringRef Item = Text.take_front(findOutside(Text, ','));
    Items.push_back(Item.trim());
    Text = Text.substr(Item.size() + 1);
  }
  return Items;
}

std::optional<StringRef> inside(StringRef Text, StringRef Open, char Close) {
  if (!Text.consume_front(Open) || Text.empty() ||
      findOutside(Text, Close) != Text.size() - 1)
    return std::nullopt;
  return Text.drop_back();
}

// Removes what follows a backslash from Text, and gives what it stands for.
static std::optional<char> takeEscape(StringRef &Text) {
  unsigned char Code = 0;
  if (Text.size() >= 3 && !Text.take_front(3).getAsInteger(8, Code)) {
    Text = Text.drop_front(3);
    return Code;
  }
  size_t Index = StringRef("\\'\"abfnrtv").find(Text.take_front());
  if (Text.empty() || Index == StringRef::npos)
    return std::nullopt;
  Text = Text.drop_front();
  return "\\'\"\a\b\f\n\r\t\v"[Index];
}

std::optional<std::string> unquote(StringRef Text) {
  if (Text.size() < 2 || !isQuote(Text.front()) ||
      Text.back() != Text.front() || literalLength(Text) != Text.size())
    return std::nullopt;
  std::string Value;
  for (Text = Text.drop_front().drop_back(); !Text.empty();) {
    std::optional<char> Next = Text.front();
    Text = Text.drop_front();
    if (Next == '\\')
      Next = takeEscape(Text);
    if (!Next)
      return std::nullopt;
    Value += *Next;
  }
  if (!json::isUTF8(Value))
    return std::nullopt;
  return Value;
}

std::string excerpt(StringRef Text) {
  constexpr size_t Longest = 80;
  std::string Start = Text.take_front(Longest).str();
  for (char &C : Start)
    if (isASCII(C) && !isPrint(C))
      C = ' ';
  if (!json::isUTF8(Start))
    Start = json::fixUTF8(Start);
  return Text.size() > Longest ? Start + "..." : Start;
}

} // namespace torch_tidy
