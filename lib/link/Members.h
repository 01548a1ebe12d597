#ifndef TORCH_TIDY_LIB_LINK_MEMBERS_H
#define TORCH_TIDY_LIB_LINK_MEMBERS_H

#include "lib/link/Program.h"
#include "lib/link/Value.h"
#include "llvm/ADT/DenseSet.h"

namespace torch_tidy {

class Frame;
class Trace;

/// What each data member and global can hold, for an object whose own history
/// is not known. It is all that the project ever leaves there, so the program
/// is run again until that stops growing.
class Members {
public:
  explicit Members(const Program &Code) : Code(Code) {}

  /// The value of the field \p Id of an object that is unknown because of \p
  /// Why.
  Value valueOf(Frame &Run, Symbol Id, const Cause *Why);

  /// Whether the project gives the field \p Id null, and never anything else.
  bool isAlwaysNull(Symbol Id) const {
    auto Own = Known.find(Id);
    return Own != Known.end() && !Own->second.IsPending &&
           Own->second.Shape.only<Null>() && !EverSet.contains(Id);
  }

  /// The worlds in which a method of the class \p Id insists on another model.
  Condition refusedBy(Symbol Id) const { return Refusals.lookup(Id); }

  /// Takes in a pass. Returns whether it was made on too little knowledge.
  bool learn(const Trace &Seen);

  /// The fields that have been asked for.
  const llvm::DenseSet<Symbol> &wanted() const { return Wanted; }

private:
  struct Knowledge {
    Value Shape;
    /// It is set only from members that were not known yet.
    bool IsPending = false;
  };
  bool learnRefusals(const Trace &Seen);

  const Program &Code;
  llvm::DenseMap<Symbol, Knowledge> Known;
  llvm::DenseMap<Symbol, Condition> Refusals;
  llvm::DenseSet<Symbol> Wanted, Settled;
  unsigned Passes = 0;
  bool GavePending = false; ///< In this pass.
  /// What is given more than null, if only until its function clears it.
  llvm::DenseSet<Symbol> EverSet;
};

} // namespace torch_tidy

#endif
