/// \file
/// Lists the accesses to script modules by name, for advice and for the audit.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_SCRIPTACCESSES_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_SCRIPTACCESSES_H

#include "lib/domains/model/ScriptVerdicts.h"
#include "lib/domains/model/Subjects.h"
#include "lib/domains/model/TypedBoundaries.h"
#include "lib/verify/NamedAccess.h"

namespace torch_tidy {

struct ScriptAccess {
  NamedAccess Named;
  const ScriptSite *Made = nullptr;
  const LocalFlow *Flow = nullptr; ///< Of its function.
  ScriptVerdict Outcome;
  std::optional<TypedBoundary> Boundary;
  /// The best access to the same name of the same module that has a boundary of
  /// its own. It may be this one.
  const ScriptAccess *Typed = nullptr;
  bool IsGenerated = false; ///< It is a call of a member of a generated class.
  Subject Of;
  Symbol ToMigrate; ///< The place to give `migrate`, if that would type it.

  /// Whether it is where its name gets a type. A method gives way to a member.
  bool isInGoodForm() const {
    return Boundary &&
           (!Typed || Boundary->IsVariable || !Typed->Boundary->IsVariable);
  }
};

/// A call or a conversion that is not proved, of a value that may be a model's
/// but that was lost on its way from the access that gave it.
struct StrayUse {
  Site At;
  const Cause *Why = nullptr;
};

class ScriptAccesses {
public:
  ScriptAccesses(const Program &Code, const Models &Bound, const Trace &Seen,
                 const Judge &Proofs);
  ScriptAccesses(const ScriptAccesses &) = delete;

  const std::deque<ScriptAccess> &all() const { return All; }
  const ScriptAccess *find(Site At) const { return ByNode.lookup(At.At); }
  llvm::ArrayRef<StrayUse> strays() const { return Strays; }

private:
  void findTypedTwins();

  ScriptSites Sites;
  std::deque<LocalFlow> Flows;
  std::deque<ScriptAccess> All;
  llvm::DenseMap<const Node *, const ScriptAccess *> ByNode;
  std::vector<StrayUse> Strays;
};

} // namespace torch_tidy

#endif
