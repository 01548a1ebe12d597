#ifndef TORCH_TIDY_LIB_LINK_LINKER_H
#define TORCH_TIDY_LIB_LINK_LINKER_H

#include "lib/link/Members.h"
#include "lib/link/Summaries.h"
#include "lib/link/Trace.h"

namespace torch_tidy {

/// A call of a function from the outside world, and what may fail in it.
struct Root {
  enum Kind : uint8_t {
    Entry,      ///< Nothing in the project calls it. Its arguments are inputs.
    Mentioned,  ///< It is only stored, or handed on, for others to call.
    Unfollowed, ///< It is called where the analysis does not follow.
    Supposed,   ///< Each call of it is dead, but others could be made.
    Dead,
  };

  const Function *F = nullptr;
  Kind Is = Entry;
  Activation Log;
  Unknowns Symbols;
  std::vector<Failure> Failures;
};

/// Runs each function of a program, from the roots that lead to it, until the
/// members and the domains have nothing more to learn. It needs a
/// ConditionTable, an InternTable and a deep stack.
class Linker {
public:
  Linker(const Program &Code, const Rules &Meanings);
  /// Runs once more those roots of \p First that lead to a row of \p Topic. It
  /// takes what First has learned, and learns nothing.
  Linker(Linker &First, const Rules &Meanings, llvm::StringRef Topic);

  const Trace &trace() const { return *Seen; }
  const Program &code() const { return Code; }
  const Members &members() const { return Stored; }
  const std::deque<Root> &roots() const { return Roots; }

private:
  friend class Explorer;
  static constexpr int64_t FuelOfRoot = 100'000'000;

  void runPass();
  void runRoot(const Function &F, Root::Kind Is);
  void takeTrace();
  void markRun(const Activation &Run);

  const Program &Code;
  const Rules &Meanings;
  std::optional<Members> OwnMembers;
  Members &Stored;
  Summaries Known;
  llvm::DenseSet<const Function *> Used;

  // Of the latest pass.
  std::deque<Root> Roots;
  llvm::DenseSet<const Activation *> Marked;
  llvm::SetVector<const Function *> Reached;
  std::optional<Trace> Seen;
};

} // namespace torch_tidy

#endif
