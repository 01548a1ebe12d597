#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_GPUPATHS_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_GPUPATHS_H

#include "lib/link/Program.h"
#include "lib/link/Trace.h"
#include "llvm/ADT/BitVector.h"

namespace torch_tidy {

struct GpuOptions;

/// The code that runs with a GPU: each activation with evidence of one, the
/// rest of each caller after the call, and all that these call or register,
/// less the branches that run only without a GPU.
class GpuPaths {
public:
  struct Chain {
    const Activation *Source = nullptr; ///< That has the evidence.
    std::vector<Note> Steps;            ///< The evidence comes first.
  };

  GpuPaths(const Program &Code, const Trace &Seen, const GpuOptions &Options);

  /// How \p Taken comes to be on a GPU path, if it is.
  std::optional<Chain> chainTo(StepIn Taken);
  /// Each activation with evidence of its own.
  const llvm::MapVector<const Activation *, Note> &sources() const {
    return Evidence;
  }

private:
  /// A step that leads to evidence, and the activation that it leads through.
  struct Start {
    const Step *At = nullptr;
    const Activation *Callee = nullptr;
  };
  /// How one activation goes when there is a GPU.
  struct Scenario {
    Condition World;
    /// The paths on which it does something that it cannot do without one.
    Condition NeedsGpu;
  };

  Scenario scenarioOf(const Activation &Run);
  bool isFallback(StepIn Taken);
  std::optional<Note> findEvidence(const Activation &Run);
  void findCallers();
  void findCallees();
  bool followsStart(StepIn Taken);
  bool covers(StepIn Taken);
  void explainStart(StepIn Taken, Chain &Result);

  const Program &Code;
  const Trace &Seen;
  llvm::MapVector<const Activation *, Note> Evidence;
  /// For each activation, the nearest to its evidence first.
  llvm::MapVector<const Activation *, std::vector<Start>> Starts;
  /// The step that puts all of an activation on a path.
  llvm::DenseMap<const Activation *, StepIn> Entered;
  llvm::DenseMap<const Activation *, Scenario> Scenarios;
  llvm::DenseMap<const Activation *, llvm::BitVector> AfterStart;
};

} // namespace torch_tidy

#endif
