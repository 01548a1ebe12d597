#include "lib/domains/model/ScriptSites.h"
#include "lib/link/Shape.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace torch_tidy {

bool ScriptSite::invokes() const {
  return any_of(
      Uses, [](const ScriptUse *Use) { return Use->Is == ScriptUse::Invoke; });
}

const ModelPlace *ScriptSite::model() const {
  for (const ScriptUse *Use : Uses)
    if (Use->Place)
      return Use->Place;
  return nullptr;
}

static std::optional<Symbol> onlyName(const ScriptSite &Own) {
  std::optional<Symbol> Name;
  for (const ScriptUse *Use : Own.Uses) {
    if (Use->Is != Own.Is)
      continue;
    std::optional<Symbol> Next = onlyString(Use->Key);
    if (!Next || (Name && Name != Next))
      return std::nullopt;
    Name = Next;
  }
  return Name;
}

ScriptSites::ScriptSites(const Trace &Seen) {
  // Runs that are only imagined speak for a site that has no other.
  std::vector<Found<ScriptUse>> Facts = Seen.facts<ScriptUse>(Trace::Unguarded);
  DenseMap<const Node *, Trace::Standing> Surest;
  for (const Found<ScriptUse> &Use : Facts) {
    Trace::Standing Own = Seen.standingOf(Use);
    Trace::Standing &Best =
        Surest.try_emplace(Use.At->At.At, Own).first->second;
    Best = std::min(Best, Own);
  }
  for (const Found<ScriptUse> &Use : Facts) {
    Site At = Use.At->At;
    if (Seen.standingOf(Use) != Surest[At.At])
      continue;
    ScriptSite *&Own = ByNode[At.At];
    if (!Own)
      Own = &All.emplace_back(ScriptSite{At, Use->Is});
    Own->Is = std::min(Own->Is, Use->Is);
    Own->IsGuarded = Surest[At.At] == Trace::Unguarded;
    Own->Uses.push_back(Use.Fact);
  }

  for (ScriptSite &Own : All)
    if (Own.takesName())
      Own.OnlyName = onlyName(Own);

  DenseSet<std::pair<const ScriptSite *, const ScriptSite *>> Linked;
  for (const Found<ScriptUse> &Use : Facts) {
    const Node *At = Use.At->At.At;
    ScriptSite *Own = ByNode.lookup(At),
               *Origin = ByNode.lookup(Use->Origin.At);
    if (Own->takesName() || !Origin || Origin == Own ||
        Seen.standingOf(Use) > std::max(Surest[At], Trace::Supposed) ||
        !Linked.insert({Origin, Own}).second)
      continue;
    Origin->Dependents.push_back(Own);
    Own->Origins.push_back(Origin);
  }
}

} // namespace torch_tidy
