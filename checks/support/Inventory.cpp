/// \file
/// Lists all that was seen, for the closing count and the audit.

#include "checks/support/GpuInventory.h"
#include "checks/support/RegistryAdvice.h"
#include "lib/domains/model/ModelMembers.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace torch_tidy {

using Nodes = DenseSet<const Node *>;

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

static void explain(const NamedAccess &Found, const ScriptAccess *Script,
                    const Nodes &Errors, InventoryAccess &Entry) {
  if (!Found.Judged.Faults.empty()) {
    // Only for a script access is it known which of its uses is at fault.
    bool IsProved = !Script || Errors.contains(Script->Outcome.FailsAt.At);
    Entry.Reason = IsProved ? "it is proved to fail" : "it may fail";
  } else if (Script && !Entry.IsBound) {
    if (Found.Name)
      Entry.Reason = "no model is bound to this module";
  } else {
    explainDoubt(*Found.Judged.Doubt,
                 Script        ? nameOf(Script->Outcome.Doubted)
                 : !Found.Name ? "its name"
                               : "",
                 Entry);
  }
}

static InventoryAccess describe(CheckContext &Context, const NamedAccess &Found,
                                const ScriptAccess *Script,
                                const Nodes &Errors) {
  bool HasModels = !Context.Bound.all().empty();
  bool IsBoundary = Script && Script->Boundary;
  InventoryAccess Entry{Found.At.where(), AccessStatus::Unverified,
                        Context.Code.type(Found.Class).Name,
                        Found.Name ? Found.Name->str() : ""};
  Entry.IsBound = Script && HasModels && !Script->Outcome.IsUnbound;
  Entry.Scope = Found.At.F->Header.Name;
  Entry.IsReported = Context.isReported(Found.Judged);
  const Cause *Doubt = Found.Judged.Doubt;
  if (Script && Script->IsGenerated && Found.Judged.Faults.empty() &&
      !(Doubt && Doubt->Is == Cause::Failed))
    Entry.Status = AccessStatus::Typed;
  else if (Found.Judged.isVerified() && (!Script || HasModels))
    Entry.Status = AccessStatus::Verified;
  else if (!Found.Name)
    Entry.Status = AccessStatus::Computed;
  else if (IsBoundary && !HasModels)
    Entry.Status = AccessStatus::Typed;
  if (Entry.Status >= AccessStatus::Unverified)
    explain(Found, Script, Errors, Entry);

  if (!Found.Name || !Found.HasTypedForm || IsBoundary || Found.IsProbe ||
      Entry.Name == "forward" || Entry.IsReported)
    return Entry;
  Entry.Declaration = Found.Declaration;
  if (Found.Is == NamedAccess::Registry)
    describeRegistryAccess(Context, Found, Entry);
  return Entry;
}

static InventoryAccess describe(CheckContext &Context, const StrayUse &Stray) {
  const FunctionHeader &Within = Stray.At.F->Header;
  InventoryAccess Entry{Stray.At.where(), AccessStatus::Unverified,
                        Context.Code.type(Within.Class).Name};
  explainDoubt(*Stray.Why, "what it converts or calls", Entry);
  Entry.IsBound = true;
  Entry.Scope = Within.Name;
  return Entry;
}

/// A probe cannot fail, but a call of the method that it finds can.
static bool hidesUnprovedCall(CheckContext &Context,
                              const ScriptAccess &Probe) {
  return !Context.Bound.all().empty() && !Probe.Outcome.IsUnbound &&
         !Probe.Made->Dependents.empty() && !Probe.Named.Judged.isVerified();
}

static std::vector<InventoryAccess> listAccesses(CheckContext &Context) {
  Nodes Errors;
  for (const Conviction &Next : Context.allConvictions())
    if (Next.Level == Severity::Error)
      Errors.insert(Next.At.At);

  std::vector<InventoryAccess> All = listTypedUses(Context);
  for (const NamedAccess &Found : Context.NamedAccesses) {
    const ScriptAccess *Script = Found.Is == NamedAccess::Script
                                     ? Context.Scripted.find(Found.At)
                                     : nullptr;
    if (!Found.IsProbe || (Script && hidesUnprovedCall(Context, *Script)))
      All.push_back(describe(Context, Found, Script, Errors));
  }
  if (!Context.Bound.all().empty())
    for (const StrayUse &Stray : Context.Scripted.strays())
      All.push_back(describe(Context, Stray));

  // Of a template's instances, the least certain speaks for the place.
  auto Certainty = [](const InventoryAccess &Entry) {
    bool IsProved = Entry.Status < AccessStatus::Unverified;
    return std::tuple(IsProved, !Entry.IsBound, -int(Entry.Status));
  };
  stable_sort(All, [&](const InventoryAccess &A, const InventoryAccess &B) {
    return A.Where != B.Where ? A.Where < B.Where : Certainty(A) < Certainty(B);
  });
  All.erase(
      llvm::unique(All, [](auto &A, auto &B) { return A.Where == B.Where; }),
      All.end());
  return All;
}

Inventory takeInventory(CheckContext &Context) {
  return {listAccesses(Context), listModelMembers(Context.Bound, Context.Seen),
          listGpuPaths(Context), listCommHooks(Context),
          listMemberUses(Context.Code, Context.Seen)};
}

} // namespace torch_tidy
