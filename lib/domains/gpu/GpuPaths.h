#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_GPUPATHS_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_GPUPATHS_H

#include "lib/link/Program.h"
#include "lib/link/Trace.h"
#include "llvm/ADT/BitVector.h"

namespace torch_tidy {

struct GpuOptions;

/// The code that runs with a GPU: each activation with evidence of one, the
/// rest of each caller after the call, each function that Python may call with
/// a GPU's tensors, and all that these call or register, less the branches that
/// run only without a GPU.
class GpuPaths {
public:
  GpuPaths(const Program &Code, const Trace &Seen, const GpuOptions &Options);

  /// How \p Taken comes to be on a GPU path, if it is; the evidence first.
  std::optional<std::vector<Note>> chainTo(StepIn Taken);
  /// Each activation with evidence of its own.
  const llvm::MapVector<const Activation *, Note> &sources() const {
    return Evidence;
  }
  /// The start of each path that \p Taken is on, and why it is one.
  llvm::MapVector<const Activation *, Note> sourcesOf(StepIn Taken);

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
  void findExports();
  void findCallers();
  void findCallees();
  bool followsStart(StepIn Taken);
  bool covers(StepIn Taken);
  void explainStart(StepIn Taken, std::vector<Note> &Steps);

  const Program &Code;
  const Trace &Seen;
  llvm::MapVector<const Activation *, Note> Evidence;
  /// For each activation, the nearest to its evidence first.
  llvm::MapVector<const Activation *, std::vector<Start>> Starts;
  /// Unlike evidence, these say nothing of the project's own calls of them.
  llvm::MapVector<const Activation *, Note> Exports;
  /// The steps that put all of an activation on a path, the nearest first.
  llvm::DenseMap<const Activation *, llvm::SmallVector<StepIn, 1>> Entered;
  llvm::DenseMap<const Activation *, Scenario> Scenarios;
  llvm::DenseMap<const Activation *, llvm::BitVector> AfterStart;
};

} // namespace torch_tidy

#endif
