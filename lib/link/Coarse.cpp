#include "lib/link/Coarse.h"
#include "lib/link/Shape.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

/// What is forgotten may have been a guard, so no fault is told under it.
static const Cause *tooIntricate(Frame &Run) {
  return Run.lostHere("its function is too intricate to follow exactly",
                      Cause::Probe);
}

Condition coarsen(Frame &Run, Condition When) {
  Condition May = When.may(), Must = When.must();
  return May == Must
             ? May
             : Must | (May & Run.Symbols.freshCondition(tooIntricate(Run)));
}

/// Whether an Unknown can stand for it, with nothing behind it to be lost.
static bool isData(const Datum &Item) {
  auto HoldsData = [](const Value &Part) {
    return all_of(Part, [](const Alternative &Next) {
      return Next.Is.is<Null>() || isData(Next.Is);
    });
  };
  return Item.is<Unknown>() || Item.is<Integer>() || Item.is<String>() ||
         Item.is<Real>() || Item.is<Prefixed>() ||
         (Item.is<List>() && all_of(Item.parts(), HoldsData));
}

static Datum coarsenParts(Frame &Run, const Datum &Item) {
  if (Item.parts().empty())
    return Item;
  std::vector<Value> Parts;
  Parts.reserve(Item.parts().size());
  for (const Value &Part : Item.parts())
    Parts.push_back(coarsen(Run, Part.under(Run.Here)));
  return Item.withParts(std::move(Parts));
}

/// Whether only the world chooses \p Next, or one test does.
static bool isSimplyChosen(const Alternative &Next) {
  return Next.When.isConstant() || Next.When.top() < WorldVariables ||
         (Next.When.low().isConstant() && Next.When.high().isConstant());
}

static Value coarsenChoice(Frame &Run, const Value &Item) {
  const Cause *Why = tooIntricate(Run);
  std::optional<Datum> AnyData;
  if (count_if(Item, [](const Alternative &Next) { return isData(Next.Is); }) >
      1)
    AnyData = Run.Symbols.fresh(Why);
  Value Possible;
  for (const Alternative &Next : Item)
    Possible.add((Next.When & Run.Here).may(),
                 AnyData && isData(Next.Is) ? *AnyData
                                            : coarsenParts(Run, Next.Is),
                 Next.Given);

  Value Result;
  Condition Later;
  for (const Alternative &Next : reverse(Possible)) {
    Value Own;
    Own.add(Condition::always(), Next.Is, Next.Given);
    Result = Result.empty()
                 ? Own
                 : Value::choice(Next.When &
                                     (~Later | Run.Symbols.freshCondition(Why)),
                                 Own, Result);
    Later |= Next.When;
  }
  return Result;
}

/// A caller's conditions lie below all of the function's own in a diagram, so
/// each one that is tested with those may double it. Past the first few, one of
/// the function's own stands in for each. \p When is simply chosen.
static Condition apartFromCaller(Frame &Run, Condition When) {
  constexpr VariableId MostKept = 3;
  if (When.isConstant() || When.top() < WorldVariables + MostKept ||
      When.top() >= FirstOwnVariable)
    return When;
  auto [Known, IsNew] = Run.InPlaceOfCallers.try_emplace(When.top());
  if (IsNew)
    Known->second = Run.Symbols.freshCondition(tooIntricate(Run));
  return When.high().isAlways() ? Known->second : ~Known->second;
}

Value coarsen(Frame &Run, const Value &Item) {
  if (!all_of(Item, isSimplyChosen))
    return coarsenChoice(Run, Item);
  Value Result;
  for (const Alternative &Next : Item)
    Result.add(apartFromCaller(Run, Next.When), coarsenParts(Run, Next.Is),
               Next.Given);
  return Result;
}

/// Each read of an open list makes a copy of all that its items may be.
static Value withoutOpenLists(Frame &Run, const Value &Item) {
  return Run.each(Item, [&](const Datum &One) -> Value {
    if (!One.is<List>() || !One.as<List>()->IsOpen)
      return One;
    Run.lose(One, tooIntricate(Run));
    return Run.Symbols.fresh(tooIntricate(Run));
  });
}

void writeCoarsely(Frame &Run, ObjectId Owner, Symbol Field,
                   const Value &Item) {
  Value Either = withoutOpenLists(Run, Item);
  Condition Writers = Run.Here, Born = Run.Memory[Owner].Born;
  Condition Guard = coarsen(Run, Writers);
  SaveAndRestore Everywhere(Run.Here, Condition::always());
  if (!Born.implies(Writers))
    Either = Value::choice(Guard, Either, Run.Memory.read(Owner, Field));
  Run.Memory.write(Owner, Field, coarsenChoice(Run, Either));
}

} // namespace torch_tidy
