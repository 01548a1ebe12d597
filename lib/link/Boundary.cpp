#include "lib/link/Boundary.h"
#include "lib/link/Losing.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace torch_tidy {

Datum Translator::rename(const Datum &Item, const Value &Among) {
  if (const auto *Vacant = Item.as<Unknown>())
    return unknown(*Vacant);
  if (const auto *Address = Item.as<Pointer>())
    return Pointer{object(Address->Object), Address->Field, Address->Path};
  if (const auto *Whole = Item.as<Record>())
    return Record{object(Whole->Object)};
  if (Item.parts().empty())
    return Item;
  std::vector<Value> Parts;
  for (const Value &Part : Item.parts())
    Parts.push_back(translate(Part));
  return Item.withParts(std::move(Parts));
}

Value Translator::translate(const Value &Item) {
  // The first alternative that holds wins, so they still exclude each other.
  Value Selected = select(Item), Result;
  SmallVector<Condition, 4> Guards, Later(Selected.size());
  for (const Alternative &Next : Selected)
    Guards.push_back(Selected.size() == 1 ? Condition::always()
                                          : condition(Next.When));
  for (size_t Index = Guards.size(); Index-- > 1;)
    Later[Index - 1] = Later[Index] | Guards[Index].may();
  Condition Rest = Condition::always();
  for (auto [Index, Next] : enumerate(Selected)) {
    // What is left of a world goes to the last alternative that it can have.
    Condition When =
        Index + 1 == Guards.size()
            ? Rest
            : Rest & (Guards[Index] | (Guards[Index].may() & ~Later[Index]));
    if (When.isNever())
      continue;
    uint32_t Given = given(Next.Given);
    Result.add(When, rename(Next.Is, Selected), Given);
    Rest &= ~When;
  }
  return Result;
}

Boundary::Boundary(Frame &Caller, ArrayRef<Value> Arguments, Hiding Hidden)
    : Caller(Caller), Objects{Caller.globals()}, Arguments(Arguments),
      Hidden(Hidden) {
  ObjectIndex[Caller.globals()] = 0;
}

Value Boundary::ask(const Question &Asked) {
  // An answer may fill in the caller's memory, which outlives a callee that
  // runs out of fuel.
  constexpr int64_t FuelOfAnswer = 3'000'000;
  int64_t Own = std::exchange(ConditionTable::fuel(), FuelOfAnswer);
  Key = {};
  Value Answer;
  if (const auto *Place = std::get_if<SlotQuestion>(&Asked)) {
    // Neither a constant nor a domain's own slot is a setting of the caller's.
    const Global *Variable = Caller.Code.findGlobal(Place->Field);
    bool IsSetting = !(Variable && Variable->IsConst) &&
                     !Place->Field.text().starts_with("#");
    bool GaveBefore = GaveConstant;
    Hiding Before = std::exchange(Hidden, IsSetting ? Hidden : Hiding::None);
    Answer = translate(
        Caller.Memory.read(Objects[Place->Owner & ~FromCaller], Place->Field));
    Hidden = Before;
    GaveConstant = IsSetting ? GaveConstant : GaveBefore;
  } else if (const auto *Thrown = std::get_if<HandlerQuestion>(&Asked)) {
    auto Kind = Caller.handlerFor(Thrown->Class);
    Answer = Kind ? Value(Integer{*Kind}) : Value(Null{});
  } else {
    Answer = translate(makeTerm(List{}, Arguments));
  }
  Caller.Log.IsAbandoned |= ConditionTable::fuel() <= 0;
  ConditionTable::fuel() += Own - FuelOfAnswer;
  Answer.addTo(Key);
  Exchanges.push_back({Asked, Key.bytes().str()});
  return Answer;
}

Datum Boundary::rename(const Datum &Item, const Value &Among) {
  // What a probe decides is no setting of the caller's.
  bool IsConstant =
      (Item.is<Integer>() || Item.is<String>()) && Among.size() == 1;
  GaveConstant |= IsConstant;
  if (!IsConstant || Hidden == Hiding::None ||
      (Hidden == Hiding::Numbers && Item.is<String>()))
    return Translator::rename(Item, Among);
  return unknown(Caller.Symbols.fresh(
      Hidden == Hiding::AsInput
          ? Cause::input()
          : Caller.lostHere("the function is called with too many values")));
}

ObjectId Boundary::object(ObjectId Id) {
  auto [Known, IsNew] = ObjectIndex.try_emplace(Id, Objects.size());
  if (IsNew) {
    Objects.push_back(Id);
    Identity Is = Caller.Memory[Id].Is;
    // Only an input's neighbours in memory are inputs.
    if (Is.Unseen && Is.Unseen->Is != Cause::Input)
      Is.Unseen = nullptr;
    Key(Is);
    if (Callee)
      Callee->Memory.adopt(Is);
  }
  return FromCaller | Known->second;
}

Unknown Boundary::unknown(Unknown Item) {
  auto [Known, IsNew] =
      UnknownIndex.try_emplace({Item.Id, Item.Offset}, Vacancies.size());
  if (IsNew) {
    Vacancies.push_back(Item);
    const Unknowns::Origin &From = Caller.Symbols.originOf(Item.Id);
    Bounds Range = Caller.Symbols.rangeOf(Item);
    // Or else each step of a counter would need a run of its own.
    if (Item.Offset && !Range.isTelling())
      Range = {};
    // Where it was lost is left out: the first caller's place stands for all.
    Key(From.Why->Is);
    Key(From.Why->IsUnset);
    Key(From.Why == neverSet());
    Key(From.Why->IfRefused);
    Key(Range);
    if (Callee)
      Callee->Symbols.adopt(From.Why, Range);
  }
  return {FromCaller | Known->second};
}

Condition Boundary::condition(Condition When) {
  if (auto Known = ConditionIndex.find(When.id() / 2);
      Known != ConditionIndex.end())
    return When.id() & 1 ? ~Known->second : Known->second;
  // What the world decides stays exact, and a variable stands for the rest.
  Condition World = Caller.Here.may();
  Condition May = (When & Caller.Here).may().given(World);
  Condition Must = (~(~When & Caller.Here).may()).given(World) & May;
  Condition Result = May;
  if (May != Must) {
    const Cause *Why = Caller.Symbols.causeOf(When.given(Caller.Here).inFact());
    if (!Why)
      Why = Caller.Symbols.causeOf(VariableId(0));
    Result = Must | (May & Condition::of(WorldVariables + Conditions.size()));
    Conditions.push_back(When);
    Key(Why->Is);
    if (Callee)
      Callee->Symbols.adoptCondition(Why);
  }
  ConditionIndex[When.id() / 2] = When.id() & 1 ? ~Result : Result;
  return Result;
}

uint32_t Boundary::given(uint32_t Given) {
  Givens.push_back(Given);
  return Givens.size();
}

} // namespace torch_tidy
