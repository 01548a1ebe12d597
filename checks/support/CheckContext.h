#ifndef TORCH_TIDY_CHECKS_SUPPORT_CHECKCONTEXT_H
#define TORCH_TIDY_CHECKS_SUPPORT_CHECKCONTEXT_H

#include "checks/Catalogue.h"
#include "checks/support/NamedAccess.h"
#include "lib/link/GpuPaths.h"
#include "lib/link/Layouts.h"
#include "lib/link/Verifier.h"
#include "lib/support/Inventory.h"
#include "lib/support/Text.h"

namespace torch_tidy {

/// The linked project and its analyses, as a check sees them.
class CheckContext {
public:
  CheckContext(const Project &Code, const Models &Bound, const Config &Options);

  std::vector<Finding> runChecks();

  /// Adds a finding of the running check, at its highest level.
  Finding &report(const Location &Where, Symbol Scope, std::string Message);
  Finding &report(const Function &F, const Site &At, std::string Message) {
    return report(At.Where, F.Header.Name, std::move(Message));
  }
  /// Whether a check will report an error for \p Made, or for what follows it.
  bool hasError(const Function &F, const Access &Made);

  const Project &Code;
  const Models &Bound;
  const Config &Options;
  const Layouts Modules;
  Evaluator Values;
  Verifier Proofs;
  GpuPaths Gpu;
  const std::vector<NamedAccess> NamedAccesses;

private:
  const CheckInfo *Running = nullptr;
  std::deque<Finding> Findings;
};

/// The check that reports faults of a kind.
llvm::StringRef checkFor(Fault::Kind Is);

/// Adds the calls that lead to \p Where to the notes, outermost first.
void noteCallers(Finding &Found, const Frame &Where);

Inventory takeInventory(CheckContext &Context);

} // namespace torch_tidy

#endif
