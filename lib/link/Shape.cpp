#include "lib/link/Shape.h"
#include "lib/link/Frame.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

constexpr unsigned MaxShapeDepth = 6;
constexpr size_t MostPossibilities = 16;

static const Cause *because(const char *Why) {
  return Cause::of(Cause::Lost, {}, Why);
}

static Value shapeOf(Frame &Run, const Value &Item, unsigned Depth);

/// Two names for one string or list would be told apart once both were made
/// from shapes, so only what has an identity is kept behind a pointer.
static Value pointee(Frame &Run, const Pointer &Address, unsigned Depth) {
  Value Result;
  for (const Alternative &Held : shapeOf(Run, Run.load(Address), Depth)) {
    bool IsPlain = Held.Is.is<Integer>() || Held.Is.is<String>() ||
                   Held.Is.is<List>() || Held.Is.is<Prefixed>();
    Result.add(Held.When,
               IsPlain
                   ? makeTerm(Vague{because("it is shared through a pointer")})
                   : Held.Is);
  }
  return Result;
}

static Datum shapeOf(Frame &Run, const Datum &Item, unsigned Depth) {
  if (const auto *Vacant = Item.as<Unknown>())
    return makeTerm(Vague{Run.Symbols.causeOf(*Vacant)});
  if (const auto *Whole = Item.as<Record>()) {
    const Identity &Is = Run.identityOf(*Whole);
    return makeTerm(Instance{Is.Type, Is.IsExact, Is.Made});
  }
  if (!Item.is<Pointer>() && Item.parts().empty())
    return Item;
  if (Depth == MaxShapeDepth)
    return makeTerm(Vague{because("it is nested too deeply")});
  if (const auto *Address = Item.as<Pointer>())
    return makeTerm(PointerTo{}, {pointee(Run, *Address, Depth + 1)});
  std::vector<Value> Parts;
  for (const Value &Part : Item.parts())
    Parts.push_back(shapeOf(Run, Part, Depth + 1));
  return Item.withParts(std::move(Parts));
}

static Value shapeOf(Frame &Run, const Value &Item, unsigned Depth) {
  Value Result;
  for (const Alternative &Next : Item.under(Run.Here)) {
    // What a probe chose is as much about the model as the probe is.
    const Cause *Chooser = Run.Symbols.causeOf(Next.When.given(Run.Here));
    Value One;
    One.add((Next.When & Run.Here).may().given(Run.Here.may()),
            shapeOf(Run, Next.Is, Depth));
    if (Chooser && Chooser->Is == Cause::Probe && !Next.Is.is<Term>())
      One.add(~Condition::actual(), makeTerm(Vague{Chooser}));
    Result = Result.empty() ? One : join(Result, One);
  }
  return Result;
}

Value shapeOf(Frame &Run, const Value &Item) { return shapeOf(Run, Item, 0); }

/// One alternative that covers \p Old and \p New, if they are alike enough.
static std::optional<Datum> merge(const Datum &Old, const Datum &New,
                                  bool Widens) {
  if (Old == New)
    return Old;
  if (Old.is<Vague>() && New.is<Vague>()) {
    const Cause *A = Old.as<Vague>()->Why, *B = New.as<Vague>()->Why;
    return A->Is == B->Is ? std::optional(Old) : std::nullopt;
  }
  if (!Old.is<Term>() || !New.is<Term>())
    return std::nullopt;
  if (Old.as<Term>()->Head == New.as<Term>()->Head &&
      Old.parts().size() == New.parts().size()) {
    std::vector<Value> Parts;
    for (auto [A, B] : zip(Old.parts(), New.parts()))
      Parts.push_back(join(A, B, Widens));
    return Old.withParts(std::move(Parts));
  }
  if (!Old.is<List>() || !New.is<List>())
    return std::nullopt;
  Value Any;
  for (const Value &Item : concat<const Value>(Old.parts(), New.parts()))
    Any = join(Any, Item, Widens);
  return makeTerm(List{/*IsOpen=*/true}, {Any});
}

Value join(const Value &Old, const Value &New, bool Widens) {
  SmallVector<Alternative, 4> All(Old.begin(), Old.end());
  auto Add = [&](Condition When, const Datum &Is, bool MayGrow) {
    for (Alternative &Known : All)
      if (std::optional<Datum> Both = merge(Known.Is, Is, Widens)) {
        // A list that a probe lengthens keeps each length to its own world.
        if (MayGrow && Known.When != When && !(Is == Known.Is) &&
            !(Is.is<Vague>() && When.implies(Known.When)))
          continue;
        Known = {Known.When | When, *Both};
        return true;
      }
    if (MayGrow)
      All.push_back({When, Is});
    return MayGrow;
  };
  for (const Alternative &Next : New) {
    const auto *Number = Next.Is.as<Integer>();
    bool Counts = Widens && !Old.empty() && Number && Number->Number != 0 &&
                  Number->Number != 1;
    if (Add(Next.When, Next.Is, !Counts && All.size() < MostPossibilities))
      continue;
    Datum TooMany = makeTerm(Vague{because("it can have too many values")});
    if (!Add(Next.When, TooMany, false))
      Add(Next.When, TooMany, true);
  }
  Value Result;
  for (const Alternative &Next : All)
    Result.add(Next.When, Next.Is);
  return Result;
}

bool isAboutModel(const Value &Shape) {
  return any_of(Shape, [](const Alternative &Next) {
    const auto *Vacant = Next.Is.as<Vague>();
    return any_of(Next.When.variables(),
                  [](VariableId World) { return World < ModelVariables; }) ||
           (Vacant && Vacant->Why->Is == Cause::Probe) ||
           any_of(Next.Is.parts(), isAboutModel);
  });
}

Value instantiate(Frame &Run, const Value &Shape, const CppType *T,
                  function_ref<Condition(const Datum &)> Choose,
                  function_ref<Value(const Cause *, const CppType *)> Make) {
  auto One = [&](const Datum &Item) -> Value {
    if (const auto *Vacant = Item.as<Vague>())
      return Make(Vacant->Why, T);
    if (const auto *Whole = Item.as<Instance>())
      return Record{
          Run.Memory.create({Whole->Class, /*IsRecord=*/true, Whole->IsExact,
                             Whole->Made, Frame::madeByProject()})};
    if (Item.parts().empty())
      return Item;
    std::vector<Value> Parts;
    for (const Value &Part : Item.parts())
      Parts.push_back(instantiate(Run, Part, nullptr, Choose, Make));
    if (!Item.is<PointerTo>())
      return Item.withParts(std::move(Parts));
    ObjectId Cell = Run.Memory.create(
        {Symbol(), false, true, nullptr, Frame::madeByProject()});
    Run.Memory[Cell].Slots[Symbol()].Initial = Parts[0];
    return Pointer{Cell};
  };

  // Later[I] is where an alternative after the Ith is possible.
  SmallVector<Condition> Later(Shape.size());
  for (size_t Index = Shape.size(); Index-- > 1;)
    Later[Index - 1] = Later[Index] | Shape.begin()[Index].When;
  Value Result;
  Condition Rest = Condition::always();
  for (auto [Index, Next] : enumerate(Shape)) {
    Condition Taken = Rest;
    if (Index + 1 < Shape.size())
      Taken &= Next.When &
               (Next.When.meets(Later[Index]) ? ~Later[Index] | Choose(Next.Is)
                                              : Condition::always());
    Result.add(Taken, One(Next.Is));
    Rest &= ~Taken;
  }
  return Result;
}

Value instantiate(Frame &Run, const Value &Shape, const CppType *T,
                  const Cause *Why) {
  if (isAboutModel(Shape) && Why->Is < Cause::Probe)
    Why = Cause::of(Cause::Probe, Why->Where, Why->Why.text());
  return instantiate(
      Run, Shape, T,
      [&](const Datum &) { return Run.Symbols.freshCondition(Why); },
      [&](const Cause *Own, const CppType *Type) {
        return Run.unknown(Type ? *Type : Run.Code.type(Symbol()),
                           Cause::worse(Why, Own));
      });
}

void forEachInside(const Value &Shape,
                   function_ref<void(const Datum &)> Visit) {
  for (const Alternative &Next : Shape)
    if (Next.When.isPossible()) {
      Visit(Next.Is);
      for (const Value &Part : Next.Is.parts())
        forEachInside(Part, Visit);
    }
}

std::optional<Symbol> onlyString(const Value &Item) {
  Value InFact = Item.under(Condition::actual());
  if (const auto *Name = (InFact.empty() ? Item : InFact).only<String>())
    return Name->Text;
  return std::nullopt;
}

} // namespace torch_tidy
