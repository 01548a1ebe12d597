#ifndef TORCH_TIDY_LIB_LINK_SWITCHES_H
#define TORCH_TIDY_LIB_LINK_SWITCHES_H

#include "lib/link/Frame.h"

namespace torch_tidy {

/// Sends the paths of a function's `switch` statements to their labels.
///
/// A case is tested only when its label is reached. Were all tested first, what
/// the cases go on to test would lie above them all in a diagram, and each case
/// would double it.
class Switches {
public:
  explicit Switches(Frame &Run) : Run(Run) {}

  /// Takes the running paths, which wait for their labels.
  void enter(const node::Switch &Jumps, Value Subject);
  /// Makes the jumps to \p Label, if it is a switch's.
  void arriveAt(LabelId Label);
  /// Makes the jumps to the labels that were never reached.
  void finish();

private:
  struct Entered {
    const node::Switch *Jumps = nullptr;
    Value Subject;
    Site Where;
    Condition Waiting;
    size_t Untested = 0; ///< The last case in the text is the first of these.
  };

  void testDownTo(Entered &Switch, size_t Case);
  void close(Entered &Switch);

  Frame &Run;
  /// By the label that each goes to if no case suits.
  llvm::SmallMapVector<LabelId, Entered, 1> All;
  /// For the label of a case, its switch and its index there.
  llvm::DenseMap<LabelId, std::pair<LabelId, size_t>> Cases;
};

} // namespace torch_tidy

#endif
