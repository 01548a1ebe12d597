/// \file
/// Whether a comm hook that sums its gradients also divides them.

#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_AVERAGING_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_AVERAGING_H

#include "lib/link/Program.h"
#include "lib/link/Trace.h"

namespace torch_tidy {

/// A fact: an allreduce is proved to be a plain sum.
struct Summed {};
/// A fact: a tensor is multiplied or divided by what may be the world size.
struct Scaled {};

/// The sums of each hook in which nothing can divide.
std::vector<Site> undividedSums(const Program &Code, const Trace &Seen);

} // namespace torch_tidy

#endif
