#include "tool/audit/SourceUrl.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static std::string percentEncoded(StringRef Text, StringRef Kept) {
  std::string Encoded;
  for (char C : Text)
    if (isAlnum(C) || StringRef("-._~/").contains(C) || Kept.contains(C))
      Encoded += C;
    else
      Encoded += '%' + toHex(StringRef(&C, 1));
  return Encoded;
}

static std::string filled(StringRef Pattern, StringRef Name, StringRef Value) {
  SmallVector<StringRef> Pieces;
  Pattern.split(Pieces, Name);
  return join(Pieces, Value);
}

Expected<SourceUrl> SourceUrl::parse(StringRef Template) {
  StringRef Rest = Template;
  if (!Rest.consume_front_insensitive("https://") &&
      !Rest.consume_front_insensitive("http://"))
    return failure("--source-url must start with http:// or https://");
  StringRef Host = Rest.substr(0, Rest.find_first_of("/?#"));
  if (Host.empty() || Host.find_first_of("{}\\ ") != StringRef::npos)
    return failure("--source-url needs a host before any placeholder, as in "
                   "https://example.com/blob/{{commit}/{{path}#L{{line}");
  SourceUrl Url;
  for (Rest = Template; !Rest.empty();) {
    StringRef Literal = Rest.substr(0, Rest.find('{'));
    Url.Pattern += percentEncoded(Literal, ":?#[]@!$&*+,;=%");
    Rest = Rest.drop_front(Literal.size());
    StringRef Name = Rest.take_front(std::min(Rest.find('}'), Rest.size()) + 1);
    if (!is_contained(
            {"", "{commit}", "{path}", "{file}", "{line}", "{column}"}, Name))
      return failure("--source-url has no placeholder '{0}'; there are "
                     "{{commit}, {{path}, {{line} and {{column}",
                     Name);
    Url.Pattern += Name == "{file}" ? "{path}" : Name;
    Rest = Rest.drop_front(Name.size());
  }
  if (!StringRef(Url.Pattern).contains("{path}"))
    return failure("--source-url needs the placeholder {{path}");
  return Url;
}

Error SourceUrl::setCommit(StringRef Commit) {
  if (Commit.empty() && StringRef(Pattern).contains("{commit}"))
    return failure(
        "--source-url has {{commit}, but git names no commit for the "
        "project's root; write the commit or a branch in its place");
  Pattern = filled(Pattern, "{commit}", Commit);
  return Error::success();
}

std::string SourceUrl::operator()(const Location &Where) const {
  if (!Where.isValid() || Where.File.text().starts_with("/"))
    return "";
  std::string Url = filled(Pattern, "{line}", utostr(Where.Line));
  Url = filled(Url, "{column}", utostr(Where.Column));
  return filled(Url, "{path}", percentEncoded(Where.File.text(), ""));
}

} // namespace torch_tidy
