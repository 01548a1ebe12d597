#include "lib/domains/model/ScriptAccesses.h"
#include "lib/domains/model/SuggestedDeclarations.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Gives one number to the expressions that lead from one variable through the
/// same names.
class ModulePaths {
public:
  explicit ModulePaths(const ScriptSites &Sites) : Sites(Sites) {}

  unsigned numberOf(const LocalFlow &Flow, NodeId Id) {
    // A variable that is set from itself comes back here, to a number of its
    // own.
    auto [Known, IsNew] = ByNode.try_emplace(&Flow.F[Id], ++Last);
    unsigned Own = Known->second;
    if (IsNew)
      if (std::optional<unsigned> Shared = compute(Flow, Id))
        ByNode[&Flow.F[Id]] = Own = *Shared;
    return Own;
  }

private:
  unsigned step(unsigned From, Symbol Name) {
    return Steps.try_emplace({From, Name}, ++Last).first->second;
  }

  std::optional<unsigned> compute(const LocalFlow &Flow, NodeId Id) {
    const Node &At = Flow.F[Id];
    if (const auto *Member = At.as<node::Member>())
      return step(0, Member->Id);
    if (const auto *Variable = At.as<node::Global>())
      return step(0, Variable->Id);
    if (const ScriptSite *Own = Sites.find(At)) {
      if (!Own->written() || !Own->written()->Object)
        return std::nullopt;
      unsigned Subject = numberOf(Flow, Own->written()->Object->Item);
      if (Own->Is == ScriptUse::Convert)
        return Subject;
      if (Own->Is == ScriptUse::Attribute && Own->OnlyName)
        return step(Subject, *Own->OnlyName);
      return std::nullopt;
    }
    // An item of a container is not the container.
    if (At.as<node::Call>() && Flow.bare(Id) == Id)
      return std::nullopt;
    SmallVector<NodeId, 1> Sources;
    Flow.forEachSource(Id, /*AllInputs=*/false,
                       [&](NodeId Source) { Sources.push_back(Source); });
    if (Sources.size() != 1)
      return std::nullopt;
    return numberOf(Flow, Sources[0]);
  }

  const ScriptSites &Sites;
  unsigned Last = 0;
  DenseMap<const Node *, unsigned> ByNode;
  DenseMap<std::pair<unsigned, Symbol>, unsigned> Steps;
};

} // namespace

static std::optional<Symbol> constantName(const ScriptSite &Own,
                                          const LocalFlow &Flow) {
  const node::Call *Written = Own.written();
  bool IsGiven = Written && !Written->Arguments.empty() &&
                 Own.OnlyName != Symbol("forward") &&
                 Flow.isFromParameter(Written->Arguments[0].Item);
  return IsGiven ? std::nullopt : Own.OnlyName;
}

/// Why \p Own is not proved in a run where no access answers for it, or null.
static const Cause *strayCause(const ScriptSite &Own) {
  if (Own.IsGuarded)
    return nullptr;
  // Code also makes lists and IValues for itself, which are no model's.
  if (Own.Is == ScriptUse::Element && Own.Dependents.empty())
    return nullptr;
  for (const ScriptUse *Use : Own.Uses)
    if (const Cause *Why = Use->Doubt;
        Why && !Use->Origin.At && !Use->IsUnbound &&
        Why->Where != Own.At.where() &&
        (Why->Is == Cause::Lost || Why->Is == Cause::Probe))
      return Why;
  return nullptr;
}

ScriptAccesses::ScriptAccesses(const Program &Code, const Models &Bound,
                               const Trace &Seen, const Judge &Proofs)
    : Sites(Seen) {
  auto Verdicts = joinVerdicts(Sites, Seen, Proofs);
  MapVector<const Function *, std::vector<const ScriptSite *>> ByFunction;
  for (const ScriptSite &Own : Sites.all())
    if (Own.takesName())
      ByFunction[Own.At.F].push_back(&Own);
    else if (const Cause *Doubt = strayCause(Own))
      Strays.push_back({Own.At, Doubt});

  SuggestedDeclarations Suggested(Code);
  MigrationPlaces Migrations(Code, Bound, Sites);
  for (const auto &[F, Named] : ByFunction) {
    const LocalFlow &Flow = Flows.emplace_back(Code, *F);
    std::vector<bool> Probes = findProbes(Flow, Sites);
    auto Boundaries = findBoundaries(Flow, Sites, Probes);
    for (const ScriptSite *Own : Named) {
      NodeId Id = Flow.idOf(*Own->At.At);
      ScriptAccess &Access =
          All.emplace_back(ScriptAccess{{}, Own, &Flow, Verdicts[Own]});
      NamedAccess &Found = Access.Named;
      Found = {Own->At, NamedAccess::Script, constantName(*Own, Flow),
               F->Header.Class, Probes[Id]};
      Found.Judged = Access.Outcome.Judged;
      Access.Of = subjectOf(Flow, Sites, *Own);
      const node::Call *Written = Own->written();
      Access.IsGenerated =
          Written && Written->Object &&
          Code.findGenerated(Written->Object->Type, Written->Scope);
      if (Access.IsGenerated) {
        Found.Name = Own->OnlyName;
        Found.HasTypedForm = false;
      } else if (Found.Name) {
        StringRef Name = Found.Name->text();
        Found.Member = Suggested.declare(*Own, Name);
        // __getstate__ and its kin are Python's own, and no model's.
        Found.HasTypedForm = Own->Uses.front()->HasTypedForm &&
                             !(Name.starts_with("__") && Name.ends_with("__"));
        if (Found.HasTypedForm)
          Access.ToMigrate = Migrations.find(*Own, Access.Of);
      }
      if (auto Known = Boundaries.find(Id); Known != Boundaries.end())
        Access.Boundary = Known->second;
      ByNode[Own->At.At] = &Access;
    }
  }
  findTypedTwins();
}

void ScriptAccesses::findTypedTwins() {
  ModulePaths Paths(Sites);
  using Key = std::tuple<Symbol, unsigned, Symbol, char>;
  MapVector<Key, SmallVector<ScriptAccess *, 1>> Alike;
  for (ScriptAccess &Own : All)
    if (const node::Call *Written = Own.Made->written();
        Own.Named.Name && Written && Written->Object && !Own.IsGenerated)
      Alike[{Own.Named.Class, Paths.numberOf(*Own.Flow, Written->Object->Item),
             *Own.Named.Name, Own.Made->Is == ScriptUse::SetAttribute}]
          .push_back(&Own);
  auto Rank = [](const ScriptAccess *Own) {
    return std::pair(!Own->Boundary->IsVariable, Own->Named.At.where());
  };
  for (ArrayRef<ScriptAccess *> Group : make_second_range(Alike)) {
    const ScriptAccess *Best = nullptr;
    for (const ScriptAccess *Own : Group)
      if (Own->Boundary && Own->Boundary->IsForName &&
          (!Best || Rank(Own) < Rank(Best)))
        Best = Own;
    for (ScriptAccess *Own : Group)
      Own->Typed = Best;
  }
}

} // namespace torch_tidy
