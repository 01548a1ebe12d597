#include "lib/domains/model/ScriptVerdicts.h"
#include "lib/link/Shape.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace torch_tidy {

static bool isLostFor(const Value &Shape, const Cause *Why) {
  bool IsLost = false;
  forEachInside(Shape, [&](const Datum &Item) {
    IsLost |= (Item.is<Vague>() && Item.as<Vague>()->Why == Why) ||
              (Item.is<Unproved>() && Item.as<Unproved>()->Why == Why);
  });
  return IsLost;
}

static ScriptVerdict::Part partDoubted(const ScriptSite &Own,
                                       const Cause *Why) {
  for (const ScriptUse *Use : Own.Uses) {
    if (Use->Doubt != Why)
      continue;
    if (isLostFor(Use->Key, Why))
      return Own.takesName() ? ScriptVerdict::Name : ScriptVerdict::Index;
    if (isLostFor(Use->Arguments, Why))
      return ScriptVerdict::Argument;
    if (!Use->Place && !Use->IsUnbound && Own.takesName())
      return ScriptVerdict::Subject;
  }
  return ScriptVerdict::Other;
}

static ScriptVerdict ownVerdict(const ScriptSite &Own, const Judge &Proofs,
                                bool IsAbandoned) {
  ScriptVerdict Result{Proofs.verdictOn(Own.At)};
  Verdict &Judged = Result.Judged;
  Result.IsUnbound = all_of(Own.Uses, [](auto *Use) { return Use->IsUnbound; });
  if (!Judged.Faults.empty())
    Result.FailsAt = Own.At;
  if (Judged.Doubt)
    Result.Doubted = partDoubted(Own, Judged.Doubt);
  else if (Result.IsUnbound && Own.takesName())
    Judged.Doubt = Cause::input();
  else if (IsAbandoned)
    Judged.Doubt =
        Cause::of(Cause::Lost, Own.At.F->Header.Where,
                  "its function is too large to follow for some caller");
  return Result;
}

/// Adds what is wrong with \p From to \p To. Returns whether that is news.
static bool inherit(ScriptVerdict &To, const ScriptVerdict &From) {
  bool IsNews = false;
  const Cause *Own = To.Judged.Doubt, *Other = From.Judged.Doubt;
  if (Other && (!Own || (Own->Is == Cause::Failed &&
                         Other->Is != Cause::Failed && !To.FailsAt.At))) {
    To.Judged.Doubt = Other;
    To.Doubted = From.Doubted;
    IsNews = true;
  }
  for (Symbol Check : From.Judged.Faults)
    if (!is_contained(To.Judged.Faults, Check)) {
      To.Judged.Faults.push_back(Check);
      IsNews = true;
    }
  if (!To.FailsAt.At)
    To.FailsAt = From.FailsAt;
  return IsNews;
}

DenseMap<const ScriptSite *, ScriptVerdict>
joinVerdicts(const ScriptSites &Sites, const Trace &Seen, const Judge &Proofs) {
  DenseSet<const Function *> Abandoned;
  for (const Activation *Run : Seen.activations())
    if (Run->IsAbandoned)
      Abandoned.insert(Run->F);

  DenseMap<const ScriptSite *, ScriptVerdict> Result;
  std::deque<const ScriptSite *> Pending;
  for (const ScriptSite &Own : Sites.all()) {
    Result[&Own] = ownVerdict(Own, Proofs, Abandoned.contains(Own.At.F));
    Pending.push_back(&Own);
  }
  // A verdict can get worse only a few times, so this is linear.
  for (; !Pending.empty(); Pending.pop_front())
    for (const ScriptSite *Origin : Pending.front()->Origins)
      if (inherit(Result[Origin], Result[Pending.front()]))
        Pending.push_back(Origin);
  return Result;
}

} // namespace torch_tidy
