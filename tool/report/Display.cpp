#include "tool/report/Display.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace torch_tidy {

PathStyle PathStyle::fromWorkingDirectory(const ProjectRoot &Root) {
  return {Root, canonicalPath(".")};
}

PathStyle PathStyle::fromRepository(const ProjectRoot &Root) {
  for (StringRef Folder = Root.directory(); !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    if (sys::fs::exists(Folder + "/.git"))
      return {Root, Folder.str()};
  return fromProject(Root);
}

PathStyle PathStyle::forPatchOf(ArrayRef<Symbol> Files) const {
  return all_of(Files,
                [&](Symbol File) { return (*this)(File).front() != '/'; })
             ? *this
             : fromRepository(Root);
}

std::string PathStyle::operator()(Symbol File) const {
  std::string Absolute = Root.absolute(File.text());
  StringRef Rest = Absolute;
  if (Rest.consume_front(Base) && Rest.consume_front("/"))
    return Rest.str();
  return Absolute;
}

std::string PathStyle::operator()(const Location &Where) const {
  return text("{0}:{1}:{2}", printable((*this)(Where.File)), Where.Line,
              Where.Column);
}

/// Takes one character from \p Text, or one byte if that is not UTF-8.
static std::optional<UTF32> takeCharacter(StringRef &Text) {
  const UTF8 *Next = Text.bytes_begin();
  UTF32 Character = 0;
  bool IsValid = convertUTF8Sequence(&Next, Text.bytes_end(), &Character,
                                     strictConversion) == conversionOK;
  Text = Text.drop_front(IsValid ? Next - Text.bytes_begin() : 1);
  return IsValid ? std::optional(Character) : std::nullopt;
}

Region regionOf(const Location &Where, const Sources &Files) {
  const SourceText *Text = Files.find(Where);
  if (!Text)
    return {Where.Line, Where.Column, Where.Line, Where.Column + Where.Length};
  auto ColumnAt = [&](size_t Offset) {
    unsigned Column = 1;
    for (StringRef Rest = Text->lineBefore(Offset); !Rest.empty();)
      Column += takeCharacter(Rest).value_or(0) > 0xFFFF ? 2 : 1;
    return Column;
  };
  size_t End = Where.Offset + Where.Length;
  return {Text->lineAt(Where.Offset), ColumnAt(Where.Offset), Text->lineAt(End),
          ColumnAt(End)};
}

std::string utf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string printable(StringRef Text) {
  std::string Result = Text.take_while(isPrint).str();
  Text = Text.drop_front(Result.size());
  while (!Text.empty()) {
    StringRef Before = Text;
    std::optional<UTF32> Character = takeCharacter(Text);
    if (!Character)
      Result += text("<{0:X-2}>", unsigned{Before.bytes_begin()[0]});
    else if (!sys::unicode::isPrintable(*Character))
      Result += text("<U+{0:X-4}>", *Character);
    else
      Result += Before.drop_back(Text.size());
  }
  return Result;
}

std::string prose(StringRef Text) {
  std::string Escaped;
  for (char C : printable(Text)) {
    if (StringRef("\\`*_[]<>&|~#$@").contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

std::string printableCode(StringRef Code) {
  SmallVector<StringRef> Parts;
  Code.split(Parts, '\t');
  std::string Result = printable(Parts.front());
  for (StringRef Part : drop_begin(Parts))
    Result += "    " + printable(Part);
  return Result;
}

Excerpt::Excerpt(const Location &Where, const SourceText &Text) {
  constexpr size_t Reach = 200;
  StringRef Left = Text.lineBefore(Where.Offset);
  StringRef Rest = Text.line(Text.lineAt(Where.Offset)).substr(Left.size());
  StringRef Right = Rest.substr(Where.Length);
  Before =
      (Left.size() > Reach ? "..." : "") + printableCode(Left.take_back(Reach));
  Marked = printableCode(Rest.take_front(Where.Length));
  After = printableCode(Right.take_front(Reach)) +
          (Right.size() > Reach ? "..." : "");
}

std::string describe(const Fix &Repair) {
  return (Repair.IsSafe ? "fix: " : "unsafe fix: ") + Repair.Description;
}

} // namespace torch_tidy
