#include "lib/link/Unknowns.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace torch_tidy {

Unknown Unknowns::fresh(const Cause *Why, Bounds Range) {
  assert(Why && "each unknown says why it is one");
  --ConditionTable::fuel();
  UnknownId Id = Own.size();
  Own.push_back({Why, Range, {}, {}, {Id}});
  return {Id};
}

void Unknowns::adopt(const Cause *Why, Bounds Range) {
  UnknownId Id = FromCaller | Given.size();
  Given.push_back({Why, Range, {}, {}, {Id}});
}

Unknown Unknowns::derive(Symbol Operation, ArrayRef<Datum> Operands,
                         const Cause *Why, Bounds Range, bool IsApart) {
  constexpr size_t MostSources = 8, MostDepth = 6;
  Fingerprint Key;
  Key(Operation);
  Key(Why->Is);
  for (const Datum &Operand : Operands) {
    // What is at an address may have changed by the next time.
    if (Operand.is<Pointer>() || Operand.is<Record>() ||
        !Operand.parts().empty())
      return fresh(Why, Range);
    Operand.addTo(Key);
  }
  auto [Known, IsNew] = Derived.try_emplace(Key.bytes(), Own.size());
  if (!IsNew)
    return {Known->second};

  Origin Made{Why, Range, Operation};
  append_range(Made.Operands, Operands);
  Made.IsApart = IsApart;
  for (const Datum &Operand : Operands)
    if (const auto *From = Operand.as<Unknown>(); From && !IsApart)
      for (UnknownId Source : originOf(From->Id).Sources)
        if (Made.Sources.size() < MostSources &&
            !is_contained(Made.Sources, Source))
          Made.Sources.push_back(Source);
  if (Made.Sources.empty())
    Made.Sources.push_back(Known->second);
  for (const Datum &Operand : Operands)
    if (const auto *From = Operand.as<Unknown>())
      Made.Depth = std::max(Made.Depth, originOf(From->Id).Depth + 1);
  // Each caller would have to repeat a long calculation.
  if (Made.Depth > MostDepth)
    Made = {Why->Is == Cause::Input
                ? Cause::of(Cause::Lost, Now,
                            "it takes too many steps to calculate")
                : Why,
            Range,
            {},
            {},
            {Known->second}};
  Own.push_back(std::move(Made));
  return {Known->second};
}

Bounds Unknowns::rangeOf(Unknown Item) const {
  Bounds Range = originOf(Item.Id).Range;
  std::optional<int64_t> Low = checkedAdd(Range.Low, Item.Offset),
                         High = checkedAdd(Range.High, Item.Offset);
  // The largest number may stand for larger ones.
  return Low && High && (!Item.Offset || Range.High != INT64_MAX)
             ? Bounds{*Low, *High, Range.Step}
             : Bounds{};
}

Condition Unknowns::newVariable(UnknownId Subject,
                                std::variant<int64_t, Symbol> Against) {
  Tests.push_back({Subject, Against, Now});
  return Condition::of(FirstOwnVariable + Tests.size() - 1);
}

Condition Unknowns::less(Unknown Subject, int64_t Limit) {
  std::optional<int64_t> Own = checkedSub(Limit, Subject.Offset);
  if (!Own)
    return Condition::when(Subject.Offset < 0);
  Bounds Range = originOf(Subject.Id).Range;
  if (*Own <= Range.Low || *Own > Range.High)
    return Condition::when(*Own > Range.Low);
  // No value lies between the steps, so the limit is as good as the next one.
  if (uint64_t Past = (uint64_t(*Own) - Range.Low) % Range.Step)
    Own = checkedAdd(*Own, int64_t(Range.Step - Past));
  if (!Own || *Own > Range.High)
    return Condition::always();

  std::map<int64_t, Condition> &Below = Asked[Subject.Id].Below;
  auto Above = Below.lower_bound(*Own);
  if (Above != Below.end() && Above->first == *Own)
    return Above->second;
  Condition Floor =
      Above == Below.begin() ? Condition::never() : std::prev(Above)->second;
  Condition Ceiling =
      Above == Below.end() ? Condition::always() : Above->second;
  return Below[*Own] = Floor | (Ceiling & newVariable(Subject.Id, *Own));
}

Condition Unknowns::equals(Unknown Subject, int64_t Number) {
  Condition AtLeast = ~less(Subject, Number);
  return Number == INT64_MAX ? AtLeast : AtLeast & less(Subject, Number + 1);
}

Condition Unknowns::equals(Unknown Subject, Symbol Text) {
  Answers &Known = Asked[Subject.Id];
  auto [Answer, IsNew] = Known.Equal.try_emplace(Text);
  if (IsNew) {
    Answer->second = ~Known.EqualsAny & newVariable(Subject.Id, Text);
    Known.EqualsAny |= Answer->second;
  }
  return Answer->second;
}

const Cause *Unknowns::causeOf(VariableId Variable) const {
  static const Cause OfModel{
      Cause::Probe, {}, Symbol("it depends on the model")};
  if (Variable < WorldVariables)
    return Variable < ModelVariables ? &OfModel : Cause::input();
  if (Variable < FirstOwnVariable)
    return CallersConditions[Variable - WorldVariables];
  return originOf(testOf(Variable).Subject).Why;
}

const Cause *Unknowns::causeOf(Condition Guard) {
  if (Guard.isConstant())
    return nullptr;
  if (const Cause *Known = Worst.lookup(Guard.id() / 2))
    return Known;
  const Cause *Found =
      Cause::worse(causeOf(Guard.top()),
                   Cause::worse(causeOf(Guard.low()), causeOf(Guard.high())));
  return Worst[Guard.id() / 2] = Found;
}

std::vector<VariableId> Unknowns::beyondInput(Condition Goal,
                                              Cause::Kind Granted) const {
  std::vector<VariableId> Beyond;
  SmallDenseMap<UnknownId, UnknownId, 8> ViewOf;
  for (VariableId Variable : Goal.variables()) {
    if (Variable < FirstOwnVariable)
      break;
    UnknownId View = testOf(Variable).Subject;
    const Origin &From = originOf(View);
    bool IsFree =
        (From.Why->Is == Cause::Input || From.Why->Is == Granted) &&
        all_of(From.Sources, [&](UnknownId Source) {
          return ViewOf.try_emplace(Source, View).first->second == View;
        });
    if (!IsFree)
      Beyond.push_back(Variable);
  }
  return Beyond;
}

Condition Unknowns::attainable(Condition Goal, Cause::Kind Granted) const {
  std::vector<VariableId> Beyond = beyondInput(Goal, Granted);
  return Goal
      .forAll([&](VariableId Variable) {
        return std::binary_search(Beyond.begin(), Beyond.end(), Variable,
                                  std::greater<>());
      })
      .forSome(
          [](VariableId Variable) { return Variable >= FirstOwnVariable; });
}

void Unknowns::finish() {
  Asked.clear();
  Derived = {};
  Worst.shrink_and_clear();
}

} // namespace torch_tidy
