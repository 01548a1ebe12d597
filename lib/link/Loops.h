#ifndef TORCH_TIDY_LIB_LINK_LOOPS_H
#define TORCH_TIDY_LIB_LINK_LOOPS_H

#include "lib/link/Frame.h"

namespace torch_tidy {

/// Runs a loop. While \p GoesOn is certain, and for the first turn in any case,
/// each turn is followed exactly. The later turns are then followed as one, in
/// which each variable that changes may have any of its values.
///
/// \p GoesOn is told the number of the turn, if that is known. With
/// \p HidesCounter, a turn that changes only one slot stands for all later
/// ones.
void repeat(Frame &Run,
            llvm::function_ref<Condition(std::optional<unsigned>)> GoesOn,
            llvm::function_ref<void()> Body, bool HidesCounter = false);

/// Finds the loops of a function whose bodies cannot tell which turn it is.
class LoopCounters {
public:
  explicit LoopCounters(const Function &F) : F(F) {}

  /// Whether each turn of \p Loop ends by stepping a variable that nothing else
  /// mentions but the loop's test.
  bool isHidden(const node::Loop &Loop);

private:
  const Function &F;
  std::vector<unsigned> Mentions; ///< Of each variable, once they are counted.
};

/// Runs \p Body with the address of each item of the List at \p Address.
/// \p Whole is the list as it is before the first turn.
void forEachItem(Frame &Run, const Value &Address, const Datum &Whole,
                 llvm::function_ref<void(const Value &)> Body);

} // namespace torch_tidy

#endif
