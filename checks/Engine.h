/// \file
/// The two steps that every front end runs: collect a summary from each
/// translation unit, then decide over a set of summaries.

#ifndef TORCH_TIDY_CHECKS_ENGINE_H
#define TORCH_TIDY_CHECKS_ENGINE_H

#include "lib/config/Config.h"
#include "lib/summary/Summary.h"
#include "lib/support/Inventory.h"
#include "lib/support/ProjectRoot.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace torch_tidy {

/// Summarises the project's declarations in a parsed translation unit. The
/// result does not depend on the models, or on which checks are enabled.
Summary collect(clang::ASTContext &AST, const Config &Options,
                const ProjectRoot &Root);

/// Whether a set of summaries leaves out files that could add to it.
enum class Coverage { Partial, WholeProject };

struct Outcome {
  /// Sorted, each once, without the suppressed, excluded and disabled.
  std::vector<Finding> Findings;
  /// NOLINT comments that name a check of ours and suppress nothing.
  std::vector<Finding> UnusedSuppressions;
  /// Why the job was not fully done: an unreadable model, for example.
  std::vector<std::string> Problems;
  Inventory Seen;
};

/// Links \p Summaries with the models and runs the enabled checks. The result
/// does not depend on the order of the summaries.
Outcome decide(llvm::ArrayRef<const Summary *> Summaries, const Config &Options,
               const ProjectRoot &Root, Coverage Covered);

} // namespace torch_tidy

#endif
