#ifndef TORCH_TIDY_LIB_LINK_SUMMARIES_H
#define TORCH_TIDY_LIB_LINK_SUMMARIES_H

#include "lib/link/Calls.h"
#include "lib/link/Effects.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace torch_tidy {

/// The runs of each function so far, by the answers that each was given. A call
/// that gives the same answers has the same effects, and is not run again.
class Summaries {
public:
  /// \p Topic is an Explorer's.
  Summaries(const Program &Code, const Rules &Meanings, Members &Stored,
            llvm::StringRef Topic = "");

  /// Has the effects of \p Callee on the frame of \p Dispatch, and returns its
  /// result. \p Values are its object, if it has one, and its arguments.
  Value call(Calls &Dispatch, const Function &Callee,
             llvm::ArrayRef<Value> Values);

  /// Loses for good all that \p Method may write outside its \p Object.
  void callAtAnyTime(Frame &Caller, const Function &Method,
                     const Value &Object);

  /// Says that \p F may be called in a way that is not followed.
  void runLater(const Function &F) { Unfollowed.insert(&F); }
  llvm::ArrayRef<const Function *> unfollowed() const {
    return Unfollowed.getArrayRef();
  }

  /// Whether \p F leads to a call that a finding can come of.
  bool matters(const Function &F) const { return Mattering.contains(&F); }

  /// For a second link. What \p First could follow only coarsely starts so, and
  /// no function gets the allowance that an access would earn it.
  void follow(const Summaries &First) {
    Coarse = First.Coarse;
    IsSecond = true;
  }

  /// Drops the runs that rest on what has since been learned.
  void forgetProvisional();

private:
  struct Run {
    Activation Log;
    Effects Does;
    uint64_t Effort = 0;
    bool IsProvisional = false, SkippedBranch = false;
  };
  /// What a function asks next, after some answers; or its run, if that is all.
  struct Fork {
    std::optional<Question> Asked;
    std::unique_ptr<Run> Finished;
  };

  /// What the instances of one definition have cost.
  struct Spending {
    const Function *First;
    int64_t ByOthers = 0, ByCostlyRuns = 0;
    unsigned Exhaustions = 0; ///< The coarse runs that ran out of fuel.
  };

  bool hasSpentAll(const Function &F, const Spending &Spent) const;
  const Run *find(const Function &Callee, Boundary &Call);
  const Run *summarise(const Function &Callee, Boundary &Call);
  const Run &findOrSummarise(const Function &Callee,
                             std::optional<Boundary> &Call, Frame &Caller,
                             llvm::ArrayRef<Value> Values, Hiding Hidden);
  Value giveUp(Calls &Dispatch, const Function &Callee,
               llvm::ArrayRef<Value> Values);
  Fork &start(const Function &Callee);

  const Program &Code;
  const Rules &Meanings;
  Members &Stored;
  bool IsExploring, IsSecond = false;
  llvm::DenseSet<const Function *> Mattering, Active, Giving, Coarse;
  /// The functions that lead to a method, or to a value of a library's class.
  llvm::DenseSet<const Function *> WithObjects;
  llvm::SetVector<const Function *> Unfollowed;
  std::map<Location, Spending> Spendings;
  std::deque<Fork> Forks;
  llvm::DenseMap<const Function *, std::pair<Fork *, unsigned>> Starts;
  llvm::StringMap<Fork *> Edges; ///< By the address of a fork, and an answer.
  std::vector<std::unique_ptr<Run>> Unlisted;
};

} // namespace torch_tidy

#endif
