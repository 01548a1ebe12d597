#include "lib/domains/gpu/Reducers.h"
#include "lib/domains/gpu/Nesting.h"
#include "lib/link/Shape.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// What a slot holds once a call has changed a Reducer's state.
struct DoneAt {
  Site Call;
};

} // namespace

static Pointer hookSlot(Record Reducer) {
  static const Symbol Field("#comm hook");
  return {Reducer.Object, Field};
}

static Pointer backwardSlot(ObjectId Owner) {
  static const Symbol Field("#backward");
  return {Owner, Field};
}

static void forEachRecord(Frame &Run, const Value &Item,
                          function_ref<void(Record)> Visit) {
  Run.each(Item, [&](const Datum &One) -> Value {
    if (const auto *Whole = One.as<Record>())
      Visit(*Whole);
    return {};
  });
}

void buildReducer(Frame &Run, const Value &Object) {
  const auto *Derived = Object.only<Record>();
  const Maker *Made = Derived ? Run.identityOf(*Derived).Made : nullptr;
  Run.record(ReducerBuilt{Made ? Made->Made.At : Run.Now.At});
  // It saw no earlier backward pass.
  Run.store(backwardSlot(Run.globals()), Null{});
}

void beginBackward(Frame &Run, const Value &Reducer) {
  Datum Now = makeTerm(DoneAt{Run.Now});
  if (Reducer.empty())
    return Run.store(backwardSlot(Run.globals()), Now);
  forEachRecord(Run, Reducer, [&](Record Whole) {
    Run.store(backwardSlot(Whole.Object), Now);
  });
}

/// Fails where \p State is a DoneAt, and returns those paths.
static Condition failAfter(Frame &Run, const Value &State,
                           function_ref<Fault(bool IsCertain)> Describe) {
  Condition Done;
  for (const Alternative &Next : State) {
    const auto *Earlier = Next.Is.as<DoneAt>();
    if (!Earlier)
      continue;
    Done |= Next.When;
    Fault Why = Describe(Run.Here.implies(Next.When));
    Why.Check = Symbol(CommHookCheck);
    Why.Related = Earlier->Call.where();
    Run.when(Next.When,
             [&] { Run.fail(Why, Run.Code.type(Symbol()), Next.Given); });
  }
  return Done;
}

static Fault secondHook(bool IsCertain) {
  Fault Why;
  Why.Throws = Symbol("c10::Error");
  Why.Before = "a Reducer takes a comm hook only once, so this throws";
  Why.After = IsCertain ? "" : " if both conditions hold";
  Why.RelatedNote =
      IsCertain ? "it is given one here" : "it may be given one here";
  Why.Advice = "register one hook, which does all of the work";
  return Why;
}

static Fault lateHook(bool) {
  Fault Why;
  Why.IsRisk = true;
  Why.Before = "this comm hook is registered after backward has begun, so the "
               "steps before it are reduced without it";
  Why.RelatedNote = "backward begins here";
  Why.Advice = "register it straight after building the Reducer";
  return Why;
}

void registerCommHook(Frame &Run, const Value &Reducer, bool IsTyped) {
  if (IsTyped)
    for (const Alternative &Next : Reducer)
      Run.record(TypedCommHook{Next.Is.is<Record>()
                                   ? Run.identityOf(*Next.Is.as<Record>()).Made
                                   : nullptr});
  forEachRecord(Run, Reducer, [&](Record Whole) {
    Condition Taken = failAfter(Run, Run.load(hookSlot(Whole)), secondHook);
    Run.when(~Taken, [&] {
      Condition Late =
          failAfter(Run, Run.load(backwardSlot(Whole.Object)), lateHook);
      Run.when(~Late, [&] {
        failAfter(Run, Run.load(backwardSlot(Run.globals())), lateHook);
      });
      Run.store(hookSlot(Whole), makeTerm(DoneAt{Run.Now}));
    });
  });
}

std::vector<Found<ReducerBuilt>> reducersWithoutHook(const Program &Code,
                                                     const Trace &Seen) {
  DenseSet<const Node *> MayGetOne;
  for (const auto &Hook : Seen.facts<TypedCommHook>()) {
    if (!Hook->Reducer)
      return {};
    MayGetOne.insert(Hook->Reducer->Made.At);
  }
  // Code that is out of sight may register one.
  for (const auto &Leak : Seen.facts<Leaked>())
    if (Leak->ToProject && Leak->Made)
      MayGetOne.insert(Leak->Made->Made.At);
  auto HandOut = [&](const Value &Shape) {
    forEachInside(Shape, [&](const Datum &Part) {
      if (const auto *Object = Part.as<Instance>(); Object && Object->Made)
        MayGetOne.insert(Object->Made->Made.At);
    });
  };
  if (!Code.isWhole()) {
    for (const auto &Store : Seen.facts<Assigned>())
      HandOut(Store->Item);
    for (const Activation *Run : Seen.activations())
      HandOut(Run->Result);
  }
  std::vector<Found<ReducerBuilt>> Built = Seen.facts<ReducerBuilt>();
  erase_if(Built,
           [&](const auto &Next) { return MayGetOne.contains(Next->Made); });
  return Built;
}

/// Of the nearest loop round \p Proof, here or in a caller.
static Nesting loopAround(const Conviction &Proof) {
  SmallVector<Site> Sites;
  for (const Trail *Step = Proof.Calls; Step; Step = Step->Inner)
    Sites.push_back(Step->Call);
  Sites.push_back(Proof.At);
  Nesting Whole;
  for (Site At : reverse(Sites)) {
    Nesting Own = nestingOf(At);
    Whole = {Own.IsInLoop, Whole.IsConditional || Own.IsConditional};
    // The fault is whole in the function that is to blame.
    if (Whole.IsInLoop || !Proof.Blamed.At || At == Proof.Blamed)
      break;
  }
  return Whole;
}

/// Whether a helper registers only under a test of its own, or in a callback.
static bool guardsItself(const Conviction &Proof, const Trail *FromBlamed) {
  for (const Trail *Step = FromBlamed; Step; Step = Step->Inner)
    if (Step->Callee->Header.Is == FunctionHeader::Lambda ||
        nestingOf(Step->Inner ? Step->Inner->Call : Proof.At).IsConditional)
      return true;
  return false;
}

std::vector<BrokenContract> brokenContracts(const Judge &Proofs) {
  std::vector<BrokenContract> All;
  for (const Conviction &Proof : Proofs.convictions()) {
    const Fault &Why = *Proof.Why;
    if (Why.Check.text() != CommHookCheck)
      continue;
    BrokenContract Own{&Proof, Proof.At};
    for (const Trail *Step = Proof.Calls; Step; Step = Step->Inner)
      if (Step->Call == Proof.Blamed && Why.Related.isValid())
        Own = {&Proof, Step->Call, Step};
    if (Why.Related.isValid()) {
      Nesting Loop = loopAround(Proof);
      bool IsAgain = !Why.IsRisk && Why.Related == Proof.At.where();
      if (Proof.Level == Severity::Warning &&
          ((Loop.IsInLoop && Loop.IsConditional) ||
           (IsAgain && guardsItself(Proof, Own.Calls))))
        continue;
      Own.IsRepeatedByLoop = IsAgain && Loop.IsInLoop && !Loop.IsConditional;
    }
    All.push_back(Own);
  }
  stable_sort(All, [](const BrokenContract &A, const BrokenContract &B) {
    return std::pair(B.Proof->Level, A.Proof->Why->IsRisk) <
           std::pair(A.Proof->Level, B.Proof->Why->IsRisk);
  });
  return All;
}

} // namespace torch_tidy
