#ifndef TORCH_TIDY_LIB_LINK_UNKNOWNS_H
#define TORCH_TIDY_LIB_LINK_UNKNOWNS_H

#include "lib/link/Bounds.h"
#include "lib/link/Value.h"
#include <deque>
#include <map>

namespace torch_tidy {

/// World variables below this tell models apart. The rest are inputs.
constexpr VariableId ModelVariables = WorldVariables / 2;
/// The variables from WorldVariables to this stand for a caller's conditions.
constexpr VariableId FirstOwnVariable = 1 << 20;

/// The unknowns of one run of a function, and the variables that stand for the
/// answers to tests of them.
class Unknowns {
public:
  struct Origin {
    const Cause *Why;
    Bounds Range;
    /// Set if it is a function of Operands, and so the same each time.
    Symbol Operation;
    llvm::SmallVector<Datum, 0> Operands;
    /// The independent unknowns that it is computed from.
    llvm::SmallVector<UnknownId, 2> Sources;
    bool IsApart = false;
    unsigned Depth = 0; ///< Of the operations that lead to it.
  };
  /// Whether an unknown is below a number, or is a string.
  struct Test {
    UnknownId Subject;
    std::variant<int64_t, Symbol> Against;
    Location Where;
  };

  Unknown fresh(const Cause *Why, Bounds Range = {});
  Condition freshCondition(const Cause *Why) {
    return ~less(fresh(Why, Boolean), 1);
  }
  /// With \p IsApart, it is an input of its own, and no view of its operands.
  Unknown derive(Symbol Operation, llvm::ArrayRef<Datum> Operands,
                 const Cause *Why, Bounds Range = {}, bool IsApart = false);

  // Tests of one unknown agree with each other: `n < 3` implies `n < 5`.
  Condition less(Unknown Subject, int64_t Limit);
  Condition equals(Unknown Subject, int64_t Number);
  Condition equals(Unknown Subject, Symbol Text);

  /// Add the next unknown, and the next condition, that the caller gives.
  void adopt(const Cause *Why, Bounds Range);
  void adoptCondition(const Cause *Why) { CallersConditions.push_back(Why); }

  const Origin &originOf(UnknownId Id) const {
    return Id & FromCaller ? Given[Id & ~FromCaller] : Own[Id];
  }
  /// With its offset; any number, if that overflows.
  Bounds rangeOf(Unknown Item) const;
  const Test &testOf(VariableId Variable) const {
    return Tests[Variable - FirstOwnVariable];
  }
  const Cause *causeOf(Unknown Item) const { return originOf(Item.Id).Why; }
  const Cause *causeOf(VariableId Variable) const;
  /// The worst among its variables; null if it has none.
  const Cause *causeOf(Condition Guard);

  /// The variables of \p Goal that no input can be relied on to set, the newest
  /// first. Inputs are among them where several are views of one, such as
  /// `n % 2` and `n`, which may not agree. Those of the kind \p Granted count
  /// as inputs.
  std::vector<VariableId> beyondInput(Condition Goal,
                                      Cause::Kind Granted = Cause::Input) const;
  /// When some input makes \p Goal hold, whatever the other unknowns are. What
  /// is left is a condition on the world and on the caller.
  Condition attainable(Condition Goal,
                       Cause::Kind Granted = Cause::Input) const;

  /// Frees what only a function that is still running needs.
  void finish();

  Location Now; ///< Of the test that is being made.

private:
  Condition newVariable(UnknownId Subject,
                        std::variant<int64_t, Symbol> Against);

  struct Answers {
    std::map<int64_t, Condition> Below;
    llvm::SmallDenseMap<Symbol, Condition, 2> Equal;
    Condition EqualsAny;
  };

  std::vector<Origin> Own, Given;
  std::vector<Test> Tests;
  std::vector<const Cause *> CallersConditions;
  std::map<UnknownId, Answers> Asked;
  llvm::StringMap<UnknownId> Derived;
  llvm::DenseMap<uint32_t, const Cause *> Worst;
};

} // namespace torch_tidy

#endif
