#ifndef TORCH_TIDY_LIB_DOMAINS_GRAPH_PATTERNS_H
#define TORCH_TIDY_LIB_DOMAINS_GRAPH_PATTERNS_H

#include "lib/domains/graph/Graph.h"
#include "lib/link/Program.h"
#include "lib/link/Trace.h"

namespace torch_tidy {

/// Tests of two nodes, between which autocast can put a cast.
struct Pattern {
  KindTest Match; ///< Of the producer or the user.
  KindTest Partner;
};

/// The patterns of those passes that deal with no cast.
std::vector<Pattern> findCastBlindPatterns(const Program &Code,
                                           const Trace &Seen);

} // namespace torch_tidy

#endif
