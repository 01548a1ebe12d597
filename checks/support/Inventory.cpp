/// \file
/// Lists all that was seen, for the closing count and the audit.

#include "checks/support/Hooks.h"
#include "checks/support/MemberRoute.h"

using namespace llvm;

namespace torch_tidy {

static InventoryAccess describe(CheckContext &Context,
                                const NamedAccess &Found) {
  InventoryAccess Entry{Found.Made.At.Where, AccessStatus::Verified,
                        Symbol(Context.Code.className(Found.Class)),
                        Found.Name ? Found.Name->str() : ""};
  if (Found.Doubt.empty())
    Entry.Status = AccessStatus::Verified;
  else if (!Found.Name)
    Entry.Status = AccessStatus::Computed;
  else if (!Found.Made.Boundary.empty() && Context.Bound.all().empty())
    Entry.Status = AccessStatus::Typed;
  else
    Entry.Status = AccessStatus::Unverified;
  if (Entry.Status == AccessStatus::Unverified)
    Entry.Reason = Found.Doubt.str();
  Entry.IsBound = Found.Is == NamedAccess::Script &&
                  !Found.Doubt.starts_with("no model is bound");
  Entry.Scope = Found.F.Header.Name;

  if (!Found.Name || !Found.HasTypedForm || !Found.Made.Boundary.empty() ||
      Found.Made.IsProbe || Entry.Name == "forward" ||
      Context.hasError(Found.F, Found.Made))
    return Entry;
  Entry.Declaration = Found.Declaration;
  if (Found.Is != NamedAccess::Registry)
    return Entry;
  if (std::optional<MemberRoute> Route = findRoute(Context, Found)) {
    Entry.Declaration.clear();
    if (!Route->Missing.empty())
      std::tie(Entry.Declaration, Entry.Class) = Route->Missing.front();
  }
  return Entry;
}

static std::vector<InventoryAccess> listAccesses(CheckContext &Context) {
  std::vector<InventoryAccess> All;
  for (const NamedAccess &Found : Context.NamedAccesses)
    if (!Found.Made.IsProbe)
      All.push_back(describe(Context, Found));
  for (In<Event> Use : Context.Code.events(Event::TypedUse))
    All.push_back({Use->At.Where, AccessStatus::Typed,
                   Symbol(Context.Code.className(Use->Detail)),
                   Use->Text.str()});
  // Of a template's instances, the least certain speaks for the place.
  stable_sort(All, [](const InventoryAccess &A, const InventoryAccess &B) {
    return std::tie(A.Where, B.Status) < std::tie(B.Where, A.Status);
  });
  All.erase(
      llvm::unique(All, [](auto &A, auto &B) { return A.Where == B.Where; }),
      All.end());
  return All;
}

using UsesByPath = std::map<std::string, std::set<Location>>;

/// Lists the members of \p Module, and of those children that the code enters.
static void listMembers(const BoundModel &Model, const Definition &Module,
                        const std::string &Prefix, UsesByPath &Uses,
                        std::vector<ModelMember> &Members) {
  auto Add = [&](StringRef Name, std::string Declaration) {
    const std::set<Location> &Own = Uses[Prefix + Name.str()];
    if (!Own.empty() || !isBookkeeping(Name))
      Members.push_back({Prefix + Name.str(),
                         std::move(Declaration),
                         {Own.begin(), Own.end()}});
  };
  for (const Method &Own : Module.Methods)
    Add(Own.Name, toString(Own));
  for (const Attribute &Own : Module.Attributes) {
    Add(Own.Name, describe(Model, Own.Holds));
    std::string Inner = Prefix + Own.Name + ".";
    auto Next = Uses.lower_bound(Inner);
    if (const Definition *Child = Model.Contents.find(Own.Holds);
        Child && Next != Uses.end() &&
        StringRef(Next->first).starts_with(Inner))
      listMembers(Model, *Child, Inner, Uses, Members);
  }
}

static std::vector<InventoryModel> listModels(CheckContext &Context) {
  std::map<const BoundModel *, UsesByPath> Uses;
  for (const NamedAccess &Found : Context.NamedAccesses)
    for (auto [Model, Path] :
         Context.Proofs.verdict(Found.F, Found.Made).Reached)
      Uses[Model][Path.str()].insert(Found.Made.At.Where);
  std::vector<InventoryModel> All;
  for (const BoundModel &Model : Context.Bound.all()) {
    std::vector<ModelMember> Members;
    listMembers(Model, Model.Contents.root(), "", Uses[&Model], Members);
    stable_sort(Members, [](auto &A, auto &B) { return A.Path < B.Path; });
    All.push_back({Model.File, std::move(Members)});
  }
  llvm::sort(All, [](auto &A, auto &B) { return A.File < B.File; });
  return All;
}

static std::vector<InventoryGpuPath> listGpuPaths(CheckContext &Context) {
  std::map<Location, InventoryGpuPath> ByEvidence;
  for (auto &[F, Evidence] : Context.Gpu.sources())
    ByEvidence.try_emplace(Evidence.Where,
                           InventoryGpuPath{F->Header.Name, Evidence});
  for (const HookSite &Hook : findHooks(Context))
    if (auto Chain = Context.Gpu.chainTo(Hook.F, Hook.At))
      ByEvidence[Chain->Steps.front().Where].Hooks.push_back(
          {Hook.At.Where, Hook.Name, Hook.IsTyped, !Hook.Cure.empty()});
  std::vector<InventoryGpuPath> All;
  for (InventoryGpuPath &Path : make_second_range(ByEvidence)) {
    stable_sort(Path.Hooks, [](auto &A, auto &B) { return A.Where < B.Where; });
    Path.Hooks.erase(
        llvm::unique(Path.Hooks,
                     [](auto &A, auto &B) { return A.Where == B.Where; }),
        Path.Hooks.end());
    All.push_back(std::move(Path));
  }
  return All;
}

Inventory takeInventory(CheckContext &Context) {
  return {listAccesses(Context), listModels(Context), listGpuPaths(Context)};
}

} // namespace torch_tidy
