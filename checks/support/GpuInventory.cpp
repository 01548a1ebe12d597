#include "checks/support/GpuInventory.h"
#include "lib/domains/gpu/Hooks.h"
#include "lib/domains/gpu/Reducers.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

std::vector<InventoryGpuPath> listGpuPaths(CheckContext &Context) {
  // The runs of one function, and the instances of a template, are one path.
  std::map<Location, InventoryGpuPath> ByFunction;
  for (const auto &[Run, Evidence] : Context.Gpu.sources())
    ByFunction.try_emplace(Run->F->Header.Where,
                           InventoryGpuPath{Run->F->Header.Name, Evidence});
  std::set<std::pair<Location, Location>> Listed;
  for (const auto &Hook : Context.Seen.facts<HookAttached>())
    for (const auto &[Source, Why] : Context.Gpu.sourcesOf(Hook))
      if (const FunctionHeader &Header = Source->F->Header;
          Listed.insert({Header.Where, Hook.where()}).second)
        ByFunction.try_emplace(Header.Where, InventoryGpuPath{Header.Name, Why})
            .first->second.Hooks.push_back({Hook.where(), Hook->Name.str(),
                                            Hook->How == HookAttached::Typed,
                                            Hook->Instead != TypedForm::None});

  std::vector<InventoryGpuPath> All;
  for (InventoryGpuPath &Path : make_second_range(ByFunction)) {
    llvm::sort(Path.Hooks, [](auto &A, auto &B) { return A.Where < B.Where; });
    All.push_back(std::move(Path));
  }
  stable_sort(All, [](auto &A, auto &B) {
    return A.Evidence.Where < B.Evidence.Where;
  });
  return All;
}

namespace {
/// The places of the faults in hooks that are not about their gradients.
struct OtherFaults {
  DenseMap<const Function *, Location> Always, OnGpu;
};
} // namespace

static OtherFaults otherFaults(CheckContext &Context) {
  OtherFaults All;
  for (const BrokenContract &Broken : brokenContracts(Context.Proofs))
    if (!Broken.Proof->Why->Related.isValid())
      All.Always.try_emplace(Broken.At.F, Broken.At.where());
  for (const PendingFuture &Future : pendingFutures(Context.Seen))
    All.Always.try_emplace(Future.Returned.F, Future.Built.where());
  for (StepIn Built : futuresWithoutDevices(Context.Seen))
    if (Context.Gpu.chainTo(Built))
      All.OnGpu.try_emplace(&Built.function(), Built.where());
  return All;
}

static bool isOnGpuPath(CheckContext &Context, const Function &F) {
  return any_of(Context.Seen.activationsOf(F), [&](const Activation *Run) {
    return any_of(Run->Steps, [&](const Step &Taken) {
      return Context.Gpu.chainTo({Run, &Taken}).has_value();
    });
  });
}

static InventoryCommHook entryFor(CheckContext &Context,
                                  const HookContract &Hook,
                                  const OtherFaults &Others) {
  InventoryCommHook Entry{Hook.Where, Hook.Hook->Name};
  Location Fault = Hook.Faults.empty() ? Location() : Hook.Faults[0].At.where();
  for (const Function *F : Hook.Parts) {
    if (!Fault.isValid())
      Fault = Others.Always.lookup(F);
    // A helper may be shared with a hook that is on no GPU path.
    if (!Fault.isValid() && Others.OnGpu.contains(F) &&
        isOnGpuPath(Context, *Hook.RunHook))
      Fault = Others.OnGpu.lookup(F);
  }
  if (Fault.isValid()) {
    Entry.Is = InventoryCommHook::Broken;
    Entry.Reason = {Fault, text("{0} finds a fault here.", CommHookCheck)};
  } else if (Hook.Doubt) {
    Entry.Reason = {Hook.Doubt->Where, text("What its Future holds is not "
                                            "known, as {0}.",
                                            Hook.Doubt->Why)};
  } else {
    Entry.Is = InventoryCommHook::Proved;
    Entry.Reason.Message = "Its Future holds the mean of the gradients.";
  }
  return Entry;
}

std::vector<InventoryCommHook> listCommHooks(CheckContext &Context) {
  std::map<std::pair<Location, StringRef>, InventoryCommHook> ByPlace;
  // The instances of a template are as good as the worst of them.
  auto Add = [&](const InventoryCommHook &Entry) {
    auto [Known, IsNew] =
        ByPlace.try_emplace({Entry.Where, Entry.Name.text()}, Entry);
    if (Known->second.Is == InventoryCommHook::Proved ||
        Entry.Is == InventoryCommHook::Broken)
      Known->second = Entry;
  };
  OtherFaults Others = otherFaults(Context);
  DenseSet<Symbol> Judged;
  for (const HookContract &Hook : Context.commHooks()) {
    Judged.insert(Hook.Hook->Id);
    Add(entryFor(Context, Hook, Others));
  }
  for (const auto &Hook : Context.Seen.facts<HookAttached>()) {
    InventoryCommHook Entry{Hook.where(), Hook->Name};
    if (Hook->Name.text().ends_with("register_builtin_comm_hook")) {
      Entry.Is = InventoryCommHook::Proved;
      Entry.Reason.Message = "It is one of libtorch's own.";
    } else if (Hook->Instead == TypedForm::CommHook ||
               Hook->How == HookAttached::ThroughPython) {
      Entry.Reason.Message = "It is a Python callable, which is not followed.";
    } else if (Hook->Name.text() == "register_comm_hook" &&
               none_of(Hook->Classes,
                       [&](Symbol Id) { return Judged.contains(Id); })) {
      Entry.Reason.Message = "Its runHook is not in sight.";
    } else {
      continue;
    }
    Add(Entry);
  }
  std::vector<InventoryCommHook> All;
  append_range(All, make_second_range(ByPlace));
  return All;
}

} // namespace torch_tidy
