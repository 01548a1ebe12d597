#include "lib/domains/model/ModelMembers.h"
#include "lib/domains/model/Access.h"
#include "lib/domains/model/ScriptValues.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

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

/// Lists the models of a package with the constants that the code sets, or a
/// program's methods.
static void listEntries(const Signature &File, UsesByPath &Uses,
                        std::vector<ModelMember> &Members) {
  auto Add = [&](const std::string &Path, std::string Declaration) {
    Members.push_back(
        {Path, std::move(Declaration), {Uses[Path].begin(), Uses[Path].end()}});
  };
  for (const EntryPoint &Entry : File.Entries) {
    Add(Entry.Name, Entry.IsKnown ? Entry.Name + toString(Entry) : "unknown");
    for (const Port &Weight : Entry.Weights)
      if (Uses.count(Entry.Name + "." + Weight.Name))
        Add(Entry.Name + "." + Weight.Name, typeOf(Weight));
  }
}

std::vector<InventoryModel> listModelMembers(const Models &Bound,
                                             const Trace &Seen) {
  std::map<const BoundModel *, UsesByPath> Uses;
  for (const Found<ScriptUse> &Use : Seen.facts<ScriptUse>())
    if (Use->Is < ScriptUse::Invoke && Use->Place && !Use->Member.empty())
      Uses[Use->Place->Model][Use->Member.str()].insert(Use.where());
  std::vector<InventoryModel> All;
  for (const BoundModel &Model : make_pointee_range(Bound.all())) {
    std::vector<ModelMember> Members;
    if (Model.Contents.hasEntries())
      listEntries(Model.Contents, Uses[&Model], Members);
    else
      listMembers(Model, Model.Contents.root(), "", Uses[&Model], Members);
    stable_sort(Members, [](auto &A, auto &B) { return A.Path < B.Path; });
    All.push_back({Model.File, std::move(Members)});
  }
  llvm::sort(All, [](auto &A, auto &B) { return A.File < B.File; });
  return All;
}

std::vector<MemberUse> listMemberUses(const Program &Code, const Trace &Seen) {
  std::vector<MemberUse> All;
  DenseSet<std::tuple<const Node *, const BoundModel *, Symbol>> Listed;
  for (const Found<ScriptUse> &Use : Seen.facts<ScriptUse>()) {
    const Node *At = Use.At->At.At;
    if (Use->Is >= ScriptUse::Invoke || !Use->Place || Use->Member.empty() ||
        !Listed.insert({At, Use->Place->Model, Use->Member}).second)
      continue;
    // A package's constants are no members of its class.
    if (Use->Is == ScriptUse::SetAttribute &&
        Use->Place->Model->Contents.hasEntries())
      continue;
    const auto *Written = At->as<node::Call>();
    bool IsTyped = Written && Written->Object &&
                   Code.findGenerated(Written->Object->Type, Written->Scope);
    All.push_back({Use->Place->Model->File, Use->Member.str(), Use.where(),
                   Use->Is == ScriptUse::HasAttribute ||
                       Use->Is == ScriptUse::FindMethod ||
                       Use->Is == ScriptUse::AttributeOr,
                   IsTyped ? Written->Scope : Symbol()});
  }
  return All;
}

} // namespace torch_tidy
