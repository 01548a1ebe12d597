#include "lib/link/Coarse.h"
#include "lib/link/Shape.h"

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

static bool isData(const Datum &Item) {
  return Item.is<Unknown>() || Item.is<Integer>() || Item.is<String>() ||
         Item.is<Real>() || Item.is<Prefixed>();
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

Value coarsen(Frame &Run, const Value &Item) {
  Value Result;
  if (all_of(Item, isSimplyChosen)) {
    for (const Alternative &Next : Item)
      Result.add(Next.When, coarsenParts(Run, Next.Is), Next.Given);
    return Result;
  }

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

} // namespace torch_tidy
