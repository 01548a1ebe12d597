#include "lib/config/Config.h"
#include "lib/support/ProjectRoot.h"
#include "lib/support/Text.h"
#include "lib/yaml/Yaml.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

static SmallVector<StringRef, 16> splitAt(StringRef Text,
                                          StringRef Separators) {
  SmallVector<StringRef, 16> Parts;
  SplitString(Text, Parts, Separators);
  return Parts;
}

static Expected<GlobPattern> compile(StringRef Glob) {
  return GlobPattern::create(Glob, /*MaxSubPatterns=*/256);
}

static bool matches(StringRef Glob, StringRef Name) {
  // A name such as "[old]" matches itself, although it reads as a glob.
  if (Glob == Name)
    return true;
  std::optional<GlobPattern> Pattern = expectedToOptional(compile(Glob));
  return Pattern && Pattern->match(Name);
}

constexpr StringLiteral CheckSeparators = ", \t\n";

bool selectsCheck(StringRef Globs, StringRef Check) {
  bool IsSelected = false;
  for (StringRef Glob : splitAt(Globs, CheckSeparators)) {
    bool IsNegative = Glob.consume_front("-");
    if (matches(Glob, Check))
      IsSelected = !IsNegative;
  }
  return IsSelected;
}

Error validateChecks(StringRef Globs, ArrayRef<std::string> CheckNames) {
  for (StringRef Glob : splitAt(Globs, CheckSeparators)) {
    Glob.consume_front("-");
    if (Glob != "*" && none_of(CheckNames, [&](const std::string &Name) {
          return matches(Glob, Name);
        }))
      return createStringError(unknownName("check", Glob, CheckNames));
  }
  return Error::success();
}

Error validatePathGlob(StringRef Glob) {
  if (Glob.trim().empty())
    return failure("a glob cannot be empty");
  if (Glob.contains('\\'))
    return failure("'{0}' has a backslash; separate folders with '/'", Glob);
  for (StringRef Part : splitAt(Glob, "/"))
    if (Error Problem = compile(Part).takeError())
      return failure("'{0}' is not a valid glob: {1}", Glob,
                     llvm::toString(std::move(Problem)));
  return Error::success();
}

/// Whether \p Glob matches the first parts of \p Path.
static bool matchesPrefix(ArrayRef<StringRef> Glob, ArrayRef<StringRef> Path) {
  // Reached[N] says that the glob so far can match N parts.
  SmallVector<bool, 16> Reached(Path.size() + 1, false);
  Reached[0] = true;
  for (StringRef Part : Glob) {
    SmallVector<bool, 16> Next(Reached.size(), false);
    for (size_t N = 0; N < Next.size(); ++N)
      Next[N] = Part == "**"
                    ? Reached[N] || (N && Next[N - 1])
                    : N && Reached[N - 1] && matches(Part, Path[N - 1]);
    Reached = std::move(Next);
  }
  return is_contained(Reached, true);
}

static bool matchesGlob(StringRef Glob, StringRef Directory, StringRef Path) {
  // The folders before the first wildcard are a path, which may hold ".." or
  // pass through a link.
  size_t Wildcard = Glob.find_first_of("*?[{");
  size_t Split =
      Wildcard == StringRef::npos ? Glob.size() : Glob.rfind('/', Wildcard) + 1;
  SmallString<256> Base(Glob.starts_with("/") ? "" : Directory);
  sys::path::append(Base, Glob.take_front(Split));
  sys::path::remove_dots(Base, /*remove_dot_dot=*/true);

  auto MatchesUnder = [&](StringRef Folder) {
    StringRef Rest = Path;
    return Rest.consume_front(Folder.rtrim('/')) &&
           (Rest.empty() || Rest.starts_with("/")) &&
           matchesPrefix(splitAt(Glob.substr(Split), "/"), splitAt(Rest, "/"));
  };
  return MatchesUnder(Base) || MatchesUnder(canonicalPath(Base));
}

bool matchesPath(ArrayRef<std::string> Globs, StringRef Directory,
                 StringRef Path) {
  return any_of(Globs, [&](const std::string &Glob) {
    return matchesGlob(Glob, Directory, Path);
  });
}

} // namespace torch_tidy
