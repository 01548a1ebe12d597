#include "lib/domains/model/ModelMembers.h"
#include "lib/domains/model/Access.h"
#include "lib/domains/model/OpenReach.h"
#include "lib/domains/model/ScriptValues.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

namespace {
struct Listed {
  ModelMember Member;
  StringRef Name;
  bool IsMethod;
};
} // namespace

/// Level by level, for as long as whole levels fit: a class may be held twice
/// in each of its holders.
static std::vector<Listed> listMembers(const BoundModel &Model) {
  constexpr size_t MostMembers = 20000, MostLevels = 32;
  std::vector<Listed> All;
  std::vector<std::pair<const Definition *, std::string>> Level{
      {&Model.Contents.root(), ""}};
  for (size_t Depth = 0; Depth < MostLevels && !Level.empty(); ++Depth) {
    size_t Count = All.size();
    for (const Definition *Module : make_first_range(Level))
      Count += Module->Methods.size() + Module->Attributes.size();
    if (Depth > 0 && Count > MostMembers)
      break;
    for (const auto &[Module, Prefix] : std::exchange(Level, {})) {
      for (const Method &Own : Module->Methods)
        if (!isBookkeeping(Own.Name))
          All.push_back({{Prefix + Own.Name, toString(Own)}, Own.Name, true});
      for (const Attribute &Own : Module->Attributes) {
        if (isBookkeeping(Own.Name))
          continue;
        All.push_back(
            {{Prefix + Own.Name, describe(Model, Own.Holds)}, Own.Name, false});
        if (const Definition *Child = Model.Contents.find(Own.Holds);
            Child && Child->Is != Definition::NamedTuple &&
            Child->Is != Definition::Enum)
          Level.emplace_back(Child, Prefix + Own.Name + ".");
      }
    }
  }
  return All;
}

/// The models of a package with their constants, or a program's methods.
static std::vector<Listed> listEntries(const Signature &File) {
  std::vector<Listed> All;
  for (const EntryPoint &Entry : File.Entries) {
    All.push_back(
        {{Entry.Name, Entry.IsKnown ? Entry.Name + toString(Entry) : "unknown"},
         Entry.Name,
         true});
    for (const Port &Weight : Entry.Weights)
      All.push_back({{Entry.Name + "." + Weight.Name, typeOf(Weight)},
                     Weight.Name,
                     false});
  }
  return All;
}

using UsesByPath = std::map<std::string, std::set<Location>>;

/// Those of \p Path itself, or else of what lies within it.
static std::vector<Location> usesOf(const std::string &Path,
                                    const UsesByPath &Uses) {
  if (auto Own = Uses.find(Path); Own != Uses.end())
    return {Own->second.begin(), Own->second.end()};
  std::set<Location> Within;
  for (const auto &Inner :
       make_range(Uses.lower_bound(Path + '.'), Uses.lower_bound(Path + '/')))
    Within.insert(Inner.second.begin(), Inner.second.end());
  return {Within.begin(), Within.end()};
}

std::vector<InventoryModel>
listModelMembers(const Program &Code, const Models &Bound, const Trace &Seen) {
  if (Bound.all().empty())
    return {};
  std::map<const BoundModel *, UsesByPath> Uses;
  for (const Found<ScriptUse> &Use : Seen.facts<ScriptUse>())
    if (Use->Is < ScriptUse::Invoke && Use->Place && !Use->Member.empty())
      Uses[Use->Place->Model][Use->Member.str()].insert(Use.where());
  OpenReach Open(Code, Seen);
  std::vector<InventoryModel> All;
  for (const BoundModel &Model : make_pointee_range(Bound.all())) {
    std::vector<ModelMember> Members;
    for (auto &[Member, Name, IsMethod] : Model.Contents.hasEntries()
                                              ? listEntries(Model.Contents)
                                              : listMembers(Model)) {
      Member.Uses = usesOf(Member.Path, Uses[&Model]);
      if (Member.Uses.empty())
        Member.Doubt = Open.to(Model, Name, IsMethod);
      Members.push_back(std::move(Member));
    }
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
