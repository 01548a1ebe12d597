#ifndef TORCH_TIDY_LIB_LINK_EFFECTS_H
#define TORCH_TIDY_LIB_LINK_EFFECTS_H

#include "lib/link/Boundary.h"

namespace torch_tidy {

/// The summary of one run of a function: what it does to its caller, and what
/// it requires. All is in terms of the answers that it was given.
struct Effects {
  /// The last thing that the run left in a slot.
  struct Write {
    ObjectId Owner;
    Symbol Field;
    Condition When;
    Value Item;
    Loss Escaped;
  };
  /// An object of the caller's that the run lost, or one that it made.
  struct Touched {
    ObjectId Id;
    Identity Is;
    Loss Forgotten, Escaped;
    std::vector<Write> Writes;
  };

  /// Takes the effects of \p Run, which has ended with \p Result.
  static Effects of(Frame &Run, const Value &Result);

  /// Has the effects on the caller of \p Call, and returns the result.
  Value replay(Boundary &Call, const Function &Callee) const;
  /// Tests only what it requires, for a call that is not really made.
  void suppose(Boundary &Call, const Function &Callee) const;

  Unknowns Symbols;
  std::vector<Touched> Changed;
  llvm::DenseMap<ObjectId, Touched> Made;
  Value Result;
  Condition Aborted;
  llvm::SmallVector<std::pair<Symbol, Condition>, 1> Thrown;
  std::vector<Failure> Failures;
  bool MayThrowUnseen = false;
};

} // namespace torch_tidy

#endif
