#ifndef TORCH_TIDY_LIB_ANALYSIS_VALUETABLE_H
#define TORCH_TIDY_LIB_ANALYSIS_VALUETABLE_H

#include "lib/summary/Function.h"
#include "llvm/ADT/DenseMap.h"

namespace torch_tidy {

/// Builds a function's values. Equal terms get one id, so that paths which
/// agree on a variable need no merging.
class ValueTable {
public:
  ValueTable();

  Value operator[](ValueId Id) const { return Values[Id]; }
  const std::vector<Value> &all() const { return Values; }

  ValueId make(const Value &Term);
  ValueId make(Op Is, ValueId A = UnknownValue, ValueId B = UnknownValue,
               ValueId C = UnknownValue) {
    return make({Is, A, B, C});
  }
  ValueId make(Op Is, Symbol Text, ValueId A = UnknownValue) {
    return make({Is, A, UnknownValue, UnknownValue, Text});
  }
  ValueId numbered(Op Is, int64_t Number, ValueId A = UnknownValue,
                   ValueId B = UnknownValue) {
    return make({Is, A, B, UnknownValue, Symbol(), Number});
  }
  /// A value that equals no other.
  ValueId fresh(Value Term = {});

  ValueId string(llvm::StringRef Text) {
    return make(Op::String, Symbol(Text));
  }
  ValueId negate(ValueId A);
  ValueId both(ValueId A, ValueId B);
  ValueId oneOf(ValueId A, ValueId B);
  /// Whether one of the paths with these conditions is taken.
  ValueId anyPath(llvm::SmallVector<ValueId> Guards);
  ValueId either(ValueId A, ValueId B);
  ValueId when(ValueId Condition, ValueId A);
  ValueId derived(ValueId A, ValueId B = UnknownValue);
  void closeLoop(ValueId Carried, ValueId AfterTurn);

  /// Moves into \p F the values that it refers to, and renumbers them.
  void moveInto(Function &F);

private:
  ValueId commonPrefix(ValueId A, ValueId B) const;
  ValueId joinPaths(ValueId A, ValueId B);

  std::vector<Value> Values;
  llvm::DenseMap<
      std::tuple<uint8_t, ValueId, ValueId, ValueId, Symbol, int64_t>, ValueId>
      Ids;
};

} // namespace torch_tidy

#endif
