#ifndef TORCH_TIDY_LIB_LINK_GPUPATHS_H
#define TORCH_TIDY_LIB_LINK_GPUPATHS_H

#include "lib/link/Evaluator.h"
#include "llvm/ADT/MapVector.h"

namespace torch_tidy {

/// The code that runs with a GPU: each function with evidence of one, the rest
/// of each caller after the call, and all that these call or register, less the
/// branches that run only without a GPU.
class GpuPaths {
public:
  struct Chain {
    const Function *Source = nullptr; ///< That has the evidence.
    std::vector<Note> Steps;          ///< The evidence comes first.
  };

  GpuPaths(const Project &Code, const Models &Bound, const GpuOptions &Options);

  /// How \p At comes to be on a GPU path, if it is.
  std::optional<Chain> chainTo(const Function &F, const Site &At);
  /// Each function with evidence of its own.
  const llvm::MapVector<const Function *, Note> &sources() const {
    return Evidence;
  }

private:
  /// A call, or the registration of a hook, and the function at its other end.
  struct Link {
    const Function *Other = nullptr;
    const Site *At = nullptr;
  };

  bool needsNoGpu(const Function &F, const Site &At);
  bool canReturn(Evaluator &Values, const Function &F);
  std::optional<Note> findEvidence(const Function &F);
  void findCallers();
  void findCallees();
  const Link *startBefore(const Function &F, const Site &At);
  bool covers(const Function &F, const Site &At);
  void explainStart(const Function &F, const Link *Start, Chain &Result);

  const Project &Code;
  Evaluator Neutral, AllOnGpu, SomeOnGpu, NoGpu;
  llvm::MapVector<const Function *, Note> Evidence;
  /// The calls in each function that lead to evidence, the nearest first.
  llvm::MapVector<const Function *, std::vector<Link>> Starts;
  /// For each block, a start that comes before it.
  llvm::DenseMap<const Function *, std::vector<const Link *>> StartOfBlock;
  /// The call that puts all of a function on a path.
  llvm::DenseMap<const Function *, Link> Entered;
};

} // namespace torch_tidy

#endif
