#include "lib/link/Value.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace torch_tidy {

const Cause *Cause::input() {
  static const Cause Outside{Input, {}, Symbol("it comes from outside")};
  return &Outside;
}

const Cause *Cause::of(Kind Is, Location Where, const Twine &Why) {
  return Is == Input ? input() : intern(Cause{Is, Where, Symbol(Why.str())});
}

ArrayRef<Value> Datum::parts() const {
  const Term *Whole = as<Term>();
  return Whole && Whole->Parts ? ArrayRef(*Whole->Parts) : ArrayRef<Value>();
}

Datum Datum::withParts(std::vector<Value> Parts) const {
  Term Result{as<Term>()->Head};
  if (!Parts.empty())
    Result.Parts = std::make_shared<std::vector<Value>>(std::move(Parts));
  return Result;
}

bool Datum::operator==(const Datum &Other) const {
  if (Is.index() != Other.Is.index())
    return false;
  return std::visit(
      makeVisitor(
          [](const Null &) { return true; },
          [&](const Integer &A) {
            return A.Number == Other.as<Integer>()->Number;
          },
          [&](const String &A) { return A.Text == Other.as<String>()->Text; },
          [&](const Unknown &A) {
            const Unknown &B = *Other.as<Unknown>();
            return A.Id == B.Id && A.Offset == B.Offset;
          },
          [&](const Pointer &A) {
            const Pointer &B = *Other.as<Pointer>();
            return A.Object == B.Object && A.Field == B.Field &&
                   A.Path == B.Path;
          },
          [&](const Record &A) {
            return A.Object == Other.as<Record>()->Object;
          },
          [&](const Callee &A) {
            return A.Function == Other.as<Callee>()->Function;
          },
          [&](const Term &A) {
            const Term &B = *Other.as<Term>();
            return A.Head == B.Head &&
                   (A.Parts == B.Parts || parts() == Other.parts());
          }),
      Is);
}

void Datum::addTo(Fingerprint &Key) const {
  Key(uint8_t(Is.index()));
  std::visit(makeVisitor(
                 [&](const Pointer &Address) {
                   Key(Address.Object);
                   Key(Address.Field);
                   Key(Address.Path.size());
                   for (int32_t Index : Address.Path)
                     Key(Index);
                 },
                 [&](const Term &Whole) {
                   Key(Whole.Head);
                   Key(parts().size());
                   for (const Value &Part : parts())
                     Part.addTo(Key);
                 },
                 [&](const auto &Plain) { Key(Plain); }),
             Is);
}

Value Value::truthOf(Condition Holds) {
  return choice(Holds, Integer{1}, Integer{0});
}

Value Value::choice(Condition Test, const Value &Then, const Value &Else) {
  if (Test.isConstant())
    return Test.isAlways() ? Then : Else;
  Value Result;
  Result.add(~Test, Else);
  Result.add(Test, Then);
  return Result;
}

void Value::add(Condition When, const Datum &Is, uint32_t Given) {
  if (When.isNever())
    return;
  for (Alternative &Known : Alternatives)
    if (Known.Is == Is) {
      Known.When |= When;
      return;
    }
  Alternatives.push_back({When, Is, Given});
}

void Value::add(Condition When, const Value &More) {
  for (const Alternative &Next : More)
    add(When & Next.When, Next.Is, Next.Given);
}

Value Value::under(Condition Here) const {
  Value Result;
  for (const Alternative &Next : *this)
    if (size() == 1 || Next.When.meets(Here))
      Result.Alternatives.push_back(Next);
  if (Result.size() == 1)
    Result.Alternatives[0].When = Condition::always();
  return Result;
}

uint32_t Value::given() const {
  for (const Alternative &Next : *this) {
    if (Next.Given)
      return Next.Given;
    for (const Value &Part : Next.Is.parts())
      if (uint32_t Given = Part.given())
        return Given;
  }
  return 0;
}

Value Value::givenAs(uint32_t Given) const {
  Value Result = *this;
  for (Alternative &Next : Result.Alternatives)
    if (!Next.Given)
      Next.Given = Given;
  return Result;
}

bool Value::operator==(const Value &Other) const {
  return std::equal(begin(), end(), Other.begin(), Other.end(),
                    [](const Alternative &A, const Alternative &B) {
                      return A.When == B.When && A.Is == B.Is;
                    });
}

void Value::addTo(Fingerprint &Key) const {
  Key(size());
  for (const Alternative &Next : *this) {
    Key(Next.When);
    Next.Is.addTo(Key);
  }
}

std::optional<ArrayRef<Value>> itemsOf(const Datum &Item) {
  if (const List *Whole = Item.as<List>(); Whole && !Whole->IsOpen)
    return Item.parts();
  return std::nullopt;
}

} // namespace torch_tidy
