#include "checks/support/AccessInventory.h"
#include "checks/support/RegistryAdvice.h"
#include "lib/domains/model/Access.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

static StringRef nameOf(ScriptVerdict::Part Doubted) {
  switch (Doubted) {
  case ScriptVerdict::Subject:
    return "its module";
  case ScriptVerdict::Name:
    return "its name";
  case ScriptVerdict::Index:
    return "an index or a key";
  case ScriptVerdict::Argument:
    return "an argument";
  case ScriptVerdict::Other:
    break;
  }
  return "";
}

/// \p Unknown names what is not known for the reason \p Why. It may be empty.
static void explainDoubt(const Cause &Why, StringRef Unknown,
                         InventoryAccess &Entry) {
  if (Why.Is == Cause::Failed) {
    Entry.Reason = "it needs the result of an access that fails";
  } else if (Why.Is == Cause::Input) {
    if (Entry.Status != AccessStatus::Computed)
      Entry.Reason =
          text("{0} comes from outside",
               Unknown.empty() ? "something that it needs" : Unknown);
  } else {
    Entry.Reason = Unknown.empty()
                       ? Why.Why.str()
                       : text("{0} is not known, as {1}", Unknown, Why.Why);
  }
  if (Why.Where != Entry.Where)
    Entry.LostAt = Why.Where;
}

namespace {

class AccessLister {
public:
  AccessLister(CheckContext &Context, ArrayRef<ProvedFailure> Failures)
      : Context(Context), Code(Context.Code) {
    for (const ProvedFailure &Next : Failures)
      Failing.insert(Next.Where);
    if (!Context.Bound.all().empty())
      findOwnersOfModels();
  }

  std::vector<InventoryAccess> list();

private:
  /// The class that \p F is in, or else \p F itself.
  Symbol ownerOf(const Function &F) const {
    return F.Header.Class.empty() ? F.Header.Name
                                  : Code.type(F.Header.Class).Name;
  }
  void findOwnersOfModels();
  /// Whether the code at \p At has a model, or gets from such code what was
  /// lost for the reason \p Why. Only then does a model bear on its status.
  bool hasModel(Site At, const Cause *Why) const {
    return Owners.contains(ownerOf(*At.F)) ||
           (Why && InOwners.count(Why->Where));
  }
  Location failureOf(const NamedAccess &Found) const;
  void explain(const NamedAccess &Found, InventoryAccess &Entry) const;
  void advise(const NamedAccess &Found, InventoryAccess &Entry);
  const UnreadModel *unreadFor(const ScriptAccess &Script) const {
    Site At = Script.Named.At;
    return Context.Bound.unreadFor({Script.Of.Place, At.F->Header.Name},
                                   At.F->Header.Where.File);
  }
  InventoryAccess describe(const NamedAccess &Found);
  InventoryAccess describe(const StrayUse &Stray) const;

  CheckContext &Context;
  const Program &Code;
  std::set<Location> Failing, InOwners;
  DenseSet<Symbol> Owners;
};

} // namespace

void AccessLister::findOwnersOfModels() {
  for (const ScriptAccess &Script : Context.Scripted.all())
    if (Script.Made->model())
      Owners.insert(ownerOf(*Script.Named.At.F));
  for (const Class *Own : Code.classes())
    for (const Field &Member : Own->Fields)
      if (std::optional<Runtime> Kind = runtimeIn(Code, Code.type(Member.Type));
          Kind &&
          !Context.Bound
               .boundTo(Symbol(text("{0}::{1}", Own->Name, Member.Name)), *Kind)
               .empty())
        Owners.insert(Own->Name);
  for (const Function *F : Code.functions()) {
    if (!Context.Bound.boundTo(F->Header.Name, Runtime::Script).empty() ||
        !Context.Bound.boundToSource(F->Header.Where.File, Runtime::Script)
             .empty())
      Owners.insert(ownerOf(*F));
  }
  for (const Function *F : Code.functions())
    if (Owners.contains(ownerOf(*F)))
      for (const Node &Next : F->Nodes)
        if (Next.as<node::Call>() && Next.Where.isValid())
          InOwners.insert(Next.Where);
}

Location AccessLister::failureOf(const NamedAccess &Found) const {
  Site Use;
  if (const ScriptAccess *Script = Context.scriptOf(Found))
    Use = Script->Outcome.FailsAt;
  else if (Found.Is == NamedAccess::Registry)
    Use = Context.ModuleLookups.find(Found.At.At)->second.Cast;
  for (Site Part : {Found.At, Use})
    if (Part.At && Failing.count(Part.where()))
      return Part.where();
  return {};
}

void AccessLister::explain(const NamedAccess &Found,
                           InventoryAccess &Entry) const {
  const ScriptAccess *Script = Context.scriptOf(Found);
  if (!Found.Judged.Faults.empty()) {
    Entry.Reason =
        Entry.FailsAt.isValid() ? "it is proved to fail" : "it may fail";
  } else if (!Script || Entry.IsBound) {
    explainDoubt(*Found.Judged.Doubt,
                 Script        ? nameOf(Script->Outcome.Doubted)
                 : !Found.Name ? "its name"
                               : "",
                 Entry);
  } else if (const UnreadModel *Model = unreadFor(*Script);
             Model && Found.Name) {
    Entry.Reason = text("its model, {0}, could not be used", Model->File);
  } else if (Found.Name) {
    Entry.Reason = Context.Bound.Unread.empty()
                       ? "no model is bound to this module"
                       : "no model that could be read is bound to this module";
  }
}

void AccessLister::advise(const NamedAccess &Found, InventoryAccess &Entry) {
  if (!Found.Name || Entry.IsReported)
    return;
  append_range(Entry.Suggested, Context.suggestionsFor(Found));
  if (const ScriptAccess *Script = Context.scriptOf(Found)) {
    if (!Entry.IsBound && !unreadFor(*Script))
      Entry.ToBind = Script->Of.Place;
    Entry.ToMigrate = Script->ToMigrate;
  } else if (Found.Is == NamedAccess::Registry && Found.HasTypedForm) {
    describeRegistryAccess(Context, Found, Entry);
  }
}

InventoryAccess AccessLister::describe(const NamedAccess &Found) {
  const ScriptAccess *Script = Context.scriptOf(Found);
  const Cause *Doubt = Found.Judged.Doubt;
  InventoryAccess Entry{Found.At.where(), AccessStatus::Unverified,
                        Code.type(Found.Class).Name,
                        Found.Name ? Found.Name->str() : ""};
  Entry.IsBound =
      Script && !Context.Bound.all().empty() && !Script->Outcome.IsUnbound;
  Entry.Scope = Found.At.F->Header.Name;
  Entry.IsReported = Context.isReported(Found.Judged);
  Entry.FailsAt = failureOf(Found);
  bool HasModel = Entry.IsBound && hasModel(Found.At, Doubt);
  Entry.IsCounted = !Found.IsProbe || HasModel;
  bool IsSound = Found.Judged.Faults.empty();
  if (Script && Script->IsGenerated && IsSound &&
      !(Doubt && Doubt->Is == Cause::Failed))
    Entry.Status = AccessStatus::Typed;
  else if (Found.Judged.isVerified() && (!Script || Entry.IsBound))
    Entry.Status = AccessStatus::Verified;
  else if (!Found.Name)
    Entry.Status = AccessStatus::Computed;
  if (Entry.Status >= AccessStatus::Unverified)
    explain(Found, Entry);
  if (Entry.Status == AccessStatus::Unverified && Script && Script->Boundary &&
      IsSound && (!HasModel || Doubt == unbound())) {
    Entry.Status = AccessStatus::Typed;
    if (!Entry.IsBound)
      Entry.Reason.clear();
  }
  advise(Found, Entry);
  return Entry;
}

InventoryAccess AccessLister::describe(const StrayUse &Stray) const {
  const FunctionHeader &Within = Stray.At.F->Header;
  InventoryAccess Entry{Stray.At.where(), AccessStatus::Unverified,
                        Code.type(Within.Class).Name};
  explainDoubt(*Stray.Why, "what it converts or calls", Entry);
  Entry.IsBound = true;
  Entry.IsCounted = hasModel(Stray.At, Stray.Why);
  Entry.Scope = Within.Name;
  return Entry;
}

/// A probe cannot fail, but a call of the method that it finds can.
static bool hidesUnprovedCall(CheckContext &Context,
                              const ScriptAccess &Probe) {
  return !Context.Bound.all().empty() && !Probe.Outcome.IsUnbound &&
         !Probe.Made->Dependents.empty() && !Probe.Named.Judged.isVerified();
}

std::vector<InventoryAccess> AccessLister::list() {
  std::vector<InventoryAccess> All = listTypedUses(Context);
  for (InventoryAccess &Entry : All)
    if (Failing.count(Entry.Where))
      Entry.FailsAt = Entry.Where;
  for (const NamedAccess &Found : Context.NamedAccesses)
    if (const ScriptAccess *Script = Context.scriptOf(Found);
        !Found.IsProbe || (Script && hidesUnprovedCall(Context, *Script)))
      All.push_back(describe(Found));
  if (!Context.Bound.all().empty())
    for (const StrayUse &Stray : Context.Scripted.strays())
      All.push_back(describe(Stray));

  // Of a template's instances, the least certain speaks for the place.
  auto Certainty = [](const InventoryAccess &Entry) {
    bool IsProved =
        Entry.Status < AccessStatus::Unverified && Entry.Reason.empty();
    return std::tuple(!Entry.FailsAt.isValid(), IsProved, !Entry.IsBound,
                      -int(Entry.Status));
  };
  stable_sort(All, [&](const InventoryAccess &A, const InventoryAccess &B) {
    return A.Where != B.Where ? A.Where < B.Where : Certainty(A) < Certainty(B);
  });
  All.erase(
      llvm::unique(All, [](auto &A, auto &B) { return A.Where == B.Where; }),
      All.end());
  return All;
}

std::vector<InventoryAccess> listAccesses(CheckContext &Context,
                                          ArrayRef<ProvedFailure> Failures) {
  return AccessLister(Context, Failures).list();
}

} // namespace torch_tidy
