#include "lib/core/Value.h"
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

bool testOneThing(const std::vector<Value> &Values, ValueId A, ValueId B) {
  auto LastTest = [&](ValueId Id) {
    return Values[Id].Is == Op::And ? Values[Id].B : Id;
  };
  auto Subject = [&](ValueId Id) {
    while (Values[Id].Is == Op::Not || Values[Id].Is == Op::Equal)
      Id = Values[Id].A;
    return Id;
  };
  A = LastTest(A);
  B = LastTest(B);
  return A != B && Subject(A) == Subject(B);
}

} // namespace torch_tidy
