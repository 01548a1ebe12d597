#include "checks/support/Suppressions.h"
#include "checks/Catalogue.h"
#include "lib/config/Config.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// As in clang-tidy, a negative glob in a comment means nothing.
static bool names(const Suppression &Comment, StringRef Check) {
  return any_of(split(Comment.Globs.text(), ','), [&](StringRef Glob) {
    return !Glob.starts_with("-") && selectsCheck(Glob, Check);
  });
}

Suppressions::Suppressions(ArrayRef<const Summary *> Summaries) {
  for (const Summary *Unit : Summaries)
    for (const SourceFile &File : Unit->Files)
      for (const Suppression &Comment : File.Suppressions)
        ByFile[File.Path][{Comment.Begin, Comment.Where}] = &Comment;
}

bool Suppressions::cover(const Finding &Found) {
  bool IsCovered = false;
  for (const Suppression *Comment : make_second_range(ByFile[Found.Where.File]))
    if (Comment->Begin <= Found.Where.Offset &&
        Found.Where.Offset < Comment->End &&
        names(*Comment, Found.Check.text())) {
      Used.insert(Comment->Where);
      IsCovered = true;
    }
  return IsCovered;
}

std::vector<Finding> Suppressions::unused(StringRef Enabled) const {
  std::vector<Finding> Result;
  for (const auto &Comments : make_second_range(ByFile))
    for (const Suppression *Comment : make_second_range(Comments)) {
      // A bare NOLINT may be there for another tool.
      if (Used.count(Comment->Where) || Comment->IsUnmatched ||
          !Comment->Globs.text().contains("torch"))
        continue;
      const CheckInfo *Named =
          find_if(allChecks(), [&](const CheckInfo &Check) {
            return names(*Comment, Check.Name) &&
                   selectsCheck(Enabled, Check.Name);
          });
      if (Named != allChecks().end())
        Result.push_back(
            {Symbol(Named->Name), Severity::Warning, Comment->Where,
             text("this comment suppresses no finding of {0}; remove it",
                  Comment->Globs)});
    }
  sortAndMerge(Result);
  return Result;
}

std::vector<Note> Suppressions::unmatched() const {
  std::vector<Note> Result;
  for (const auto &Comments : make_second_range(ByFile))
    for (const Suppression *Comment : make_second_range(Comments))
      if (Comment->IsUnmatched && any_of(allChecks(), [&](auto &Check) {
            return names(*Comment, Check.Name);
          }))
        Result.push_back({Comment->Where,
                          "NOLINTBEGIN and NOLINTEND must come in pairs that "
                          "name the same checks, and this one has no partner"});
  return Result;
}

} // namespace torch_tidy
