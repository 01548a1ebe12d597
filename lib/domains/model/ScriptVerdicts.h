/// \file
/// Joins the judge's verdict on each script access with those on the calls and
/// conversions of what it gives.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_SCRIPTVERDICTS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_SCRIPTVERDICTS_H

#include "lib/domains/model/ScriptSites.h"
#include "lib/verify/Judge.h"

namespace torch_tidy {

struct ScriptVerdict {
  enum Part : uint8_t { Other, Subject, Name, Index, Argument };

  Verdict Judged;
  Part Doubted = Other;   ///< What the doubt is about.
  Site FailsAt;           ///< One place of its faults.
  bool IsUnbound = false; ///< In every run.
};

llvm::DenseMap<const ScriptSite *, ScriptVerdict>
joinVerdicts(const ScriptSites &Sites, const Trace &Seen, const Judge &Proofs);

} // namespace torch_tidy

#endif
