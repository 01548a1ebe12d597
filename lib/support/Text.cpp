#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// The edit distance, ignoring case, or anything above \p Most if it is that.
static size_t distanceUpTo(StringRef A, StringRef B, size_t Most) {
  // Names in a long list mostly differ in a short part, and the rest is free.
  while (!A.empty() && !B.empty() && toLower(A.front()) == toLower(B.front())) {
    A = A.drop_front();
    B = B.drop_front();
  }
  while (!A.empty() && !B.empty() && toLower(A.back()) == toLower(B.back())) {
    A = A.drop_back();
    B = B.drop_back();
  }
  if (A.empty() || B.empty() || Most == 0)
    return A.size() + B.size();
  return A.edit_distance_insensitive(B, /*AllowReplacements=*/true, Most);
}

std::optional<std::string> nearestName(StringRef Name,
                                       ArrayRef<std::string> Candidates) {
  std::optional<std::string> Nearest;
  size_t Least = std::max<size_t>(2, (Name.size() + 1) / 2) + 1;
  for (const std::string &Candidate : Candidates) {
    size_t Distance = distanceUpTo(Name, Candidate, Least - 1);
    // Replacing every letter is no slip.
    if (Distance < Least &&
        Distance < std::max(Name.size(), Candidate.size())) {
      Least = Distance;
      Nearest = Candidate;
      if (Least == 0)
        break;
    }
  }
  return Nearest;
}

bool namesEntity(StringRef Name, StringRef Qualified) {
  if (Name.consume_front("::"))
    return Name == Qualified;
  return Qualified.consume_back(Name) &&
         (Qualified.empty() || Qualified.ends_with("::"));
}

bool isGeneratedHeader(StringRef Text) {
  return Text.rtrim().ends_with("// NOLINTEND") &&
         Text.contains("// Generated from") &&
         Text.contains("namespace torch_tidy_");
}

std::string shellWord(StringRef Word) {
  if (!Word.empty() && all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("_-+./:=").contains(C);
      }))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

StringRef unqualified(StringRef Qualified) {
  size_t Last = Qualified.rfind("::");
  return Last == StringRef::npos ? Qualified : Qualified.substr(Last + 2);
}

std::string listInProse(ArrayRef<std::string> Items) {
  if (Items.size() < 2)
    return join(Items, "");
  return join(Items.drop_back(), ", ") + " and " + Items.back();
}

void forEachWord(StringRef Text, function_ref<void(StringRef)> Visit) {
  auto IsPart = [](char C) { return isAlnum(C) || C == '_' || !isASCII(C); };
  while (!(Text = Text.drop_until(IsPart)).empty()) {
    StringRef Word = Text.take_while(IsPart);
    Visit(Word);
    Text = Text.drop_front(Word.size());
  }
}

std::string counted(size_t Count, StringRef Noun) {
  StringRef Plural = Noun.ends_with("s") ? "es" : "s";
  return text("{0} {1}{2}", Count, Noun, Count == 1 ? "" : Plural);
}

} // namespace torch_tidy
