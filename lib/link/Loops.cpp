#include "lib/link/Loops.h"
#include "lib/link/Shape.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

/// A loop is unrolled until it has made this many turns, or cost this much.
constexpr unsigned MostTurns = 64, MostTurnsThatSplit = 8;
constexpr uint64_t MostEffort = 20'000;
/// After this many passes, what still changes is lost.
constexpr unsigned MostLoopPasses = 5;

namespace {

/// The slots that a loop changes, and a shape for all that each can hold.
class Changing {
public:
  explicit Changing(Frame &Run)
      : Run(Run), Why(Run.lostHere("it changes in this loop")) {}

  /// Takes in a turn. Returns whether it did something new.
  bool add(ArrayRef<Heap::Change> Changes) {
    bool Grew = false;
    if (++Passes == 1)
      OlderObjects = Run.Memory.ownCount();
    for (const auto &[Place, Before] : Changes) {
      // Each pass finds new unknown objects, and writes to them anew.
      if (!(Place.Object & FromCaller) && Place.Object >= OlderObjects)
        continue;
      auto [Known, IsNew] = Shapes.insert({{Place.Object, Place.Field}, {}});
      if (IsNew)
        Known->second = cover(Value(), Before);
      Grew |= IsNew;
    }
    for (auto &[Place, Shape] : Shapes) {
      if (Shape.only<Vague>() && Shape.only<Vague>()->Why->Is >= Cause::Probe)
        continue;
      Value Wider = cover(Shape, Run.load(Pointer{Place.first, Place.second}));
      if (Wider == Shape)
        continue;
      Shape = Passes <= (Run.IsCoarse ? 1 : MostLoopPasses)
                  ? Wider
                  : makeTerm(Vague{
                        Cause::of(Cause::Probe, Why->Where, Why->Why.text())});
      Grew = true;
    }
    return Grew;
  }

  /// Gives each slot any of its values.
  void generalise() {
    SaveAndRestore Quietly(Run.IsReplaying, true);
    for (auto &[Place, Shape] : Shapes)
      Run.store(Pointer{Place.first, Place.second},
                instantiate(Run, Shape, nullptr, Why));
  }

private:
  Value cover(const Value &Shape, const Value &Item) {
    Value Own = shapeOf(Run, Item);
    // What is made from the shape is not what these pointers lead to.
    Run.lose(Item, Why);
    // A counter would otherwise take a pass to be seen as one.
    if (Own.only<Integer>() && Shape.only<Integer>() && Own != Shape)
      return makeTerm(Vague{Why});
    return join(Shape, Own, /*Widens=*/true);
  }

  Frame &Run;
  const Cause *Why;
  MapVector<std::pair<ObjectId, Symbol>, Value> Shapes;
  unsigned Passes = 0;
  size_t OlderObjects = 0;
};

} // namespace

bool LoopCounters::isHidden(const node::Loop &Loop) {
  const auto *Test = F[Loop.Condition].as<node::Binary>();
  const auto *Body = F[Loop.Body].as<node::Sequence>();
  if (!Test || !Body || Body->Items.empty())
    return false;
  const auto *Read = F[Test->Left].as<node::Load>();
  const auto *Step = F[Body->Items.back()].as<node::Update>();
  if (!Read || !Step || !is_contained({"+", "-"}, Step->Operator.text()))
    return false;
  const auto *Tested = F[Read->Address].as<node::Local>(),
             *Stepped = F[Step->Address].as<node::Local>();
  const auto *Stride = F[Step->Item].as<node::Integer>();
  if (!Tested || !Stepped || Tested->Index != Stepped->Index || !Stride ||
      !Stride->Number)
    return false;
  if (Mentions.empty()) {
    Mentions.resize(F.Variables.size());
    for (const Node &Next : F.Nodes)
      if (const auto *Named = Next.as<node::Local>())
        ++Mentions[Named->Index];
  }
  return Mentions[Tested->Index] == 2;
}

void repeat(Frame &Run, function_ref<Condition(std::optional<unsigned>)> GoesOn,
            function_ref<void()> Body, bool HidesCounter) {
  SaveAndRestore Inside(Run.LoopDepth, Run.LoopDepth + 1);
  Changing Slots(Run);
  // What a probe would do with another answer is not worth more turns.
  Condition Real =
      Run.Here.isPossible() ? Condition::actual() : Condition::always();
  Condition Done;
  uint64_t Start = Run.Effort;
  bool IsExact = true;
  unsigned Splits = 0;
  for (unsigned Turn = 0; ConditionTable::fuel() > 0; ++Turn) {
    if (!IsExact)
      Slots.generalise();
    std::vector<Heap::Change> Changes;
    bool HasForgotten = false;
    Condition Test, Before = Run.Here;
    {
      Heap::Journal Writes(Run.Memory);
      Test = GoesOn(IsExact ? std::optional(Turn) : std::nullopt);
      if (Turn > 0 && !(Run.Here & Test).meets(Real))
        break;
      Done |= Run.Here & ~Test;
      Run.Here &= Test;
      if (Run.Here.isNever())
        break;
      Body();
      Changes = std::move(Writes.Changes);
      HasForgotten = Writes.HasForgotten;
    }
    if (!Run.Here.meets(Real))
      break;
    bool IsCertain =
        (Before & Real & ~Test).isNever() ||
        Test.given(Before & Real) == Test.given(Before & Real).may();
    Splits += Run.Here != Before;
    bool IsRepeated = HidesCounter && IsExact && IsCertain && Turn > 0 &&
                      Changes.size() == 1 && !HasForgotten;
    if (IsExact && !IsRepeated && !Run.IsCoarse && IsCertain &&
        !Changes.empty() && Turn < MostTurns && Splits < MostTurnsThatSplit &&
        Run.Effort - Start < MostEffort)
      continue;
    bool Grew = Slots.add(Changes);
    if (IsRepeated)
      Slots.generalise();
    // One more turn always follows the first, as it may find things lost.
    if (IsRepeated || (!Grew && !IsExact)) {
      // These paths stand for all later turns, and leave as the loop lets them.
      Test = GoesOn(std::nullopt);
      if (Run.Here.implies(Test))
        Run.Left.Aborted |= std::exchange(Run.Here, Condition::never());
      break;
    }
    IsExact = false;
  }
  Run.Here |= Done;
}

void forEachItem(Frame &Run, const Value &Address, const Datum &Whole,
                 function_ref<void(const Value &)> Body) {
  std::optional<ArrayRef<Value>> Items = itemsOf(Whole);
  uint64_t Start = Run.Effort;
  size_t Next = 0;
  if (Items) {
    SaveAndRestore Inside(Run.LoopDepth, Run.LoopDepth + 1);
    for (; Next < Items->size() && Run.Effort - Start < 8 * MostEffort &&
           !Run.Here.isNever();
         ++Next)
      Body(Frame::partOf(Address, Next));
    if (Next == Items->size() || Run.Here.isNever())
      return;
  }

  const Cause *Why =
      Run.lostHere("it is an item of a list that is not followed");
  static const Symbol Size("size");
  const CppType &Count = Run.Code.type(Symbol("unsigned long"));
  if (Items)
    Run.store(Address,
              Run.Symbols.fresh(Cause::worse(Why, Run.causeOf(Whole))));
  if (Items)
    Run.lose(Whole, Why);
  repeat(
      Run,
      [&](std::optional<unsigned> Turn) {
        if (Turn && Whole.is<Unknown>())
          return Run.truth(Run.derive(Count, Size, Whole));
        const auto *Open = Whole.as<List>();
        return Run.Symbols.freshCondition(
            Turn && Open && Open->Length
                ? Open->Length
                : Cause::worse(Why, Run.causeOf(Whole)));
      },
      [&, Turn = 0]() mutable {
        // The first item of an input is an input.
        Body(Frame::partOf(Address, Whole.is<Unknown>() && Turn++ == 0
                                        ? 0
                                        : Pointer::AnyItem));
      });
}

} // namespace torch_tidy
