#ifndef TORCH_TIDY_LIB_LINK_TRACE_H
#define TORCH_TIDY_LIB_LINK_TRACE_H

#include "lib/link/Activation.h"
#include "llvm/ADT/MapVector.h"

namespace torch_tidy {

/// A step, and the activation that took it.
struct StepIn {
  const Activation *Run = nullptr;
  const Step *At = nullptr;

  const Function &function() const { return *At->At.F; }
  Location where() const { return At->At.where(); }
};

template <typename T> struct Found : StepIn {
  const T *Fact = nullptr;
  const T *operator->() const { return Fact; }
  const T &operator*() const { return *Fact; }
};

/// All that one pass over the program did.
class Trace {
public:
  /// How sure it is that a step is taken. Each includes those before it.
  enum Standing : uint8_t {
    Actual,    ///< Some path from a root leads to it.
    Supposed,  ///< It would be, if a caller passed other constants.
    Unguarded, ///< It would be, if a probe gave another answer.
  };

  /// \p Roots are runs of the outside world.
  explicit Trace(llvm::ArrayRef<const Activation *> Roots);

  llvm::ArrayRef<const Activation *> activations() const { return All; }
  llvm::ArrayRef<const Activation *> activationsOf(const Function &F) const;
  /// The steps that call \p Run. The outside world's has no function.
  llvm::ArrayRef<StepIn> callers(const Activation &Run) const;
  Standing standingOf(StepIn Taken) const;

  /// The facts of type T, in an order that depends on the program alone. One
  /// node has a fact for each time that it was run.
  template <typename T>
  std::vector<Found<T>> facts(Standing Least = Supposed) const {
    std::vector<Found<T>> Result;
    if (auto Steps = ByKind.find(Erased::kindOf<T>()); Steps != ByKind.end())
      for (StepIn Taken : Steps->second)
        if (Least == Unguarded || standingOf(Taken) <= Least)
          Result.push_back({Taken, Taken.At->Fact->as<T>()});
    return Result;
  }

private:
  std::vector<const Activation *> All;
  llvm::DenseMap<const Activation *, Standing> Standings;
  llvm::DenseMap<const Activation *, std::vector<StepIn>> Callers;
  llvm::DenseMap<const Function *, std::vector<const Activation *>> ByFunction;
  llvm::DenseMap<const void *, std::vector<StepIn>> ByKind;
};

} // namespace torch_tidy

#endif
