#include "lib/link/Operators.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torch_tidy {

static const Cause *worstOf(Frame &Run, const Datum &A, const Datum &B) {
  return Cause::worse(Run.causeOf(A), Run.causeOf(B));
}

/// A comparison that has no rule.
static Condition undecided(Frame &Run, Symbol Operator, const Datum &A,
                           const Datum &B) {
  const Cause *First = Run.causeOf(A), *Second = Run.causeOf(B);
  const Cause *Why = Cause::worse(First, Second);
  const Cause *Other = Why == First ? Second : First;
  // An input can be on either side of whatever number the model holds.
  if (A.is<Unknown>() && B.is<Unknown>() && Other->Is <= Cause::Data &&
      Why->Is != Cause::Lost && Why->Is != Cause::Failed)
    Why = Other;
  bool CanAgree =
      (A.is<Unknown>() || B.is<Unknown>()) &&
      all_of(ArrayRef<Datum>{A, B}, [](const Datum &One) {
        return !One.is<Pointer>() && !One.is<Record>() && One.parts().empty();
      });
  if (!Why || (Why->Is == Cause::Input && !CanAgree))
    Why = Run.lostHere("this comparison is not followed");
  return ~Run.Symbols.less(Run.Symbols.derive(Operator, {A, B}, Why, Boolean),
                           1);
}

std::optional<double> realOf(const Datum &Item) {
  double Number = 0;
  if (const auto *Whole = Item.as<Integer>())
    return Whole->Number;
  if (Item.is<Real>() && !Item.as<Real>()->Digits.text().getAsDouble(Number))
    return Number;
  return std::nullopt;
}

/// How far \p A is past \p B, if both point into one list.
static std::optional<int64_t> distance(const Datum &A, const Datum &B) {
  const auto *X = A.as<Pointer>(), *Y = B.as<Pointer>();
  if (!X || !Y || X->Object != Y->Object || X->Field != Y->Field ||
      X->Path.empty() || X->Path.size() != Y->Path.size() ||
      ArrayRef(X->Path).drop_back() != ArrayRef(Y->Path).drop_back() ||
      is_contained(X->Path, Pointer::AnyItem) ||
      is_contained(Y->Path, Pointer::AnyItem))
    return std::nullopt;
  return X->Path.back() - Y->Path.back();
}

static Condition isEqual(Frame &Run, Datum A, Datum B) {
  static const Symbol Equal("==");
  if (B.is<Unknown>() &&
      (!A.is<Unknown>() || B.as<Unknown>()->Id < A.as<Unknown>()->Id))
    std::swap(A, B);
  if (const auto *Vacant = A.as<Unknown>()) {
    if (const auto *Number = B.as<Integer>())
      return Run.Symbols.equals(*Vacant, Number->Number);
    if (const auto *Text = B.as<String>(); Text && !Vacant->Offset)
      return Run.Symbols.equals(*Vacant, Text->Text);
    if (B.is<Null>())
      return Run.Symbols.equals(*Vacant, 0);
    if (const auto *Other = B.as<Unknown>(); Other && Other->Id == Vacant->Id)
      return Condition::when(Other->Offset == Vacant->Offset);
    return undecided(Run, Equal, A, B);
  }
  if (A.is<Null>() || B.is<Null>())
    return ~Run.truth(A.is<Null>() ? B : A);
  if (!A.is<Term>() && !B.is<Term>() && !A.is<Pointer>() && !B.is<Pointer>())
    return Condition::when(A == B);
  if (realOf(A) && realOf(B))
    return Condition::when(*realOf(A) == *realOf(B));
  if (std::optional<int64_t> Apart = distance(A, B))
    return Condition::when(*Apart == 0);
  if (const auto *X = A.as<Pointer>(), *Y = B.as<Pointer>();
      X && Y && X->Path.empty() && Y->Path.empty()) {
    // Two cells that were each made unknown may be one.
    auto IsOwn = [&](ObjectId Id) {
      return !(Id & FromCaller) && !Run.Memory[Id].Is.Unseen;
    };
    if (A == B ||
        ((IsOwn(X->Object) || IsOwn(Y->Object)) && !Run.load(A).only<Record>()))
      return Condition::when(A == B);
  }
  if (B.is<Prefixed>())
    std::swap(A, B);
  if (A.is<Prefixed>() && B.is<String>() &&
      !B.as<String>()->Text.text().starts_with(A.as<Prefixed>()->Start.text()))
    return Condition::never();
  return undecided(Run, Equal, A, B);
}

static Condition isLess(Frame &Run, const Datum &A, const Datum &B) {
  static const Symbol Less("<");
  const auto *X = A.as<Unknown>(), *Y = B.as<Unknown>();
  const auto *I = A.as<Integer>(), *J = B.as<Integer>();
  if (I && J)
    return Condition::when(I->Number < J->Number);
  if (X && J)
    return Run.Symbols.less(*X, J->Number);
  if (I && Y)
    return I->Number == INT64_MAX ? Condition::never()
                                  : ~Run.Symbols.less(*Y, I->Number + 1);
  if (X && Y && X->Id == Y->Id)
    return Condition::when(X->Offset < Y->Offset);
  if (realOf(A) && realOf(B))
    return Condition::when(*realOf(A) < *realOf(B));
  if (std::optional<int64_t> Apart = distance(A, B))
    return Condition::when(*Apart < 0);
  return undecided(Run, Less, A, B);
}

using Comparison = Condition (*)(Frame &, const Datum &, const Datum &);

static Condition compare(Frame &Run, const Value &Left, const Value &Right,
                         Comparison Test) {
  if (Left.empty() || Right.empty())
    return Run.truth(Value());
  Condition Holds;
  for (const Alternative &A : Left)
    for (const Alternative &B : Right)
      if (Condition Both = A.When & B.When; Both.meets(Run.Here))
        Holds |= Both & Test(Run, A.Is, B.Is);
  return Holds;
}

Condition areEqual(Frame &Run, const Value &Left, const Value &Right) {
  return compare(Run, Left, Right,
                 [](Frame &Run, const Datum &A, const Datum &B) {
                   return isEqual(Run, A, B);
                 });
}

static std::optional<int64_t> calculate(StringRef Operator, int64_t A,
                                        int64_t B) {
  if (Operator == "+")
    return checkedAdd(A, B);
  if (Operator == "-")
    return checkedSub(A, B);
  if (Operator == "*")
    return checkedMul(A, B);
  if ((Operator == "/" || Operator == "%") && B > 0)
    return Operator == "/" ? A / B : A % B;
  if ((Operator == "<<" || Operator == ">>") && A >= 0 && B >= 0 && B < 62)
    return Operator == ">>" ? A >> B : checkedMul(A, int64_t(1) << B);
  return StringSwitch<std::optional<int64_t>>(Operator)
      .Case("&", A & B)
      .Case("|", A | B)
      .Case("^", A ^ B)
      .Default(std::nullopt);
}

/// \p Address, moved along by \p Steps items.
static Value advance(Frame &Run, Pointer Address, const Datum &Steps,
                     bool Backwards, const CppType &T) {
  const auto *Count = Steps.as<Integer>();
  if (Count && Count->Number == 0)
    return Address;
  if (Count && (Count->Number > INT16_MAX || Count->Number < INT16_MIN))
    Count = nullptr;
  int32_t By = Count ? int32_t(Backwards ? -Count->Number : Count->Number) : 0;
  if (!Address.Path.empty()) {
    int32_t &Index = Address.Path.back();
    if (Count && Index != Pointer::AnyItem && Index + By >= 0) {
      Index += By;
      return Address;
    }
    // An index that is not known is each of those that the list has.
    Pointer Whole = Address;
    Whole.Path.pop_back();
    Value Held = Run.load(Whole);
    if (Held.size() == 1 && Index == 0 && !Backwards && Steps.is<Unknown>())
      if (auto Items = itemsOf(Held.begin()->Is);
          Items && Items->size() <= 16 && !Items->empty()) {
        Value Result = Frame::partOf(Whole, 0);
        for (size_t Next = 1; Next < Items->size(); ++Next)
          Result = Value::choice(Run.Symbols.equals(*Steps.as<Unknown>(), Next),
                                 Frame::partOf(Whole, Next), Result);
        return Result;
      }
    Index = Pointer::AnyItem;
    return Address;
  }
  // The items of an array from outside, as argv is, are slots of one object.
  const Identity &Is = Run.Memory[Address.Object].Is;
  if (Count && !Is.IsRecord && Is.Unseen && Is.Unseen->Is == Cause::Input) {
    int64_t Index = 0;
    Address.Field.text().getAsInteger(10, Index);
    Address.Field = Index + By ? Symbol(itostr(Index + By)) : Symbol();
    return Address;
  }
  const Cause *Why =
      Cause::worse(Run.lostHere("its address is calculated with"),
                   worstOf(Run, Address, Steps));
  Run.lose(Address, Why);
  return Run.Symbols.fresh(Why);
}

static std::optional<Bounds> rangeOf(Frame &Run, const Datum &Item) {
  if (const auto *Known = Item.as<Integer>())
    return Bounds{Known->Number, Known->Number};
  if (const auto *Vacant = Item.as<Unknown>())
    return Run.Symbols.rangeOf(*Vacant);
  return std::nullopt;
}

static bool areIndependent(Frame &Run, const Datum &A, const Datum &B) {
  const auto *X = A.as<Unknown>(), *Y = B.as<Unknown>();
  return !X || !Y ||
         none_of(Run.Symbols.originOf(X->Id).Sources, [&](UnknownId Source) {
           return is_contained(Run.Symbols.originOf(Y->Id).Sources, Source);
         });
}

Value deriveNumber(Frame &Run, StringRef Operator, const Datum &A,
                   const Datum &B, const CppType &T) {
  std::optional<Bounds> Left = rangeOf(Run, A), Right = rangeOf(Run, B);
  const Cause *Why = worstOf(Run, A, B);
  if ((T.Is != CppType::Integer && T.Is != CppType::Character) || !Left ||
      !Right || !Why)
    return Run.derive(T, Symbol(Operator), {A, B});
  // A small signed type is calculated with as an int, and so may wrap round.
  bool MayWrap = T.Low < 0 && boundsOf(T).isTelling() &&
                 !is_contained({"min", "max"}, Operator);
  Image Result = MayWrap ? Image{boundsOf(T)}
                         : imageOf(Operator, *Left, *Right, boundsOf(T),
                                   areIndependent(Run, A, B));
  if (Why->Is == Cause::Input && !Result.IsFilled)
    Why = Run.lostHere("which values this calculation can give is not known");
  return Run.Symbols.derive(Symbol(Operator), {A, B}, Why, Result.Range);
}

static Value calculate(Frame &Run, StringRef Operator, Datum A, Datum B,
                       const CppType &T) {
  bool Adds = Operator == "+", Subtracts = Operator == "-";
  if (Adds && (A.is<Integer>() || B.is<Pointer>()) && !B.is<Integer>())
    std::swap(A, B);
  if (std::optional<int64_t> Apart = distance(A, B); Apart && Subtracts)
    return Integer{*Apart};
  if (A.is<Pointer>() && !B.is<Pointer>() && (Adds || Subtracts))
    return advance(Run, *A.as<Pointer>(), B, Subtracts, T);
  if (A.is<Null>() && T.Is == CppType::Pointer)
    return A;
  const auto *Right = B.as<Integer>();
  Bounds Range = boundsOf(T);
  // The largest number stands for all that are larger.
  if (const auto *Left = A.as<Integer>();
      Left && Right && Left->Number != INT64_MAX && Right->Number != INT64_MAX)
    if (auto Result = calculate(Operator, Left->Number, Right->Number);
        Result && *Result >= Range.Low && *Result <= Range.High)
      return Integer{*Result};
  if (const auto *Vacant = A.as<Unknown>();
      Vacant && Right && (Adds || Subtracts))
    if (auto Offset = calculate(Operator, Vacant->Offset, Right->Number))
      if (Bounds Moved = Run.Symbols.rangeOf({Vacant->Id, *Offset});
          !Moved.isTelling() || Range.holds(Moved))
        return Unknown{Vacant->Id, *Offset};
  return deriveNumber(Run, Operator, A, B, T);
}

static Value memberAt(Frame &Run, const Value &Object, const Value &Member) {
  return Run.each(Run.load(Object), [&](const Datum &Whole) {
    return Run.each(Member, [&](const Datum &Id) -> Value {
      if (Whole.is<Record>() && Id.is<String>())
        return Pointer{Whole.as<Record>()->Object, Id.as<String>()->Text};
      const Cause *Why =
          Run.lostHere("which member this is, is not known", Cause::Probe);
      Run.lose(Object, Why);
      return Run.Symbols.fresh(Why);
    });
  });
}

static size_t countUnknowns(const Value &Item) {
  return count_if(
      Item, [](const Alternative &Next) { return Next.Is.is<Unknown>(); });
}

Value applyOperator(Frame &Run, StringRef Operator, const Value &Left,
                    const Value &Right, const CppType &T) {
  // Each pair of unknowns is a new unknown.
  constexpr size_t MostPairs = 4;
  size_t OnLeft = countUnknowns(Left), OnRight = countUnknowns(Right);
  if (std::max(OnLeft, OnRight) > 1 &&
      std::max(OnLeft * Right.size(), OnRight * Left.size()) > MostPairs)
    return applyOperator(Run, Operator,
                         Run.mergeUnknowns(Left, 1).under(Run.Here),
                         Run.mergeUnknowns(Right, 1).under(Run.Here), T);
  if (Operator == ".*")
    return memberAt(Run, Left, Right);
  if (Operator == "==" || Operator == "!=") {
    Condition Same = areEqual(Run, Left, Right);
    return Value::truthOf(Operator == "==" ? Same : ~Same);
  }
  if (Operator == "<" || Operator == ">=") {
    Condition Below = compare(Run, Left, Right, isLess);
    return Value::truthOf(Operator == "<" ? Below : ~Below);
  }
  if (Operator == ">" || Operator == "<=")
    return applyOperator(Run, Operator == ">" ? "<" : ">=", Right, Left, T);
  // A sum of unknowns would have an alternative for each path that adds to it.
  if (Left.size() * Right.size() > 2 && T.Is != CppType::Pointer &&
      (Left.only<Unknown>() || Right.only<Unknown>()) &&
      boundsOf(T).High != 0 && T.Is != CppType::Record)
    return Run.Symbols.fresh(
        Cause::worse(Run.lostHere("it can have too many values"),
                     Cause::worse(Run.causeOf(Left), Run.causeOf(Right))));
  return Run.each(Left, [&](const Datum &A) {
    return Run.each(Right, [&](const Datum &B) {
      return calculate(Run, Operator, A, B, T);
    });
  });
}

static Datum concatenate(Frame &Run, const Datum &A, const Datum &B) {
  constexpr size_t LongestString = 1 << 16;
  const auto *Start = A.as<String>();
  if (Start && Start->Text.empty() && !B.is<Pointer>())
    return B;
  if (const auto *End = B.as<String>()) {
    if (End->Text.empty())
      return A;
    if (Start && Start->Text.text().size() < LongestString)
      return String{Symbol(Start->Text.str() + End->Text.str())};
  }
  auto RestOf = [&](const Datum &Text) {
    return Text.is<Prefixed>() && Text.parts()[0].size() == 1
               ? Text.parts()[0].begin()->Is
               : Text;
  };
  static const Symbol Join("+");
  const CppType &Any = Run.Code.type(Symbol());
  if (Start && B.is<Prefixed>())
    return makeTerm(
        Prefixed{Symbol(Start->Text.str() + B.as<Prefixed>()->Start.str())},
        B.parts());
  Value Rest = Run.derive(Any, Join, {RestOf(A), RestOf(B)});
  if (Start || A.is<Prefixed>())
    return makeTerm(Prefixed{Start ? Start->Text : A.as<Prefixed>()->Start},
                    {Rest});
  return Rest.begin()->Is;
}

Value concatenate(Frame &Run, const Value &Left, const Value &Right) {
  return Run
      .each(Left,
            [&](const Datum &A) {
              return Run.each(Right, [&](const Datum &B) -> Value {
                return concatenate(Run, A, B);
              });
            })
      .givenAs(std::max(Left.given(), Right.given()));
}

/// \p Item as the integer type \p T, where it would not do to keep it as it is.
static std::optional<Unknown> recast(Frame &Run, Unknown Item,
                                     const CppType &T) {
  if (T.Is != CppType::Integer && T.Is != CppType::Character)
    return std::nullopt;
  Bounds Own = Run.Symbols.rangeOf(Item), Range = boundsOf(T);
  const Unknowns::Origin &From = Run.Symbols.originOf(Item.Id);
  const Cause *Why = From.Why;
  // An unsigned difference may have wrapped round, and now be negative.
  bool Unwraps = From.Operation.text() == "-" && Own.Low >= 0 &&
                 !Own.isTelling() && Range.Low < 0;
  if (Range.holds(Own) && !Unwraps) {
    if (T.Is == CppType::Integer)
      return std::nullopt;
    Range = Own;
  } else if (!Unwraps && !Range.isTelling() &&
             (!Own.isTelling() || Why->Is == Cause::Input)) {
    return std::nullopt;
  } else if (Why->Is == Cause::Input && Own.isTelling()) {
    Why = Run.lostHere("it wraps round");
  }
  return Run.Symbols.derive(T.Id, Datum(Item), Why, Range);
}

Value convertNumber(Frame &Run, const Value &Item, const CppType &T) {
  if (T.Is == CppType::Bool) {
    // A lone unknown bool stays one, and so costs no condition yet.
    const auto *Vacant = Item.only<Unknown>();
    Bounds Range = Vacant ? Run.Symbols.originOf(Vacant->Id).Range : Bounds{};
    if (Range.Low == 0 && Range.High == 1 && !Vacant->Offset)
      return Item;
    return Value::truthOf(Run.truth(Item));
  }
  return Run
      .each(
          Item,
          [&](const Datum &One) -> Value {
            const auto *Number = One.as<Integer>();
            if (Number && T.Is == CppType::Real && isInt<24>(Number->Number))
              return makeTerm(Real{Symbol(itostr(Number->Number))});
            if (std::optional<double> Wide = realOf(One);
                Wide && One.is<Real>() && T.Id.text() == "float")
              return makeTerm(Real{
                  Symbol(formatv("{0}", format("%.17g", double(float(*Wide))))
                             .str())});
            Bounds Range = T.Is == CppType::Enum ? Bounds{} : boundsOf(T);
            if (const auto *Vacant = One.as<Unknown>())
              if (std::optional<Unknown> Changed = recast(Run, *Vacant, T))
                return *Changed;
            // A negative input wraps round.
            if (const auto *Vacant = One.as<Unknown>();
                Vacant && Range.Low == 0 && T.Is == CppType::Integer &&
                Run.Symbols.causeOf(*Vacant)->Is == Cause::Input)
              if (Condition IsNegative = Run.Symbols.less(*Vacant, 0);
                  IsNegative.meets(Run.Here))
                return Value::choice(
                    IsNegative,
                    Run.Symbols.fresh(Run.lostHere("it wraps round"), Range),
                    One);
            if ((Number && T.Is != CppType::Real &&
                 Number->Number >= Range.Low && Number->Number <= Range.High) ||
                (One.is<Unknown>() && T.Is != CppType::Character) ||
                (One.is<Real>() && T.Is == CppType::Real))
              return One;
            // The largest unsigned number, as npos is, is kept as the largest
            // signed.
            if (Number && Number->Number == -1 && Range.Low == 0)
              return Integer{Range.High};
            bool IsPointer = T.Is == CppType::Pointer;
            Run.lose(One,
                     Run.lostHere(IsPointer
                                      ? "its address is cast to another type"
                                      : "its address is turned into a number"));
            // A library's handle is the same under another type.
            if (IsPointer && (One.is<Term>() || One.is<Null>()))
              return One;
            return Run.derive(T, T.Id, One);
          })
      .givenAs(Item.given());
}

} // namespace torch_tidy
