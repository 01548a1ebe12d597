/// \file
/// The one place that turns what the linker found into verdicts.

#ifndef TORCH_TIDY_LIB_VERIFY_JUDGE_H
#define TORCH_TIDY_LIB_VERIFY_JUDGE_H

#include "lib/link/Linker.h"

namespace torch_tidy {

/// A fault that is to be reported.
struct Conviction {
  Site At;
  const Fault *Why = nullptr;
  Severity Level = Severity::Error;
  const Trail *Calls = nullptr;
  Site Blamed; ///< Set if the fault is one caller's.
  bool SuitsAnother = false;
  /// If it is a warning, what keeps it from being an error.
  std::vector<Note> Reservations;
};

/// What is known of one access, over all that reaches it.
struct Verdict {
  bool IsReached = false;
  const Cause *Doubt = nullptr; ///< Why it is not proved right, if it is not.
  /// The checks that report it.
  llvm::SmallVector<Symbol, 1> Faults;

  bool isVerified() const { return !Doubt && Faults.empty(); }
};

class Judge {
public:
  explicit Judge(const Linker &Linked);

  /// Each fault once, for each caller that is to blame.
  llvm::ArrayRef<Conviction> convictions() const { return Convictions; }
  /// An access that no path reaches cannot fail, and so is verified.
  Verdict verdictOn(Site Access) const { return Verdicts.lookup(Access.At); }
  /// Adds to it what another link has found.
  void amend(Site Access, const Cause *Doubt, Symbol Fault = {});

private:
  void hearChecks(const Trace &Seen);
  void hear(const Root &From);
  void convict(const Failure &Wrong, Severity Level,
               std::vector<Note> Reservations);
  void blameCallers();
  std::optional<Note> reservationAbout(const Root &From) const;

  std::vector<Conviction> Convictions;
  llvm::DenseMap<const Node *, Verdict> Verdicts;
  /// The accesses that suit their model, or their class, on a path that is
  /// taken.
  llvm::DenseSet<const Node *> Suited;
  /// For each function that is mentioned, whether that is under no condition.
  llvm::DenseMap<const Function *, bool> Mentions;
};

} // namespace torch_tidy

#endif
