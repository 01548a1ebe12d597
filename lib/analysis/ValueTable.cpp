#include "lib/analysis/ValueTable.h"
#include "llvm/ADT/STLExtras.h"

namespace torch_tidy {

ValueTable::ValueTable() {
  make(Op::Unknown);
  make(Op::True);
  make(Op::False);
}

ValueId ValueTable::make(const Value &Term) {
  auto [Entry, IsNew] = Ids.try_emplace(
      {uint8_t(Term.Is), Term.A, Term.B, Term.C, Term.Text, Term.Number},
      Values.size());
  if (IsNew)
    Values.push_back(Term);
  return Entry->second;
}

ValueId ValueTable::fresh(Value Term) {
  Values.push_back(Term);
  return Values.size() - 1;
}

ValueId ValueTable::negate(ValueId A) {
  if (A == TrueValue || A == FalseValue)
    return A == TrueValue ? FalseValue : TrueValue;
  return A == UnknownValue ? A : make(Op::Not, A);
}

ValueId ValueTable::both(ValueId A, ValueId B) {
  if (A == TrueValue || B == FalseValue)
    return B;
  return B == TrueValue || A == FalseValue ? A : make(Op::And, A, B);
}

ValueId ValueTable::oneOf(ValueId A, ValueId B) {
  if (A == FalseValue || B == TrueValue)
    return B;
  return B == FalseValue || A == TrueValue ? A : make(Op::Or, A, B);
}

// A path's condition is a chain of Ands, each of a prefix and one more test.
ValueId ValueTable::commonPrefix(ValueId A, ValueId B) const {
  while (A != B) {
    ValueId &Longer = A > B ? A : B;
    if (Values[Longer].Is != Op::And)
      return TrueValue;
    Longer = Values[Longer].A;
  }
  return A;
}

/// Keeps the fork in the result, so that a test whose two outcomes both lead
/// here is seen not to matter.
ValueId ValueTable::joinPaths(ValueId A, ValueId B) {
  ValueId Prefix = commonPrefix(A, B);
  if (Prefix == A || Prefix == B)
    return Prefix;
  auto Split = [&](ValueId Path) {
    ValueId Rest = TrueValue;
    for (; Values[Path].Is == Op::And && Values[Path].A != Prefix;
         Path = Values[Path].A)
      Rest = both(Values[Path].B, Rest);
    return std::pair(splitGuard(Values, Path).second, Rest);
  };
  auto [TestA, RestA] = Split(A);
  auto [TestB, RestB] = Split(B);
  if (!areOpposite(Values, TestA, TestB))
    return both(Prefix, oneOf(both(TestA, RestA), both(TestB, RestB)));
  return both(Prefix,
              RestA == RestB ? RestA : make(Op::Branch, TestA, RestA, RestB));
}

ValueId ValueTable::anyPath(llvm::SmallVector<ValueId> Guards) {
  // The search for the two that forked last is quadratic.
  constexpr size_t MostCompared = 12;
  llvm::erase(Guards, FalseValue);
  while (Guards.size() > 1) {
    size_t First = Guards.size() - std::min(Guards.size(), MostCompared);
    size_t Left = First, Right = First + 1;
    for (size_t I = First; I < Guards.size(); ++I)
      for (size_t J = I + 1; J < Guards.size(); ++J)
        if (commonPrefix(Guards[I], Guards[J]) >
            commonPrefix(Guards[Left], Guards[Right]))
          std::tie(Left, Right) = std::pair(I, J);
    Guards[Left] = joinPaths(Guards[Left], Guards[Right]);
    Guards.erase(Guards.begin() + Right);
  }
  return Guards.empty() ? FalseValue : Guards.front();
}

ValueId ValueTable::either(ValueId A, ValueId B) {
  return A == B ? A : make(Op::Either, A, B);
}

ValueId ValueTable::when(ValueId Condition, ValueId A) {
  return Condition == TrueValue ? A : make(Op::When, Condition, A);
}

ValueId ValueTable::derived(ValueId A, ValueId B) {
  auto SaysNothing = [&](ValueId Id) {
    return llvm::is_contained({Op::Unknown, Op::True, Op::False, Op::Empty,
                               Op::Integer, Op::String, Op::Tensor},
                              Values[Id].Is);
  };
  if (SaysNothing(A) && SaysNothing(B))
    return UnknownValue;
  return fresh({Op::Derived, SaysNothing(A) ? UnknownValue : A,
                SaysNothing(B) ? UnknownValue : B});
}

void ValueTable::closeLoop(ValueId Carried, ValueId AfterTurn) {
  ValueId Known = Values[Carried].B;
  ValueId Joined = Known == Carried ? AfterTurn : either(Known, AfterTurn);
  Values[Carried].B = Joined;
}

static void forEachRoot(Function &F,
                        llvm::function_ref<void(ValueId &)> Visit) {
  auto VisitAll = [&](auto &...Ids) { (Visit(Ids), ...); };
  VisitAll(F.Result, F.Returns);
  llvm::for_each(F.Outputs, Visit);
  for (Call &C : F.Calls) {
    VisitAll(C.At.Guard, C.Object);
    llvm::for_each(C.Arguments, Visit);
  }
  for (Store &S : llvm::concat<Store>(F.Stores, F.Results))
    VisitAll(S.At.Guard, S.Item);
  for (Access &A : F.Accesses)
    VisitAll(A.At.Guard, A.Result);
  for (Registration &R : F.Registrations)
    VisitAll(R.At.Guard, R.Owner, R.Name, R.Item);
  for (Event &E : F.Events)
    VisitAll(E.At.Guard, E.Subject, E.Argument);
}

void ValueTable::moveInto(Function &F) {
  std::vector<bool> Used(Values.size());
  std::vector<ValueId> Pending{UnknownValue, TrueValue, FalseValue};
  forEachRoot(F, [&](ValueId &Id) { Pending.push_back(Id); });
  while (!Pending.empty()) {
    ValueId Id = Pending.back();
    Pending.pop_back();
    if (!Used[Id])
      Pending.insert(Pending.end(), {Values[Id].A, Values[Id].B, Values[Id].C});
    Used[Id] = true;
  }
  std::vector<ValueId> NewId(Values.size());
  for (ValueId Id = 0; Id < Values.size(); ++Id)
    if (Used[Id]) {
      NewId[Id] = F.Values.size();
      F.Values.push_back(Values[Id]);
    }
  for (Value &Term : F.Values)
    for (ValueId *Operand : {&Term.A, &Term.B, &Term.C})
      *Operand = NewId[*Operand];
  forEachRoot(F, [&](ValueId &Id) { Id = NewId[Id]; });
}

} // namespace torch_tidy
