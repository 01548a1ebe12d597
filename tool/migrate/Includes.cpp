#include "tool/migrate/Includes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace torch_tidy::migrate {

IncludeList::IncludeList(StringRef Text, size_t Before) : Text(Text) {
  Start = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  size_t Depth = 0;
  bool IsInPrologue = true, IsInComment = false;
  for (size_t Begin = Start, End; Begin < Before; Begin = End) {
    End = std::min(Text.find('\n', Begin), Text.size() - 1) + 1;
    StringRef Code = Text.slice(Begin, End).trim();
    if (IsInComment || Code.starts_with("/*")) {
      IsInComment = !Code.contains("*/");
      continue;
    }
    if (!Code.consume_front("#")) {
      // What follows may be within a namespace, or a class.
      IsInPrologue &= !Code.split("//").first.contains('{');
      continue;
    }
    Code = Code.ltrim();
    if (Code.starts_with("el") || Code.starts_with("endif"))
      erase_if(Lines, [&](const Line &Own) { return Own.Depth >= Depth; });
    Depth += Code.starts_with("if");
    Depth -= Code.starts_with("endif") && Depth > 0;
    if (Code == "pragma once" ||
        (Code.starts_with("define") && Depth == 1 && Start <= 3))
      Start = IsInPrologue ? End : Start;
    if (IsInPrologue && Code.consume_front("include") && !Code.trim().empty()) {
      Code = Code.ltrim();
      Lines.push_back({Code.drop_front().take_until(
                           [](char C) { return C == '"' || C == '>'; }),
                       Code.front() == '"', Begin, End, Depth});
    }
  }
}

bool IncludeList::mayInclude(StringRef Path) const {
  return any_of(Lines, [&](const Line &Own) {
    return Path.ends_with("/" + Own.Name.ltrim("./").str());
  });
}

std::string IncludeList::spell(StringRef Own, StringRef Header,
                               ArrayRef<std::string> Folders) const {
  StringRef Home = sys::path::parent_path(Header), Shortest = Header;
  for (const Line &Other : Lines)
    if (StringRef Folder = sys::path::parent_path(Other.Name);
        Other.IsQuoted && !Folder.empty() && Home.ends_with("/" + Folder.str()))
      return (Folder + "/" + sys::path::filename(Header)).str();
  for (const std::string &Folder : Folders)
    if (StringRef Rest = Header;
        Rest.consume_front(Folder + "/") && Rest.size() < Shortest.size())
      Shortest = Rest;
  if (Shortest != Header && Home != sys::path::parent_path(Own))
    return Shortest.str();
  return std::filesystem::path(Header.str())
      .lexically_relative(sys::path::parent_path(Own).str());
}

Edit IncludeList::add(StringRef Own, StringRef Header,
                      ArrayRef<std::string> Folders) const {
  std::string Name = spell(Own, Header, Folders),
              Break = Text.detectEOL().str(),
              Added = "#include \"" + Name + "\"" + Break;
  auto At = [](size_t Offset, std::string Text) {
    return Edit{{{}, 0, 0, unsigned(Offset)}, std::move(Text)};
  };
  if (Lines.empty())
    return At(Start, Start > 3 ? Break + Added : Added + Break);
  if (!Lines.back().IsQuoted)
    return At(Lines.back().End, Break + Added);
  // In the last block of the project's own headers. The first of a file may be
  // its own, or a precompiled one.
  size_t Index = Lines.size();
  while (Index > 0 && Lines[Index - 1].IsQuoted &&
         Lines[Index - 1].Name > Name && (Index > 1 || Own.ends_with(".h")) &&
         (Index == Lines.size() || Lines[Index - 1].End == Lines[Index].Begin))
    --Index;
  return At(Index == Lines.size() ? Lines.back().End : Lines[Index].Begin,
            Added);
}

} // namespace torch_tidy::migrate
