/// \file
/// The part of torch-comm-hook-contract about what runHook hands back.

#include "checks/support/Hooks.h"

using namespace llvm;

namespace torch_tidy {
namespace {

class HookResult {
public:
  HookResult(CheckContext &Context, const Function &RunHook);

  void checkReturn(const Store &Return);
  void checkAveraging();

private:
  std::vector<In<Event>> eventsOn(const Candidate &Future, Event::Kind Is);
  bool escapes(const Candidate &Future);
  bool isNullOnAPath(ValueId Id);
  void checkCompletion(const Store &Return, const Candidate &Future,
                       In<Event> Built);
  bool checkValue(In<Event> Done);
  Finding &warn(In<Event> Moment, std::string Message) {
    Finding &Report = Context.report(*Moment.F, Moment->At, std::move(Message));
    Report.Level = Severity::Warning;
    return Report;
  }

  CheckContext &Context;
  const Project &Code;
  const Function &RunHook;
  SmallVector<const Function *>
      Parts; ///< runHook, parseHookResult and helpers.
  bool ParsesOwnResult = false;
};

HookResult::HookResult(CheckContext &Context, const Function &RunHook)
    : Context(Context), Code(Context.Code), RunHook(RunHook),
      Parts(Code.withHelpers(RunHook)) {
  SmallVector<Symbol> Classes = Code.withBases(RunHook.Header.Class);
  append_range(Classes, Code.withDerived(RunHook.Header.Class));
  for (Symbol Id : Classes)
    if (const Class *Own = Code.findClass(Id))
      for (Symbol Method : Own->Mutators)
        if (Method.text().contains("::parseHookResult(")) {
          ParsesOwnResult = true;
          for (const Function *Parser : Code.definitions(Method))
            append_range(Parts, Code.withHelpers(*Parser));
        }
}

std::vector<In<Event>> HookResult::eventsOn(const Candidate &Future,
                                            Event::Kind Is) {
  std::vector<In<Event>> Found;
  for (In<Event> Moment : Code.events(Is))
    if (shareObject(Future, Context.Values.evaluateAnywhere(Moment->Subject,
                                                            *Moment.F)))
      Found.push_back(Moment);
  return Found;
}

/// Whether other code gets hold of \p Future, and so may complete it.
bool HookResult::escapes(const Candidate &Future) {
  return !eventsOn(Future, Event::Escape).empty() ||
         any_of(Parts, [&](const Function *F) {
           auto Holds = [&](ValueId Id) {
             return shareObject(Future,
                                Context.Values.evaluateAnywhere(Id, *F));
           };
           return any_of(F->Stores,
                         [&](const Store &Kept) { return Holds(Kept.Item); }) ||
                  any_of(F->Calls, [&](const Call &Made) {
                    return any_of(Made.Arguments, Holds);
                  });
         });
}

void HookResult::checkCompletion(const Store &Return, const Candidate &Future,
                                 In<Event> Built) {
  std::vector<In<Event>> Completions = eventsOn(Future, Event::FutureDone);
  if (escapes(Future) ||
      (!Completions.empty() &&
       (Built.F != &RunHook || any_of(Completions, [&](In<Event> Done) {
          return Done.F != &RunHook;
        }))))
    return;
  // Look for a way from its construction to the return that passes none.
  std::vector<bool> Blocked(RunHook.Successors.size());
  for (In<Event> Done : Completions)
    Blocked[Done->At.Block] = true;
  bool IsMissed = Completions.empty();
  for (SmallVector<unsigned> Pending{Built->At.Block};
       !IsMissed && !Pending.empty();) {
    unsigned Block = Pending.pop_back_val();
    if (Blocked[Block])
      continue;
    Blocked[Block] = true;
    IsMissed = Block == Return.At.Block;
    append_range(Pending, RunHook.Successors[Block]);
  }
  if (IsMissed)
    warn(Built, text("this Future is {0}, so backward waits for it without end",
                     Completions.empty() ? "never completed"
                                         : "not completed on every path"))
        .note(Return.At.Where, "runHook returns it here")
        .note("call markCompleted with the reduced tensor, or return the "
              "collective's getFuture()");
}

/// Reports a value that is no tensor; false if it does.
bool HookResult::checkValue(In<Event> Done) {
  Candidates Given;
  for (const Candidate &Held :
       Context.Values.evaluateAnywhere(Done->Argument, *Done.F)) {
    if (Held.Is != Candidate::Callable)
      merge(Given, Held);
    else
      for (const Function *Callback : Code.definitions(Held.Text))
        merge(Given,
              Context.Values.evaluateAnywhere(Callback->Result, *Callback));
  }
  auto IsNoTensor = [](const Candidate &Held) {
    if (Held.Is != Candidate::Script)
      return is_contained(
          {Candidate::Bool, Candidate::Integer, Candidate::String}, Held.Is);
    return none_of(alternatives(*Held.Holds), [](const Type &One) {
      const Type &Inner = One.Is == Type::List ? One.Arguments[0] : One;
      return is_contained({Type::Tensor, Type::Unknown, Type::Any}, Inner.Is);
    });
  };
  if (ParsesOwnResult || Given.empty() || !all_of(Given, IsNoTensor))
    return true;
  Context
      .report(
          *Done.F, Done->At,
          "a comm hook's Future must hold a Tensor or a list of them, so the "
          "Reducer fails an assertion on this value")
      .note("complete it with the reduced tensor, or override parseHookResult");
  return false;
}

/// Whether a branch leaves \p Id null, and nothing tests it afterwards.
bool HookResult::isNullOnAPath(ValueId Id) {
  const Value &Term = RunHook[Id];
  if (Term.Is == Op::When)
    return RunHook[Term.B].Is == Op::Empty &&
           Context.Values.truth(Term.A, Code.alone(RunHook)).Holds !=
               Chance::Never;
  auto Tests = [&](const Value &Condition) {
    return Condition.Is >= Op::Not && Condition.Is <= Op::Asserted &&
           (Condition.A == Id || Condition.B == Id);
  };
  return Term.Is == Op::Either && none_of(RunHook.Values, Tests) &&
         (isNullOnAPath(Term.A) || isNullOnAPath(Term.B));
}

void HookResult::checkReturn(const Store &Return) {
  Candidates Futures =
      Context.Values.evaluate(Return.Item, Code.alone(RunHook));
  bool IsNull = !Futures.empty() && all_of(Futures, [](auto &F) {
    return F.Is == Candidate::Empty;
  });
  if (IsNull || isNullOnAPath(Return.Item)) {
    Finding &Report = Context.report(RunHook, Return.At,
                                     text("runHook returns a null Future{0}, "
                                          "so the Reducer fails an assertion",
                                          IsNull ? "" : " on some path"));
    if (!IsNull)
      Report.Level = Severity::Warning;
    Report.note("return a Future that holds the reduced tensor");
  }

  for (const Candidate &Future : Futures) {
    bool HoldsGpuTensor = false;
    for (In<Event> Done : eventsOn(Future, Event::FutureDone)) {
      const Value &Held = (*Done.F)[(*Done.F)[Done->Argument].A];
      HoldsGpuTensor |= checkValue(Done) &&
                        Done->Text.text() == "markCompleted" &&
                        !(Held.Is == Op::Reshaped && Held.Number);
    }
    for (In<Event> Built : eventsOn(Future, Event::FutureBuilt)) {
      checkCompletion(Return, Future, Built);
      auto Chain = Context.Gpu.chainTo(*Built.F, Built->At);
      if (!Chain || !HoldsGpuTensor || Built->Argument != FalseValue)
        continue;
      Finding &Report =
          warn(Built, "this Future is built without its devices on a GPU "
                      "path, so its tensors are read before their stream "
                      "has written them");
      Report.Notes = std::move(Chain->Steps);
      Report.note(
          "pass the tensor's device if it is_cuda(), as a CPU device is "
          "rejected; or derive the Future with then(), which keeps them");
    }
  }
}

void HookResult::checkAveraging() {
  // Code that runs a hook itself may divide first, as the Reducer does for the
  // one that it uses when none is registered.
  if (Code.className(RunHook.Header.Class) == "c10d::_AllReduceBySumCommHook" ||
      any_of(Code.callers(RunHook), [](In<Call> Made) {
        return !Made.F->events(Event::Scaling).empty();
      }))
    return;
  bool MayDivide = any_of(Parts, [&](const Function *F) {
    return !F->events(Event::Scaling).empty() ||
           any_of(F->Calls,
                  [&](const Call &Made) { return Code.callees(Made).empty(); });
  });
  if (MayDivide)
    return;
  for (const Function *F : Parts)
    for (const Event &Reduce : F->events(Event::Allreduce))
      if (Reduce.Subject == TrueValue)
        warn({F, &Reduce},
             "this allreduce sums, and nothing in the hook divides by "
             "the world size, so gradients are silently too large")
            .note("divide by the group's getSize(), or reduce with "
                  "ReduceOp::AVG");
}

} // namespace

void checkHookResult(CheckContext &Context, const Function &RunHook) {
  HookResult Result(Context, RunHook);
  for (const Store &Return : RunHook.Results)
    Result.checkReturn(Return);
  Result.checkAveraging();
}

} // namespace torch_tidy
