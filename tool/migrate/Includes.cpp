#include "tool/migrate/Includes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace torch_tidy::migrate {

IncludeList::IncludeList(StringRef Text, const std::set<size_t> &Uses)
    : Text(Text) {
  Start = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  Conditions Open;
  std::optional<Conditions> Common;
  size_t Guards = 0;
  bool IsInPrologue = true, IsInComment = false;
  for (size_t Begin = Start, End; Begin <= *Uses.rbegin(); Begin = End) {
    End = std::min(Text.find('\n', Begin), Text.size() - 1) + 1;
    if (*Uses.lower_bound(Begin) < End) {
      Common = Common.value_or(Open);
      Common->erase(std::mismatch(Common->begin(), Common->end(), Open.begin(),
                                  Open.end())
                        .first,
                    Common->end());
    }
    StringRef Code = Text.slice(Begin, End).trim();
    if (IsInComment || Code.starts_with("/*")) {
      IsInComment = !Code.contains("*/");
      continue;
    }
    Code = Code.split("//").first.rtrim();
    // What follows may be within a namespace, or a class.
    IsInPrologue &= !Common && (Code.starts_with("#") || !Code.contains('{'));
    if (!Code.consume_front("#"))
      continue;
    Code = Code.ltrim();
    if (Code.starts_with("if"))
      Open.push_back("#" + Code.str());
    else if (Code.starts_with("el") && !Open.empty())
      Open.back() += (Text.detectEOL() + "#" + Code).str();
    else if (Code.starts_with("endif") && !Open.empty())
      Open.pop_back();
    if (!IsInPrologue)
      continue;
    StringRef Macro = getToken(getToken(Code).second).first;
    if (Code == "pragma once" ||
        (Code.starts_with("define") && Open.size() == 1 && Start <= 3 &&
         StringRef(Open[0]).contains(Macro)))
      std::tie(Start, Guards) = std::pair(End, Open.size());
    if (Code.consume_front("include") && !Code.trim().empty()) {
      Code = Code.ltrim();
      Lines.push_back({Code.drop_front().take_until(
                           [](char C) { return C == '"' || C == '>'; }),
                       Code.front() == '"', Begin, End, Open});
    }
  }
  erase_if(Lines, [&](const Line &Own) {
    return ArrayRef(*Common).take_front(Own.Under.size()) !=
           ArrayRef(Own.Under);
  });
  append_range(
      Missing,
      drop_begin(*Common,
                 std::min(Common->size(),
                          Lines.empty() ? Guards : Lines.back().Under.size())));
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
  // A build without libtorch must not need the header.
  for (const std::string &Condition : reverse(Missing))
    Added = (Twine(Condition) + Break + Added + "#endif" + Break).str();
  auto At = [](size_t Offset, std::string Text) {
    return Edit{{{}, 0, 0, unsigned(Offset)}, std::move(Text)};
  };
  if (Lines.empty())
    return At(Start, Start > 3 ? Break + Added : Added + Break);
  if (!Lines.back().IsQuoted || !Missing.empty())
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
