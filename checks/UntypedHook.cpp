#include "checks/support/Hooks.h"

using namespace llvm;

namespace torch_tidy {

/// Whether the Reducer that \p Built makes may get a typed hook.
static bool mayGetTypedHook(CheckContext &Context, In<Event> Built) {
  const Project &Code = Context.Code;
  Candidates Reducer =
      Context.Values.evaluateAnywhere(Built->Subject, *Built.F);
  auto MayBeIt = [&](const Function &F, ValueId Id, bool IfUnknown) {
    Candidates Other = Context.Values.evaluateAnywhere(Id, F);
    return shareObject(Reducer, Other) ||
           (IfUnknown &&
            any_of(Other, [](auto &C) { return C.Is == Candidate::Unknown; }));
  };
  for (In<Event> Hook : Code.events(Event::CommHook))
    if (MayBeIt(*Hook.F, Hook->Subject, /*IfUnknown=*/true) &&
        !isPythonCommHook(Context, Hook))
      return true;

  // Code that is out of sight may register one.
  const Function &F = *Built.F;
  for (const Call &Made : F.Calls)
    if (Code.callees(Made).empty() && any_of(Made.Arguments, [&](ValueId Id) {
          return MayBeIt(F, Id, false);
        }))
      return true;
  return !Code.isWhole() && any_of(concat<const Store>(F.Stores, F.Results),
                                   [&](const Store &Kept) {
                                     return MayBeIt(F, Kept.Item, false);
                                   });
}

void checks::untypedHook(CheckContext &Context) {
  auto ReportOnGpu = [&](const Function &F, const Site &At, std::string Message,
                         std::string Cure) {
    if (auto Chain = Context.Gpu.chainTo(F, At)) {
      Finding &Report = Context.report(F, At, std::move(Message));
      Report.Notes = std::move(Chain->Steps);
      Report.note(std::move(Cure));
    }
  };
  for (const HookSite &Hook : findHooks(Context))
    if (!Hook.IsTyped && !Hook.Cure.empty())
      ReportOnGpu(Hook.F, Hook.At,
                  text("'{0}' attaches a hook {1} on a GPU path, so a wrong "
                       "signature fails only once the GPU runs it",
                       Hook.Name, Hook.How),
                  Hook.Cure);

  if (!Context.Options.Gpu.RequireCommHook)
    return;
  for (In<Event> Built : Context.Code.events(Event::ReducerBuilt))
    if (!mayGetTypedHook(Context, Built))
      ReportOnGpu(*Built.F, Built->At,
                  "this Reducer is built on a GPU path and gets no typed comm "
                  "hook, which gpu.require-comm-hook demands",
                  "call Reducer::register_comm_hook or "
                  "register_builtin_comm_hook on it");
}

} // namespace torch_tidy
