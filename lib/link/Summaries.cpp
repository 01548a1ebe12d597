#include "lib/link/Summaries.h"
#include "lib/link/Interpreter.h"
#include "lib/link/OutOfSight.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

// Past each of these limits something is lost, and says so where it is used.
constexpr size_t MostDepth = 2000;
constexpr unsigned MostRunsWithNumbers = 2000, MostRunsWithStrings = 20'000;
/// The steps that a run may take: so many, and so many for each of its nodes.
struct Allowance {
  int64_t Base, PerNode;
};
constexpr Allowance Usual{100'000, 500};
/// For the coarse run of a function whose own accesses would go unchecked.
constexpr Allowance AtLast{3'000'000, 2000};
/// A function that leads to no access only computes values, which can be lost.
/// It has less, and pays too for what its callees take beyond the usual.
constexpr Allowance OfHelper{50'000, 400};
constexpr int64_t UsualFuelPerNode = 200;
/// For all but the first instance of such a function's template, together. A
/// nest of dispatch macros round a kernel has thousands.
constexpr int64_t OfHelpersInstances = 300'000;
/// For all the costly runs together of such a function, if it is plain C and
/// calls nothing else. A vendored image decoder would take minutes.
constexpr Allowance OfPlainCode{20'000, 20};
constexpr int64_t FuelOfCostlyRun = 1000;
constexpr int64_t FuelPerObject = 4;
constexpr uint64_t MostEffortOfCall = 2000;

Summaries::Summaries(const Program &Code, const Rules &Meanings,
                     Members &Stored, StringRef Topic)
    : Code(Code), Meanings(Meanings), Stored(Stored),
      IsExploring(!Topic.empty()) {
  DenseMap<const Function *, SmallVector<const Function *, 2>> Users;
  for (const Function *F : Code.functions())
    for (const Function *Used : Code.usedBy(*F))
      Users[Used].push_back(F);
  auto LeadingTo = [&](function_ref<bool(const Function *)> Matches) {
    DenseSet<const Function *> Found;
    SmallVector<const Function *> Pending(
        make_filter_range(Code.functions(), Matches));
    while (!Pending.empty())
      if (const Function *Next = Pending.pop_back_val();
          Found.insert(Next).second)
        append_range(Pending, Users[Next]);
    return Found;
  };
  Mattering = LeadingTo([&](const Function *F) {
    return Meanings.hasCallThatMatters(*F, Topic);
  });
  WithObjects = LeadingTo([&](const Function *F) {
    return !F->Header.Class.empty() || any_of(F->Nodes, [&](const Node &Next) {
      return Meanings.findType(Code.type(Next.Type)).first;
    });
  });
}

bool Summaries::hasSpentAll(const Function &F, const Spending &Spent) const {
  if (matters(F))
    return false;
  return (Spent.First != &F && Spent.ByOthers > OfHelpersInstances) ||
         (!WithObjects.contains(&F) &&
          Spent.ByCostlyRuns >
              OfPlainCode.Base + OfPlainCode.PerNode * int64_t(F.Nodes.size()));
}

Summaries::Fork &Summaries::start(const Function &Callee) {
  Fork *&First = Starts[&Callee].first;
  if (!First)
    First = &Forks.emplace_back();
  return *First;
}

static std::string edgeKey(const void *From, StringRef Answer) {
  return (StringRef(reinterpret_cast<const char *>(&From), sizeof(void *)) +
          Answer)
      .str();
}

const Summaries::Run *Summaries::find(const Function &Callee, Boundary &Call) {
  Fork *At = &start(Callee);
  while (At && At->Asked) {
    Call.ask(*At->Asked);
    At = Edges.lookup(edgeKey(At, Call.exchanges().back().Answer));
  }
  return At ? At->Finished.get() : nullptr;
}

static bool isSame(const Question &A, const Question &B) {
  Fingerprint First, Second;
  std::visit([&](const auto &Asked) { First(Asked); }, A);
  std::visit([&](const auto &Asked) { Second(Asked); }, B);
  return A.index() == B.index() && First.bytes() == Second.bytes();
}

/// Null if it ran out of fuel, and is to be run again coarsely.
const Summaries::Run *Summaries::summarise(const Function &Callee,
                                           Boundary &Call) {
  auto Made = std::make_unique<Run>();
  Made->Log.F = &Callee;
  ++Starts[&Callee].second;
  int64_t Size = Callee.Nodes.size(), Excess = 0;
  Spending &Spent =
      Spendings.try_emplace(Callee.Header.Where, Spending{&Callee})
          .first->second;
  if (hasSpentAll(Callee, Spent)) {
    Made->Log.IsAbandoned = true;
  } else {
    // Conditions are never freed, so code that keeps running out gets less.
    unsigned &RanOut = Spent.Exhaustions;
    bool IsCoarse = Coarse.contains(&Callee);
    // Only the run that is explored can give a callee what is supposed.
    bool IsLast = IsCoarse && !IsSecond &&
                  (IsExploring || Meanings.hasCallThatMatters(Callee));
    Allowance Given = matters(Callee) ? (IsLast ? AtLast : Usual)
                      : WithObjects.contains(&Callee) ? OfHelper
                                                      : OfPlainCode;
    int64_t Allowed =
        (Given.Base + Given.PerNode * Size) >> std::min(2 * RanOut, 8u);
    SaveAndRestore Fuel(ConditionTable::fuel(), Allowed);
    auto Own =
        std::make_unique<Frame>(Code, Meanings, Stored, Made->Log, &Call);
    Own->Now = {&Callee, &Callee.Nodes[Callee.Body]};
    Own->IsCoarse = IsCoarse;
    Call.attach(*Own);
    Calls Dispatch(*Own, *this);
    Active.insert(&Callee);
    Value Arguments = Call.ask(ArgumentsQuestion{});
    Value Result = interpret(Dispatch, Callee, Arguments.begin()->Is.parts());
    Active.erase(&Callee);

    Made->Log.Returns = Own->Here;
    if (!Own->Here.isNever())
      Made->Log.Result = shapeOf(*Own, Result);
    Made->Does = Effects::of(*Own, Result);
    Made->Effort = std::min(Own->Effort, MostEffortOfCall);
    Made->IsProvisional = Own->IsProvisional;
    Made->SkippedBranch = Own->SkippedBranch;
    int64_t Used = Allowed - ConditionTable::fuel();
    if (!matters(Callee) && Spent.First != &Callee)
      Spent.ByOthers += Used;
    if (Used >= FuelOfCostlyRun)
      Spent.ByCostlyRuns += Used;
    Excess = Used - UsualFuelPerNode * Size;
    if (ConditionTable::fuel() <= 0) {
      RanOut += IsCoarse;
      // A coarse run asks other questions.
      if (Coarse.insert(&Callee).second) {
        Starts[&Callee].first = nullptr;
        return nullptr;
      }
    }
    if (ConditionTable::fuel() <= 0 || Made->Log.IsAbandoned) {
      Made->Log = {&Callee};
      Made->Log.IsAbandoned = true;
      Made->Does = Effects();
    }
  }

  if (const Function *From = Call.Caller.Log.F;
      From && !matters(*From) && Excess > 0 && !Made->Log.IsAbandoned)
    ConditionTable::fuel() -= Excess;

  Fork *At = &start(Callee);
  for (const Boundary::Exchange &Next : Call.exchanges()) {
    // Only a cut in a recursion can make a function ask something else.
    if (At->Finished || (At->Asked && !isSame(*At->Asked, Next.Asked)))
      return Unlisted.emplace_back(std::move(Made)).get();
    At->Asked = Next.Asked;
    Fork *&After = Edges[edgeKey(At, Next.Answer)];
    if (!After)
      After = &Forks.emplace_back();
    At = After;
  }
  if (At->Asked || At->Finished)
    return Unlisted.emplace_back(std::move(Made)).get();
  return (At->Finished = std::move(Made)).get();
}

const Summaries::Run &Summaries::findOrSummarise(const Function &Callee,
                                                 std::optional<Boundary> &Call,
                                                 Frame &Caller,
                                                 ArrayRef<Value> Values,
                                                 Hiding Hidden) {
  const Run *Known = find(Callee, Call.emplace(Caller, Values, Hidden));
  while (!Known)
    Known = summarise(Callee, Call.emplace(Caller, Values, Hidden));
  Caller.IsProvisional |= Known->IsProvisional;
  Caller.Log.Steps.push_back({Caller.Now, Caller.Here, Caller.LoopDepth > 0,
                              nullptr, &Known->Log, Hidden == Hiding::AsInput});
  return *Known;
}

/// Treats a call of \p Callee as one of a function that is out of sight.
Value Summaries::giveUp(Calls &Dispatch, const Function &Callee,
                        ArrayRef<Value> Values) {
  const FunctionHeader &Header = Callee.Header;
  const CppType &Returns = Code.type(Header.Returns);
  Request Made{node::Call::Indirect,
               {},
               Symbol(text("'{0}', which is not followed", Header.Name))};
  Made.Result = &Code.referred(Returns);
  Made.YieldsAddress = Returns.Is == CppType::Reference;
  Made.HasObject = !Header.ThisType.empty() && !Values.empty();
  if (Made.HasObject) {
    // A closure would be run again, and not lost, if it were an operand.
    Dispatch.Run.lose(
        Values.front(),
        Dispatch.Run.lostHere("it is given to " + Made.Name.text()),
        Reach::Beyond);
    Made.Operands.push_back({Null{}, &Code.type(Symbol())});
    Values = Values.drop_front();
  }
  for (auto [Item, Parameter] : zip(Values, Callee.Variables)) {
    const CppType &T = Code.type(Parameter.Type);
    Made.Operands.push_back({Item, &Code.referred(T),
                             T.Is != CppType::Reference ? Passing::ByValue
                             : T.FirstIsConst ? Passing::ByConstReference
                                              : Passing::ByReference});
  }
  if (Active.size() >= MostDepth || !Giving.insert(&Callee).second) {
    for (const Argument &Given : Made.Operands)
      Dispatch.Run.lose(Given.Item, Dispatch.Run.lostHere("it is given to " +
                                                          Made.Name.text()));
    Made.Operands.resize(Made.HasObject);
    return callOutOfSight(Dispatch, Made);
  }
  Value Result = callOutOfSight(Dispatch, Made);
  Giving.erase(&Callee);
  return Result;
}

Value Summaries::call(Calls &Dispatch, const Function &Callee,
                      ArrayRef<Value> Values) {
  Frame &Caller = Dispatch.Run;
  if (Caller.Here.isNever() || ConditionTable::fuel() <= 0)
    return {};
  if (Active.contains(&Callee) || Active.size() >= MostDepth) {
    runLater(Callee);
    return giveUp(Dispatch, Callee, Values);
  }
  unsigned Runs = Starts.lookup(&Callee).second;
  std::optional<Boundary> Call;
  const Run &Own =
      findOrSummarise(Callee, Call, Caller, Values,
                      Runs > MostRunsWithStrings   ? Hiding::All
                      : Runs > MostRunsWithNumbers ? Hiding::Numbers
                                                   : Hiding::None);
  Caller.Effort += Own.Effort;
  // A tree of objects can double with each level of calls.
  ConditionTable::fuel() -=
      FuelPerObject *
      int64_t(Own.Does.Made.size() + (IsSecond ? Call->exchanges().size() : 0));
  if (Own.Log.IsAbandoned) {
    for (const Function *Used : Code.usedBy(Callee))
      runLater(*Used);
    return giveUp(Dispatch, Callee, Values);
  }

  // A branch is not dead just because the callers that are seen do not take it.
  Caller.SkippedBranch |= Own.SkippedBranch;
  if (Own.SkippedBranch && Call->gaveConstant() && matters(Callee) &&
      Caller.Now.At && !IsExploring) {
    std::optional<Boundary> Other;
    const Run &Supposed =
        findOrSummarise(Callee, Other, Caller, Values, Hiding::AsInput);
    if (Callee.Header.IsExternal && !Supposed.Log.IsAbandoned)
      Supposed.Does.suppose(*Other, Callee);
  }
  return Own.Does.replay(*Call, Callee);
}

void Summaries::callAtAnyTime(Frame &Caller, const Function &Method,
                              const Value &Object) {
  if (Active.contains(&Method) || Active.size() >= MostDepth ||
      ConditionTable::fuel() <= 0)
    return runLater(Method);
  std::optional<Boundary> Call;
  const Run &Own =
      findOrSummarise(Method, Call, Caller, Object, Hiding::AsInput);
  if (Own.Log.IsAbandoned)
    return;
  Own.Does.suppose(*Call, Method);
  const Cause *Why = Caller.lostHere("a destructor may write to it");
  Value Itself = Caller.load(Object);
  for (const Effects::Touched &Whole : Own.Does.Changed) {
    ObjectId Id = Call->Objects[Whole.Id & ~FromCaller];
    if (Itself != Value(Record{Id}))
      for (const Effects::Write &Next : Whole.Writes)
        if (!Object.only<Pointer>() || Object.only<Pointer>()->Object != Id)
          Caller.lose(Pointer{Id, Next.Field}, Why);
  }
}

void Summaries::forgetProvisional() {
  for (Fork &Next : Forks)
    if (Next.Finished && Next.Finished->IsProvisional) {
      --Starts[Next.Finished->Log.F].second;
      Next.Finished.reset();
    }
  erase_if(Unlisted, [](const auto &Next) { return Next->IsProvisional; });
}

} // namespace torch_tidy
