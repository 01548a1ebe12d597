#include "tool/audit/Audit.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

static std::vector<InventoryAccess> countedAccesses(const Inventory &Seen) {
  const std::string ProvedToFail = "it is proved to fail";
  std::vector<InventoryAccess> All;
  std::set<Location> Covered;
  for (const InventoryAccess &Access : Seen.Accesses)
    if (Access.IsCounted) {
      All.push_back(Access);
      Covered.insert(Access.FailsAt);
      if (Access.FailsAt.isValid())
        All.back().Reason = ProvedToFail;
    }
  for (const ProvedFailure &Failure : Seen.Failures)
    if (Failure.IsOnModule && !Covered.count(Failure.Where)) {
      All.push_back({Failure.Where, AccessStatus::Unverified, Failure.Class, "",
                     ProvedToFail});
      All.back().FailsAt = Failure.Where;
    }
  stable_sort(All, [](auto &A, auto &B) { return A.Where < B.Where; });
  return All;
}

static void add(Tally &Counts, const InventoryAccess &Access) {
  if (Access.FailsAt.isValid())
    ++Counts.Failed;
  else
    Counts.Others.add(Access.Status);
}

static std::string folderOf(const Location &Where) {
  StringRef Folder = sys::path::parent_path(Where.File.text());
  return Folder.empty() ? "." : Folder.str();
}

static std::vector<AccessGroup>
worstFirst(std::map<std::string, AccessGroup> ByName) {
  std::vector<AccessGroup> Groups;
  for (auto &[Name, Group] : ByName) {
    Group.Name = Name;
    Groups.push_back(std::move(Group));
  }
  stable_sort(Groups, [](const AccessGroup &A, const AccessGroup &B) {
    auto Weight = [](const AccessGroup &Own) {
      const Tally &Of = Own.Accesses;
      return std::tuple(Of.Failed, Of.Others.Unverified, Of.Others.Computed,
                        Own.Findings, Of.total());
    };
    return Weight(A) > Weight(B);
  });
  return Groups;
}

static void suggest(const Suggestion &Member, AccessGroup &Class) {
  if (!Member.Class.empty() && !Member.Declaration.empty())
    ++Class.Declarations[Member.Declaration + ';'];
  else
    Class.Omissions.insert(text(
        "'{0}': {1}", Member.Name,
        Member.Class.empty() ? "no class of the project is known to hold it"
                             : Member.WhyNot));
}

Audit::Audit(const Outcome &Result, ArrayRef<const Summary *> Summaries,
             const ProjectRoot &Root, std::vector<std::string> Skipped,
             Completeness Covered, Provenance Origin)
    : Result(Result), Project(sys::path::filename(Root.directory())),
      Files(Summaries, Root), Path(PathStyle::fromProject(Root)),
      Skipped(std::move(Skipped)), Covered(std::move(Covered)),
      Origin(std::move(Origin)), Counted(countedAccesses(Result.Seen)) {
  std::map<std::string, AccessGroup> ByFolder, ByClass;
  for (const InventoryAccess &Access : Counted) {
    AccessGroup &Class = ByClass[Access.Class.str()];
    for (Tally *Counts : {&Accesses, &ByFolder[folderOf(Access.Where)].Accesses,
                          &Class.Accesses})
      add(*Counts, Access);
    for (const Suggestion &Member : Access.Suggested)
      suggest(Member,
              Member.Class.empty() ? Class : ByClass[Member.Class.str()]);
    if (!Access.ToMigrate.empty())
      Class.Commands.insert(migration(Access.ToMigrate));
  }
  for (const Finding &Found : Result.Findings)
    ++ByFolder[folderOf(Found.Where)].Findings;
  Folders = worstFirst(std::move(ByFolder));
  Classes = worstFirst(std::move(ByClass));

  std::set<std::pair<StringRef, StringRef>> Listed;
  for (const UnreadModel &Model : Result.Seen.Unread)
    if (Listed.emplace(Model.File, Model.Cause).second)
      Unread.push_back(Model);
  Models = withUnreadCode(Result.Seen.Models, *this);
  Actions = planActions(*this);
}

std::string Audit::headline() const {
  if (!Covered.IsLinked)
    return "The analysis did not finish";
  std::string Share =
      Accesses.total()
          ? Accesses.safeShare() + " of module accesses are typed or verified"
          : "No module access was found";
  size_t Failures = Result.Seen.Failures.size();
  return Failures ? text("{0}. {1}", counted(Failures, "proved failure"), Share)
                  : Share;
}

std::string Audit::none(StringRef Thing) const {
  if (!Covered.IsLinked)
    return "This is not known, as linking did not finish.";
  return text(
      Covered.seesAllCode()
          ? "No {0} was found."
          : "No {0} was found in the part of the code that was analysed.",
      Thing);
}

std::string Audit::noModel() const {
  return Covered.IsLinked ? "No model is bound." : none("model");
}

std::string Audit::migration(Symbol Place) const {
  std::string Line = "torch-tidy migrate " + shellWord(Place.text());
  for (const std::string &Word : Origin.BuildOptions)
    Line += ' ' + Word;
  return Line;
}

GpuVerdict Audit::verdictOn(const InventoryGpuPath &Path) const {
  StringRef Bound =
      Covered.seesAllCode() ? "." : ", in the code that was analysed.";
  if (Path.Hooks.empty())
    return {"no-hooks", "No hook was found on this path" + Bound.str()};
  if (all_of(Path.Hooks, [](const InventoryHook &H) { return H.IsTyped; }))
    return {"typed", "Every hook is typed" + Bound.str()};
  if (any_of(Path.Hooks, [](const InventoryHook &H) {
        return !H.IsTyped && H.HasTypedForm;
      }))
    return {"untyped", "An untyped hook has a typed form to use instead."};
  return {"no-typed-form", "A hook is untyped, and has no typed form."};
}

StringRef statusOf(const InventoryAccess &Access) {
  if (Access.FailsAt.isValid())
    return "failed";
  switch (Access.Status) {
  case AccessStatus::Typed:
    return "typed";
  case AccessStatus::Verified:
    return "verified";
  case AccessStatus::Unverified:
    return "unverified";
  case AccessStatus::Computed:
    return "computed";
  }
  llvm_unreachable("every status is handled");
}

bool isUncountedDoubt(const InventoryAccess &Access) {
  return !Access.IsCounted ||
         (statusOf(Access) == "typed" && !Access.Reason.empty());
}

StringRef toString(InventoryCommHook::Verdict Is) {
  return Is == InventoryCommHook::Proved   ? "proved"
         : Is == InventoryCommHook::Broken ? "broken"
                                           : "unknown";
}

StringRef formOf(const InventoryHook &Hook) {
  if (Hook.IsTyped)
    return "typed";
  return Hook.HasTypedForm ? "untyped" : "no typed form";
}

} // namespace torch_tidy
