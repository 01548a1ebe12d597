#ifndef TORCH_TIDY_CHECKS_SUPPORT_CHECKCONTEXT_H
#define TORCH_TIDY_CHECKS_SUPPORT_CHECKCONTEXT_H

#include "checks/Catalogue.h"
#include "checks/support/Suggestions.h"
#include "lib/domains/gpu/Contracts.h"
#include "lib/domains/gpu/GpuDomain.h"
#include "lib/domains/gpu/GpuPaths.h"
#include "lib/domains/model/EntryDomain.h"
#include "lib/domains/model/HeaderDomain.h"
#include "lib/domains/model/ModelDomain.h"
#include "lib/domains/model/ScriptAccesses.h"
#include "lib/domains/python/PythonDomain.h"
#include "lib/domains/registry/Accesses.h"
#include "lib/rewrite/MemberRoute.h"
#include "lib/support/Inventory.h"
#include "lib/support/Text.h"
#include "lib/verify/NamedAccess.h"

namespace torch_tidy {

/// The rules of each library, with the domains that they record in.
struct Vocabulary {
  Vocabulary(const Program &Code, Models &Bound, const Config &Options);

  ModelDomain Scripts;
  EntryDomain Entries;
  HeaderDomain Headers;
  PythonDomain Python;
  Registry Modules;
  GpuDomain Gpu;
  Rules Meanings;
};

struct ShapeVerdicts {
  std::vector<Conviction> Convictions;
  std::vector<Site> Unproved; ///< Calls of packages. See UnprovedTensors.
};

/// The linked project and its verdicts, as a check sees them.
class CheckContext {
  /// Of the second link, which is made when it is first needed.
  std::optional<ShapeVerdicts> OfShapes;

public:
  CheckContext(const Program &Code, Models &Bound, const Config &Options);

  std::vector<Finding> runChecks();

  /// Adds a finding of the running check, at its highest level.
  Finding &report(const Location &Where, Symbol Scope, std::string Message);
  Finding &report(Site At, std::string Message) {
    return report(At.where(), At.F->Header.Name, std::move(Message));
  }
  /// The faults of the running check that the judge has found, in either link.
  std::vector<const Conviction *> convictions();
  /// The faults of every check, in each link that has been made.
  auto allConvictions() const {
    return llvm::concat<const Conviction>(
        Proofs.convictions(), OfShapes ? llvm::ArrayRef(OfShapes->Convictions)
                                       : llvm::ArrayRef<Conviction>());
  }
  /// Reports each fault of the running check that the judge has found.
  void reportConvictions();
  /// Whether a check that is enabled reports a fault in \p Judged.
  bool isReported(const Verdict &Judged) const;
  /// Each class of comm hook. They are run when this is first called.
  llvm::ArrayRef<HookContract> commHooks();
  /// Null unless \p Found is on a script module.
  const ScriptAccess *scriptOf(const NamedAccess &Found) const {
    return Found.Is == NamedAccess::Script ? Scripted.find(Found.At) : nullptr;
  }
  /// The typed members that lead to what a look-up in a registry finds, or
  /// null.
  const MemberRoute *routeOf(const NamedAccess &Found);
  /// See Suggestions::of.
  llvm::ArrayRef<Suggestion> suggestionsFor(const NamedAccess &Found);

  const Program &Code;
  const Models &Bound;
  const Config &Options;
  Vocabulary Known;
  Linker Linked;
  const Trace &Seen;
  const Judge Proofs;
  const ScriptAccesses Scripted{Code, Bound, Seen, Proofs};
  const MemberHistory ModuleMembers{Known.Modules, Seen};
  const llvm::MapVector<const Node *, ModuleLookup> ModuleLookups =
      findModuleLookups(ModuleMembers, Proofs);
  GpuPaths Gpu{Code, Seen, Options.Gpu};
  /// Of every family, in no particular order.
  std::vector<NamedAccess> NamedAccesses;
  /// The functions that were too intricate, and that a finding could come of.
  std::vector<const Function *> GivenUp;

private:
  Judge judge();

  const CheckInfo *Running = nullptr;
  std::deque<Finding> Findings;
  std::optional<std::vector<HookContract>> CommHooks;
  std::map<const Node *, std::optional<MemberRoute>> Routes;
  std::optional<Suggestions> Suggested;
};

/// Adds \p Calls to the notes, outermost first.
void noteCallers(Finding &Found, const Trail *Calls);

/// \p Findings are as the checks gave them.
Inventory takeInventory(CheckContext &Context,
                        llvm::ArrayRef<Finding> Findings);

} // namespace torch_tidy

#endif
