#include "lib/link/Heap.h"

namespace torch_tidy {

Heap::Journal::Journal(Heap &Memory)
    : Memory(Memory), OlderObjects(Memory.Own.size()) {
  Memory.Journals.push_back(this);
}

bool Heap::Journal::covers(ObjectId Id) const {
  return (Id & FromCaller) || Id < OlderObjects || Memory[Id].Is.Unseen;
}

ObjectId Heap::create(const Identity &Is) {
  --ConditionTable::fuel();
  // What is found in a slot is there on every path, whichever finds it first.
  Own.push_back({Is, Is.Unseen ? Condition::always() : Here});
  return Own.size() - 1;
}

void Heap::adopt(const Identity &Is) {
  Given.push_back({Is, Condition::always()});
}

Value Heap::unwritten(ObjectId Owner, Symbol Field) {
  Object &Whole = (*this)[Owner];
  Condition Forgotten = Whole.Forgotten.When;
  if (!Forgotten.isNever() && Outside.isFixed(Field))
    Forgotten = Condition::never();
  // The supplier may add slots, so no reference to one is held across it.
  Value Before, Since;
  if (!Here.implies(Forgotten)) {
    if (!Whole.Slots[Field].Initial) {
      Value Found = Outside.initial(Owner, Field);
      Whole.Slots[Field].Initial = std::move(Found);
    }
    Before = *Whole.Slots[Field].Initial;
  }
  if (Here.meets(Forgotten)) {
    if (!Whole.Slots[Field].Refill) {
      Value Found = Outside.unseen(Owner, Field, Whole.Forgotten.Why);
      Whole.Slots[Field].Refill = std::move(Found);
    }
    Since = *Whole.Slots[Field].Refill;
  }
  return Value::choice(Forgotten, Since, Before);
}

Value Heap::read(ObjectId Owner, Symbol Field) {
  Object &Whole = (*this)[Owner];
  Condition Written = Whole.Slots[Field].WrittenWhen;
  Value Result = Whole.Slots[Field].Written;
  if (!Here.implies(Written))
    Result = Value::choice(Written, Result, unwritten(Owner, Field));

  Loss Escaped = Whole.Slots[Field].Escaped;
  if (!Whole.Escaped.When.isNever() && !Outside.isFixed(Field))
    Escaped.add(Whole.Escaped.When, Whole.Escaped.Why);
  if (Here.meets(Escaped.When))
    Result = Value::choice(Escaped.When,
                           Outside.unseen(Owner, Field, Escaped.Why), Result);
  return Outside.onRead(Result.under(Here));
}

void Heap::write(ObjectId Owner, Symbol Field, const Value &Item) {
  std::optional<Value> Before;
  for (Journal *Watcher : Journals)
    if (Watcher->covers(Owner)) {
      if (!Before)
        Before = read(Owner, Field);
      if (*Before != Item)
        Watcher->Changes.push_back({{Owner, Field}, *Before});
    }

  Object &Whole = (*this)[Owner];
  Slot &Target = Whole.Slots[Field];
  Condition When = Here == Whole.Born ? Condition::always() : Here;
  Target.Written = Target.WrittenWhen.implies(When)
                       ? Item
                       : Value::choice(When, Item, Target.Written);
  Target.WrittenWhen |= When;
}

void Heap::forget(ObjectId Owner, const Cause *Why) {
  Object &Whole = (*this)[Owner];
  bool WasKnown =
      !Journals.empty() && (!Here.implies(Whole.Forgotten.When) ||
                            any_of(Whole.Slots, [&](const auto &Next) {
                              return !Outside.isFixed(Next.first) &&
                                     Here.meets(Next.second.WrittenWhen);
                            }));
  for (Journal *Watcher : Journals)
    Watcher->HasForgotten |= WasKnown && Watcher->covers(Owner);
  Whole.Forgotten.add(Here, Why);
  for (auto &[Field, Target] : Whole.Slots)
    if (!Outside.isFixed(Field)) {
      Target.WrittenWhen &= ~Here;
      Target.Refill.reset();
    }
}

} // namespace torch_tidy
