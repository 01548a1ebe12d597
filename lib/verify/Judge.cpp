#include "lib/verify/Judge.h"
#include "lib/support/Text.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

/// The steps that one condition may take to decide.
constexpr int64_t Fuel = 5'000'000;

Judge::Judge(const Linker &Linked) {
  hearChecks(Linked.trace());
  for (const Root &From : Linked.roots())
    hear(From);
  blameCallers();
}

void Judge::hearChecks(const Trace &Seen) {
  for (const auto &Mention : Seen.facts<Mentioned>(Trace::Actual))
    Mentions[Mention->Callee] |= Mention.At->When.isAlways();
  // What other callers could pass counts only where none is seen to.
  for (Trace::Standing Level : {Trace::Actual, Trace::Supposed})
    for (const auto &Check : Seen.facts<Checked>(Level)) {
      const Node *Access = Check.At->At.At;
      if (Seen.standingOf(Check) != Level ||
          (Level == Trace::Supposed && Suited.contains(Access)))
        continue;
      Verdict &Own = Verdicts[Access];
      Own.IsReached = true;
      // A failure before it is reported there, and says less than a loss does.
      if (Check->Doubt && (!Own.Doubt || Own.Doubt->Is == Cause::Failed))
        Own.Doubt = Check->Doubt;
      if (!Check->Doubt && Level == Trace::Actual)
        Suited.insert(Access);
    }
}

void Judge::convict(const Failure &Wrong, Severity Level,
                    std::vector<Note> Reservations) {
  if (Wrong.IsReported && !Wrong.Why->IsAsserted)
    Reservations.push_back(
        {Wrong.At.where(),
         "a handler reports the exception, but does not recover from it"});
  if (!Reservations.empty() || Wrong.Why->IsRisk)
    Level = Severity::Warning;
  Convictions.push_back({Wrong.At, Wrong.Why, Level, Wrong.Calls, Wrong.Blamed,
                         Wrong.SuitsAnother, std::move(Reservations)});
  amend(Wrong.At, nullptr, Wrong.Why->Check);
}

void Judge::amend(Site Access, const Cause *Doubt, Symbol Fault) {
  Verdict &Own = Verdicts[Access.At];
  Own.IsReached = true;
  if (!Own.Doubt)
    Own.Doubt = Doubt;
  if (!Fault.empty() && !is_contained(Own.Faults, Fault))
    Own.Faults.push_back(Fault);
}

std::optional<Note> Judge::reservationAbout(const Root &From) const {
  const FunctionHeader &Header = From.F->Header;
  if (From.Is == Root::Supposed)
    return Note{Header.Where, text("no call of '{0}' that is in sight can run, "
                                   "but other code can call it",
                                   Header.Name)};
  if (From.Is == Root::Mentioned &&
      (!Mentions.lookup(From.F) || Header.Is == FunctionHeader::Lambda))
    return Note{Header.Where, "it is not known whether this is called"};
  return std::nullopt;
}

/// The test in \p Goal that most keeps an input from deciding it.
static std::optional<VariableId> obstacleIn(const Unknowns &Symbols,
                                            Condition Goal, Cause::Kind Granted,
                                            Cause::Kind Worst) {
  std::optional<VariableId> Found;
  for (VariableId Variable : Symbols.beyondInput(Goal, Granted))
    if (Cause::Kind Is = Symbols.causeOf(Variable)->Is;
        Is <= Worst && (!Found || Is > Symbols.causeOf(*Found)->Is))
      Found = Variable;
  return Found;
}

static std::vector<Note> explain(const Unknowns &Symbols,
                                 std::optional<VariableId> Test,
                                 Location Access) {
  if (!Test)
    return {
        {Access, "this is so under a condition that is too long to decide"}};
  const Cause &Why = *Symbols.causeOf(*Test);
  Location Where = Symbols.testOf(*Test).Where;
  std::vector<Note> Notes{
      {Where.isValid() ? Where : Access,
       "this is so only under this condition, which is not proved to hold"}};
  if (Why.Is == Cause::Input)
    Notes.push_back(
        {Notes[0].Where, "the same input is tested in another way too"});
  else
    Notes.push_back({Why.Where.isValid() ? Why.Where : Notes[0].Where,
                     text("what it tests is not known, as {0}", Why.Why)});
  return Notes;
}

void Judge::hear(const Root &From) {
  const Unknowns &Symbols = From.Symbols;
  auto Holds = [](Condition Worlds) {
    return !Worlds.isNever() && ConditionTable::fuel() > 0;
  };
  // A function that is only mentioned under a guard is guarded.
  if (From.Is == Root::Mentioned && !Mentions.contains(From.F))
    return;
  const Failure *Undecided = nullptr;
  for (const Failure &Wrong : From.Failures) {
    SaveAndRestore Limit(ConditionTable::fuel(), Fuel);
    // A branch that callers do take, with a model that it suits, is that
    // model's.
    if ((Wrong.IsSupposed || From.Is == Root::Supposed) &&
        (Suited.contains(Wrong.At.At) || !verdictOn(Wrong.At).Faults.empty()))
      continue;
    if (Wrong.Why->IsAsserted && Holds(Wrong.When.may().inFact())) {
      convict(Wrong, Severity::Error, {});
      continue;
    }
    Location Access = Wrong.At.where();
    std::vector<Note> Reservations;
    if (std::optional<Note> Own = reservationAbout(From))
      Reservations.push_back(*Own);
    if (Wrong.IsSupposed)
      Reservations.push_back(
          {Access, "no caller in sight takes this branch, but others can"});

    Condition When = Wrong.When.inFact();
    Cause::Kind Granted = Wrong.IsOfItem ? Cause::Length : Cause::Input;
    if (Holds(Symbols.attainable(When, Granted))) {
      // The input may be how a user says which of the models they have loaded.
      if (Wrong.SuitsAnother && !Holds(When.must()))
        Reservations.push_back({Access,
                                "it suits another model that is bound here, "
                                "and runs only under a condition"});
      convict(Wrong, Severity::Error, std::move(Reservations));
      continue;
    }

    ConditionTable::fuel() = Fuel;
    auto IsProbe = [&](VariableId Variable) {
      return Variable >= FirstOwnVariable &&
             Symbols.causeOf(Variable)->Is >= Cause::Probe;
    };
    if (Holds(When.forAll(IsProbe)) && !Wrong.SuitsAnother) {
      append_range(Reservations,
                   explain(Symbols,
                           obstacleIn(Symbols, When, Granted, Cause::Lost),
                           Access));
      convict(Wrong, Severity::Warning, std::move(Reservations));
      continue;
    }

    // A test is no guard if its other branch fails too.
    ConditionTable::fuel() = Fuel;
    std::optional<VariableId> Test =
        obstacleIn(Symbols, When, Granted, Cause::Failed);
    if (Undecided && !Wrong.IsSupposed && !Undecided->When.meets(Wrong.When) &&
        Holds(Symbols.attainable(Undecided->When.inFact() | When))) {
      for (const Failure *Either : {Undecided, &Wrong})
        convict(
            *Either, Severity::Warning,
            {{Test ? Symbols.testOf(*Test).Where : Access,
              "whichever way this test goes, the branch that it takes fails"}});
      Undecided = nullptr;
      continue;
    }
    Undecided = &Wrong;
    Verdict &Own = Verdicts[Wrong.At.At];
    const Cause *Why = Test ? Symbols.causeOf(*Test) : nullptr;
    Own.IsReached = true;
    Own.Doubt = Cause::of(
        Cause::Probe,
        Why && Why->Where.isValid() ? Why->Where
        : Test                      ? Symbols.testOf(*Test).Where
                                    : Access,
        Why ? "it fails under a condition that may be a guard, and that is "
              "not known, as " +
                  Why->Why.text()
            : Twine("it fails under a condition that is too long to decide"));
  }
}

void Judge::blameCallers() {
  // A helper that is right for some modules is wrong for its caller's.
  for (Conviction &Next : Convictions)
    if (!Next.Blamed.At && !Next.SuitsAnother && Suited.contains(Next.At.At))
      for (const Trail *Call = Next.Calls; Call; Call = Call->Inner)
        Next.Blamed = Call->Call;

  // The surest and shortest way to a fault speaks for it.
  auto Length = [](const Trail *Calls) {
    size_t Count = 0;
    for (; Calls; Calls = Calls->Inner)
      ++Count;
    return Count;
  };
  MapVector<std::tuple<const Node *, const Fault *, const Node *>, Conviction>
      Best;
  for (Conviction &Next : Convictions) {
    auto [Known, IsNew] =
        Best.insert({{Next.At.At, Next.Why, Next.Blamed.At}, Next});
    if (std::pair(Known->second.Level, Length(Next.Calls)) <
        std::pair(Next.Level, Length(Known->second.Calls)))
      Known->second = std::move(Next);
  }
  Convictions.clear();
  append_range(Convictions, make_second_range(Best));
}

} // namespace torch_tidy
