#include "lib/link/Effects.h"
#include "lib/link/Coarse.h"
#include "lib/link/Shape.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

/// A summary that tests more than this is simplified, or else the conditions of
/// nested helpers would grow exponentially.
constexpr size_t MostVariables = 48;

namespace {

/// Finds the objects that a run made and that its caller can reach.
class Gatherer final : public Translator {
public:
  Gatherer(Frame &Run, Effects &Result) : Run(Run), Result(Result) {}

  void finish() {
    while (!Pending.empty()) {
      ObjectId Id = Pending.pop_back_val();
      Object &Whole = Run.Memory[Id];
      Effects::Touched Own{Id, Whole.Is};
      if (!Whole.Forgotten.When.isNever())
        Own.Is.Unseen = Whole.Forgotten.Why;
      Own.Escaped = Whole.Escaped;
      SaveAndRestore Alive(Run.Here, Whole.Born);
      for (size_t Index = 0; Index < Whole.Slots.size(); ++Index) {
        Symbol Field = (Whole.Slots.begin() + Index)->first;
        Value Item = translate(Run.Memory.read(Id, Field));
        Own.Writes.push_back({Id, Field, Condition::always(), std::move(Item),
                              Whole.Slots[Field].Escaped});
      }
      Result.Made[Id] = std::move(Own);
    }
  }

private:
  ObjectId object(ObjectId Id) override {
    if (!(Id & FromCaller) && Seen.insert(Id).second)
      Pending.push_back(Id);
    return Id;
  }

  Frame &Run;
  Effects &Result;
  DenseSet<ObjectId> Seen;
  SmallVector<ObjectId> Pending;
};

/// Applies a function to each condition of a summary but its failures'.
class Rewriter final : public Translator {
public:
  explicit Rewriter(function_ref<Condition(Condition)> Change)
      : Change(Change) {}

  void rewrite(Effects &All) {
    Condition Ended = All.Aborted = Change(All.Aborted);
    for (auto &[Class, When] : All.Thrown)
      Ended |= When = Change(When) & ~Ended;
    for (Effects::Touched &Next : All.Changed)
      rewrite(Next);
    SmallVector<ObjectId> Ids(make_first_range(All.Made));
    llvm::sort(Ids);
    for (ObjectId Id : Ids)
      rewrite(All.Made[Id]);
    All.Result = translate(All.Result);
  }

private:
  void rewrite(Effects::Touched &Whole) {
    Whole.Forgotten.When = Change(Whole.Forgotten.When);
    Whole.Escaped.When = Change(Whole.Escaped.When);
    for (Effects::Write &Next : Whole.Writes) {
      Next.When = Change(Next.When);
      Next.Escaped.When = Change(Next.Escaped.When);
      Next.Item = translate(Next.Item);
    }
  }
  Condition condition(Condition When) override { return Change(When); }

  function_ref<Condition(Condition)> Change;
};

/// Puts at most two new variables in the place of all that a condition tests of
/// the run's own unknowns. What an input could make true or false still can be.
class Simplifier {
public:
  explicit Simplifier(Unknowns &Symbols) : Symbols(Symbols) {}

  /// \p Shared makes the new inputs views of one, as the old ones may have
  /// been.
  Condition simplify(Condition When, bool Shared,
                     Cause::Kind Granted = Cause::Input) {
    if (When.isConstant() || When.top() < FirstOwnVariable)
      return When;
    if (When.id() & 1 && Shared)
      return ~simplify(~When, Shared);
    if (auto Same = Known.find(When.id()); Shared && Same != Known.end())
      return Same->second;
    auto IsOwn = [](VariableId Variable) {
      return Variable >= FirstOwnVariable;
    };
    Condition Must = When.forAll(IsOwn), May = When.forSome(IsOwn);
    Condition CanSet = Symbols.attainable(When, Granted);
    Condition CanClear = Symbols.attainable(~When);

    const Cause *Why = nullptr;
    for (VariableId Variable : Symbols.beyondInput(When.inFact(), Granted))
      if (!Why || Symbols.causeOf(Variable)->Is > Why->Is) {
        Why = Symbols.causeOf(Variable);
        Symbols.Now = Symbols.testOf(Variable).Where;
      }
    if (!Why || Why->Is == Cause::Input)
      Why = Cause::of(Cause::Lost, Symbols.Now, "it is too long a condition");
    if (!Source)
      Source = Symbols.fresh(Cause::input());
    Unknown Chosen = Symbols.fresh(Cause::input(), Boolean);
    if (Shared)
      Chosen = Symbols.derive(Symbol("simplified"), {*Source, Chosen},
                              Cause::input(), Boolean);
    Condition Input = ~Symbols.less(Chosen, 1),
              Lost = Symbols.freshCondition(Why);
    Condition Open = (Input & (CanSet | Lost)) | (~Input & ~CanClear & Lost);
    return Known[When.id()] = Must | (May & Open);
  }

private:
  Unknowns &Symbols;
  std::optional<Unknown> Source;
  DenseMap<uint32_t, Condition> Known;
};

/// Renames from a callee's terms to its caller's.
class Exporter final : public Translator {
public:
  Exporter(const Effects &From, Boundary &Call)
      : From(From), Call(Call), Run(Call.Caller) {}

  ObjectId object(ObjectId Id) override {
    if (Id & FromCaller)
      return Call.Objects[Id & ~FromCaller];
    if (auto Known = Objects.find(Id); Known != Objects.end())
      return Known->second;
    const Effects::Touched &Made = From.Made.find(Id)->second;
    Identity Is = Made.Is;
    if (Is.Made && !Is.Made->OuterVia && Run.Now.At && !Is.Unseen)
      Is.Made =
          intern(Is.Made->Via ? Maker{Is.Made->Made, Is.Made->Via, Run.Now.At}
                              : Maker{Is.Made->Made, Run.Now.At});
    ObjectId Own = Objects[Id] = Run.Memory.create(Is);
    Run.Memory[Own].Escaped = loss(Made.Escaped);
    for (const Effects::Write &Next : Made.Writes) {
      Slot Filled{{}, {}, translate(Next.Item), {}, loss(Next.Escaped)};
      Run.Memory[Own].Slots[Next.Field] = std::move(Filled);
    }
    return Own;
  }

  Unknown unknown(Unknown Item) override {
    Unknown Own = Item.Id & FromCaller ? Call.Vacancies[Item.Id & ~FromCaller]
                                       : remake(Item.Id);
    return {Own.Id, int64_t(uint64_t(Own.Offset) + uint64_t(Item.Offset))};
  }

  Condition condition(Condition When) override {
    if (!Run.IsCoarse)
      return exactly(When);
    auto [Known, IsNew] = Coarsened.try_emplace(When.id() / 2);
    if (IsNew)
      Known->second = coarsen(Run, When.id() & 1 ? ~When : When);
    return When.id() & 1 ? ~Known->second : Known->second;
  }
  Condition exactly(Condition When) {
    return When.compose([&](VariableId Old) { return variable(Old); },
                        Composed);
  }
  uint32_t given(uint32_t Given) override {
    return Given ? Call.Givens[Given - 1] : 0;
  }
  Loss loss(const Loss &Old) { return {condition(Old.When), Old.Why}; }

private:
  Unknown remake(UnknownId Id) {
    if (auto Known = Vacancies.find(Id); Known != Vacancies.end())
      return Known->second;
    const Unknowns::Origin &Old = From.Symbols.originOf(Id);
    SmallVector<Datum, 2> Operands;
    for (const Datum &Operand : Old.Operands)
      Operands.push_back(rename(Operand, {}));
    Unknown Own = Old.Operation.empty()
                      ? Run.Symbols.fresh(Old.Why, Old.Range)
                      : Run.Symbols.derive(Old.Operation, Operands, Old.Why,
                                           Old.Range, Old.IsApart);
    return Vacancies[Id] = Own;
  }

  Condition variable(VariableId Old) {
    if (Old < FirstOwnVariable)
      return Call.Conditions[Old - WorldVariables];
    const Unknowns::Test &Asked = From.Symbols.testOf(Old);
    Unknown Subject = unknown({Asked.Subject});
    SaveAndRestore There(Run.Symbols.Now, Asked.Where);
    if (const auto *Limit = std::get_if<int64_t>(&Asked.Against))
      return Run.Symbols.less(Subject, *Limit);
    return Run.Symbols.equals(Subject, std::get<Symbol>(Asked.Against));
  }

  const Effects &From;
  Boundary &Call;
  Frame &Run;
  SmallDenseMap<ObjectId, ObjectId, 4> Objects;
  SmallDenseMap<UnknownId, Unknown, 4> Vacancies;
  Condition::Cache Composed, Coarsened;
};

} // namespace

static void simplifyIfLarge(Effects &All) {
  DenseSet<VariableId> Tested;
  auto Count = [&](Condition When) {
    if (Tested.size() <= MostVariables)
      for (VariableId Variable : When.variables(2 * MostVariables))
        if (Variable >= FirstOwnVariable)
          Tested.insert(Variable);
    return When;
  };
  Rewriter(Count).rewrite(All);
  Simplifier Simpler(All.Symbols);
  auto Simplify = [&](Condition When) {
    return Simpler.simplify(When, /*Shared=*/true);
  };
  if (Tested.size() > MostVariables)
    Rewriter(Simplify).rewrite(All);
  for (Failure &Wrong : All.Failures)
    if (Wrong.When.variables(MostVariables).size() > MostVariables)
      Wrong.When =
          Simpler.simplify(Wrong.When, /*Shared=*/false,
                           Wrong.IsOfItem ? Cause::Length : Cause::Input);
}

Effects Effects::of(Frame &Run, const Value &Result) {
  Effects All;
  Gatherer Reached(Run, All);
  All.Result = Reached.translate(Result);
  for (size_t Index = 0; Index < Run.Memory.givenCount(); ++Index) {
    ObjectId Id = FromCaller | Index;
    const Object &Whole = Run.Memory[Id];
    Touched Own{Id, Whole.Is, Whole.Forgotten, Whole.Escaped};
    for (const auto &[Field, Target] : Whole.Slots)
      if (!Target.WrittenWhen.isNever() || !Target.Escaped.When.isNever())
        Own.Writes.push_back(
            {Id, Field, Target.WrittenWhen,
             Reached.translate(Target.Written.under(Target.WrittenWhen)),
             Target.Escaped});
    if (!Own.Writes.empty() || !Own.Forgotten.When.isNever())
      All.Changed.push_back(std::move(Own));
  }
  Reached.finish();
  All.Aborted = Run.Left.Aborted;
  for (auto [Class, When] : Run.Left.Thrown)
    if (!When.isNever())
      All.Thrown.emplace_back(Class, When);
  All.Failures = std::move(Run.Failures);
  All.MayThrowUnseen = Run.UnseenThrows;
  All.Symbols = std::move(Run.Symbols);
  simplifyIfLarge(All);
  All.Symbols.finish();
  return All;
}

static void passFailures(const Effects &From, Exporter &Out, Frame &Run,
                         const Function &Callee, bool IsSupposed) {
  for (Failure Wrong : From.Failures) {
    if (IsSupposed && (Wrong.IsSupposed || Wrong.Why->IsRepeat))
      continue;
    Wrong.When = Run.Here & Out.exactly(Wrong.When);
    Wrong.IsSupposed |= IsSupposed;
    if (Run.Now.At) {
      Wrong.Calls = intern(Trail{Run.Now, &Callee, Wrong.Calls});
      if (Wrong.Given)
        Wrong.Blamed = Run.Now;
    }
    Wrong.Given = Out.given(Wrong.Given);
    Run.require(Wrong);
  }
}

void Effects::suppose(Boundary &Call, const Function &Callee) const {
  Exporter Out(*this, Call);
  passFailures(*this, Out, Call.Caller, Callee, /*IsSupposed=*/true);
}

Value Effects::replay(Boundary &Call, const Function &Callee) const {
  Frame &Run = Call.Caller;
  Exporter Out(*this, Call);
  passFailures(*this, Out, Run, Callee, /*IsSupposed=*/false);

  SaveAndRestore Replaying(Run.IsReplaying, true);
  for (const Touched &Whole : Changed) {
    Record Own{Out.object(Whole.Id)};
    Run.when(Out.condition(Whole.Forgotten.When), [&] {
      if (Own.Object == Run.globals())
        Run.Memory.forget(Own.Object, Whole.Forgotten.Why);
      else
        Run.lose(Own, Whole.Forgotten.Why, Reach::Beyond);
    });
  }
  for (const Touched &Whole : Changed) {
    ObjectId Owner = Out.object(Whole.Id);
    for (const Write &Next : Whole.Writes) {
      Pointer Place{Owner, Next.Field};
      Value Item = Out.translate(Next.Item);
      Run.when(Out.condition(Next.When), [&] { Run.store(Place, Item); });
      Run.when(Out.condition(Next.Escaped.When),
               [&] { Run.lose(Place, Next.Escaped.Why); });
    }
    Run.when(Out.condition(Whole.Escaped.When),
             [&] { Run.lose(Record{Owner}, Whole.Escaped.Why); });
  }
  Value Returned = Out.translate(Result);

  Run.UnseenThrows += MayThrowUnseen;
  Condition Before = Run.Here, Ended = Out.condition(Aborted);
  Run.Left.Aborted |= Before & Ended;
  for (auto [Class, When] : Thrown) {
    Condition Own = Out.condition(When);
    Run.Left.Thrown[Class] |= Before & Own;
    Ended |= Own;
  }
  Run.Here = Before & ~Ended;
  return Returned.under(Run.Here);
}

} // namespace torch_tidy
