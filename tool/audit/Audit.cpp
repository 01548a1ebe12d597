#include "tool/audit/Audit.h"
#include "tool/report/Report.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

static std::vector<AccessGroup>
worstFirst(std::map<std::string, AccessGroup> ByName) {
  std::vector<AccessGroup> Groups;
  for (auto &[Name, Group] : ByName) {
    Group.Name = Name;
    Groups.push_back(std::move(Group));
  }
  stable_sort(Groups, [](const AccessGroup &A, const AccessGroup &B) {
    auto Weight = [](const AccessCounts &Of) {
      return std::tuple(Of.Unverified, Of.Computed, Of.total());
    };
    return Weight(A.Accesses) > Weight(B.Accesses);
  });
  return Groups;
}

Audit::Audit(const Outcome &Result, ArrayRef<const Summary *> Summaries,
             const ProjectRoot &Root, std::vector<std::string> Skipped)
    : Result(Result), Project(sys::path::filename(Root.directory())),
      Files(Summaries, Root), Path(PathStyle::fromProject(Root)),
      FileCount(mainFiles(Summaries).size()), Skipped(std::move(Skipped)) {
  std::map<std::string, AccessGroup> ByFolder, ByClass;
  for (const InventoryAccess &Access : Result.Seen.Accesses) {
    Accesses.add(Access.Status);
    StringRef Folder = sys::path::parent_path(Access.Where.File.text());
    ByFolder[Folder.empty() ? "." : Folder.str()].Accesses.add(Access.Status);
    AccessGroup &Class = ByClass[Access.Class.str()];
    Class.Accesses.add(Access.Status);
    if (StringRef Text = Access.Declaration; !Text.empty())
      ++Class.Declarations[Text.str() + (Text.ends_with(";") ? "" : ";")];
  }
  Folders = worstFirst(std::move(ByFolder));
  Classes = worstFirst(std::move(ByClass));
}

GpuVerdict verdictOn(const InventoryGpuPath &Path) {
  if (Path.Hooks.empty())
    return {"no-hooks", "No hook is attached on this path."};
  if (all_of(Path.Hooks, [](const InventoryHook &H) { return H.IsTyped; }))
    return {"typed", "Every hook is typed."};
  if (any_of(Path.Hooks, [](const InventoryHook &H) {
        return !H.IsTyped && H.HasTypedForm;
      }))
    return {"untyped", "An untyped hook has a typed form to use instead."};
  return {"no-typed-form", "A hook is untyped, and has no typed form."};
}

StringRef toString(AccessStatus Status) {
  switch (Status) {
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
