/// \file
/// Whether the Future of each comm hook holds the mean of the ranks' gradients.

#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_CONTRACTS_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_CONTRACTS_H

#include "lib/domains/gpu/Buckets.h"
#include "lib/link/Linker.h"

namespace torch_tidy {

/// A fact: a tensor is multiplied or divided by what may be the world size.
struct Scaled {};
/// A fact: the world size is tested for being Count.
struct RanksCounted {
  int64_t Count;
};

/// What the Reducer finds in a hook's Future, whenever the call At has run.
struct WrongGradients {
  enum Kind : uint8_t {
    Misscaled,  ///< They are OfMean times the mean.
    Unfinished, ///< The collective is not waited for.
    Dropped,    ///< What the collective gives is not what is returned.
    Blank,      ///< The gradients never reach the collective.
    Combined,   ///< The reduction is no sum.
    Misread,    ///< A Future's value is converted to what it is not.
    Shard,      ///< They are scattered, and not gathered.
    Unreduced,  ///< They are divided, and no collective sums them.
    Dangling,   ///< A callback outlives the variable Local.
  };

  Kind Is = Misscaled;
  Site At;
  Multiple OfMean;
  Site Scaling, Discarded; ///< As in Gradients.
  Symbol Local;
};

/// It is proved if it has neither faults nor a doubt.
struct HookContract {
  const CppType *Hook = nullptr;
  Location Where;
  const Function *RunHook = nullptr;
  std::vector<WrongGradients> Faults;
  const Cause *Doubt = nullptr;
  /// The functions that it runs, where other faults of the hook may lie.
  llvm::SmallSetVector<const Function *, 4> Parts;
  const Function *GivenUp = nullptr;
};

/// Runs each class of hook on a bucket that \p Meanings follow.
std::vector<HookContract> judgeCommHooks(const Program &Code, Linker &Linked,
                                         const Rules &Meanings);

} // namespace torch_tidy

#endif
