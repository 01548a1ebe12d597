#include "lib/summary/Value.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace torch_tidy {

/// The terms whose conjunction is \p Condition.
static llvm::DenseSet<ValueId> conjuncts(const std::vector<Value> &Values,
                                         ValueId Condition) {
  llvm::DenseSet<ValueId> Terms;
  llvm::SmallVector<ValueId> Pending{Condition};
  while (!Pending.empty()) {
    ValueId Next = Pending.pop_back_val();
    if (!Terms.insert(Next).second)
      continue;
    if (Values[Next].Is == Op::And)
      Pending.append({Values[Next].A, Values[Next].B});
    else if (Values[Next].Is == Op::Asserted)
      Pending.push_back(Values[Next].A);
  }
  return Terms;
}

bool implies(const std::vector<Value> &Values, ValueId Given,
             ValueId Condition) {
  llvm::DenseSet<ValueId> Known = conjuncts(Values, Given);
  llvm::SmallVector<ValueId> Pending{Condition};
  while (!Pending.empty()) {
    ValueId Next = Pending.pop_back_val();
    const Value &Term = Values[Next];
    // A path that fails an assertion ends there, so it cannot matter.
    if (Next == TrueValue || Known.contains(Next) || Term.Is == Op::Asserted)
      continue;
    if (Term.Is != Op::And && Term.Is != Op::Branch)
      return false;
    Pending.append({Term.Is == Op::And ? Term.A : Term.C, Term.B});
  }
  return true;
}

std::pair<ValueId, ValueId> splitGuard(const std::vector<Value> &Values,
                                       ValueId Guard) {
  if (Values[Guard].Is == Op::And)
    return {Values[Guard].A, Values[Guard].B};
  return {TrueValue, Guard};
}

bool areOpposite(const std::vector<Value> &Values, ValueId A, ValueId B) {
  auto Denies = [&](ValueId X, ValueId Y) {
    return Values[X].Is == Op::Not && Values[X].A == Y;
  };
  return Denies(A, B) || Denies(B, A);
}

bool testOneThing(const std::vector<Value> &Values, ValueId A, ValueId B) {
  auto Subject = [&](ValueId Id) {
    while (Values[Id].Is == Op::Not || Values[Id].Is == Op::Equal)
      Id = Values[Id].A;
    return Id;
  };
  A = splitGuard(Values, A).second;
  B = splitGuard(Values, B).second;
  return A != B && Subject(A) == Subject(B);
}

} // namespace torch_tidy
