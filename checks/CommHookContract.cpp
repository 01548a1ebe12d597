#include "checks/support/Hooks.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Something that a function does to a Reducer, itself or through a helper.
struct ReducerUse {
  Event::Kind Is;
  std::optional<Value> Reducer; ///< Absent for a loss's backward().
  ValueId Id;                   ///< Of Reducer, if the function has it.
  const Site *At;
};

} // namespace

/// Whether equal terms of this kind are sure to be one object.
static bool isOneObject(const Value &Term) {
  return Term.Is == Op::Parameter || Term.Is == Op::Object ||
         Term.Is == Op::Returned ||
         (Term.Is == Op::Stored && !(Term.Number & OfOtherObject));
}

static std::vector<ReducerUse> usesIn(const Project &Code, const Function &F,
                                      unsigned Depth) {
  std::vector<ReducerUse> Uses;
  for (const Event &Moment : F.Events) {
    if ((Moment.Is != Event::CommHook && Moment.Is != Event::Backward) ||
        (Moment.At.Caught & TorchError))
      continue;
    if (Moment.Text.text() == "backward")
      Uses.push_back({Moment.Is, std::nullopt, UnknownValue, &Moment.At});
    else if (isOneObject(F[Moment.Subject]))
      Uses.push_back(
          {Moment.Is, F[Moment.Subject], Moment.Subject, &Moment.At});
  }
  for (const Call &Made : F.Calls) {
    auto Callees = Code.callees(Made);
    if (Depth == 0 || Made.Is == Call::Mention || Callees.size() != 1 ||
        (Made.At.Caught & TorchError))
      continue;
    for (ReducerUse Inner : usesIn(Code, *Callees[0], Depth - 1)) {
      if (!implies(Callees[0]->Values, TrueValue, Inner.At->Guard))
        continue;
      Inner.At = &Made.At;
      Op Is = Inner.Reducer ? Inner.Reducer->Is : Op::Unknown;
      if (Is == Op::Parameter &&
          size_t(Inner.Reducer->Number) < Made.Arguments.size()) {
        Inner.Id = Made.Arguments[Inner.Reducer->Number];
        Inner.Reducer = F[Inner.Id];
      } else if (Is != Op::Unknown &&
                 (Is != Op::Stored || F[Made.Object].Is != Op::Self)) {
        continue;
      }
      if (!Inner.Reducer || isOneObject(*Inner.Reducer))
        Uses.push_back(Inner);
    }
  }
  return Uses;
}

/// Whether the Reducer of \p Second already exists at \p First, and is the
/// same.
static bool isSameSince(const Project &Code, const Function &F,
                        const ReducerUse &First, const ReducerUse &Second) {
  const Value &Reducer = *Second.Reducer;
  if (Reducer.Is == Op::Stored) {
    // It may be rebuilt on the way: here, in a helper, or out of sight.
    if (any_of(F.Calls, [&](const Call &Made) {
          return F[Made.Object].Is == Op::Self && Code.callees(Made).empty() &&
                 F.precedes(*First.At, Made.At) &&
                 F.precedes(Made.At, *Second.At);
        }))
      return false;
    for (const Function *Helper : Code.withHelpers(F))
      for (In<Store> Write : Code.stores(Reducer.Text))
        if (Write.F == Helper)
          return false;
    return !First.Reducer || First.Reducer->Text == Reducer.Text;
  }
  if (First.Reducer &&
      (First.Reducer->Is == Op::Stored || First.Id != Second.Id))
    return false;
  if (Reducer.Is == Op::Returned)
    return F.precedes(F.Calls[Reducer.Number].At, *First.At) &&
           !F.Calls[Reducer.Number].At.InLoop;
  return Reducer.Is == Op::Parameter ||
         any_of(F.events(Event::ReducerBuilt), [&](const Event &Built) {
           return Built.Subject == Second.Id &&
                  F.precedes(Built.At, *First.At) &&
                  (!Built.At.InLoop || &First != &Second);
         });
}

/// Whether two branches that are not nested may both be taken.
static bool mayBothRun(const Function &F, const Site &First,
                       const Site &Second) {
  ValueId Last = splitGuard(F.Values, Second.Guard).second;
  while (F[Last].Is == Op::Not)
    Last = F[Last].A;
  // A variable that a branch set may record the first registration.
  return F[Last].Is != Op::Either && F[Last].Is != Op::Stored &&
         !testOneThing(F.Values, First.Guard, Second.Guard);
}

static void checkRegistrations(CheckContext &Context, const Function &F) {
  std::vector<ReducerUse> Uses = usesIn(Context.Code, F, /*Depth=*/2);
  auto Warn = [&](const Site &At, std::string Message) -> Finding & {
    Finding &Report = Context.report(F, At, std::move(Message));
    Report.Level = Severity::Warning;
    return Report;
  };
  constexpr StringLiteral OneHook =
      "register one hook, which does all of the work";
  for (const ReducerUse &Hook : Uses) {
    if (Hook.Is != Event::CommHook)
      continue;
    const Site &At = *Hook.At;
    if (F.runsEveryTurn(At) && isSameSince(Context.Code, F, Hook, Hook))
      Warn(At, "a Reducer takes a comm hook only once, so the second turn of "
               "this loop throws")
          .note("register it before the loop");
    for (const ReducerUse &Earlier : Uses) {
      if (Earlier.At == Hook.At || !F.precedes(*Earlier.At, At) ||
          !isSameSince(Context.Code, F, Earlier, Hook))
        continue;
      if (Earlier.Is == Event::Backward) {
        Warn(At,
             "this comm hook is registered after backward has begun, so the "
             "steps before it are reduced without it")
            .note(Earlier.At->Where, "backward begins here")
            .note("register it straight after building the Reducer");
      } else if (implies(F.Values, At.Guard, Earlier.At->Guard) ||
                 implies(F.Values, Earlier.At->Guard, At.Guard)) {
        Context
            .report(F, At,
                    "a Reducer takes a comm hook only once, so this throws")
            .note(Earlier.At->Where, "it is given one here")
            .note(OneHook.str());
      } else if (mayBothRun(F, *Earlier.At, At)) {
        Warn(At,
             "a Reducer takes a comm hook only once, so this throws if both "
             "conditions hold")
            .note(Earlier.At->Where, "it may be given one here")
            .note(OneHook.str());
      }
    }
  }
}

void checks::commHookContract(CheckContext &Context) {
  bool HasHooks = !Context.Code.events(Event::CommHook).empty();
  for (const Function *F : Context.Code.functions()) {
    if (HasHooks)
      checkRegistrations(Context, *F);
    if (any_of(F->Header.Overrides, [](Symbol Base) {
          return Base.text().starts_with("c10d::CommHookInterface") &&
                 Base.text().contains("::runHook(");
        }))
      checkHookResult(Context, *F);
  }
}

} // namespace torch_tidy
