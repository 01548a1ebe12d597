/// \file
/// The two steps that every front end runs: collect a summary from each
/// translation unit, then decide over a set of summaries.

#ifndef TORCH_TIDY_CHECKS_ENGINE_H
#define TORCH_TIDY_CHECKS_ENGINE_H

#include "lib/config/Config.h"
#include "lib/domains/model/Models.h"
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

/// The members, variables and functions in \p Unit that a model can be bound
/// to.
std::vector<Symbol> placesForModels(const Summary &Unit);

/// Whether a set of summaries leaves out files that could add to it.
enum class Coverage { Partial, WholeProject };

struct Outcome {
  /// Sorted, each once, without the suppressed, excluded and disabled.
  std::vector<Finding> Findings;
  /// NOLINT comments that name a check of ours and suppress nothing.
  std::vector<Finding> UnusedSuppressions;
  /// The findings that NOLINT comments hide.
  std::vector<Finding> Suppressed;
  /// Why the job was not fully done: an unreadable model, for example.
  std::vector<std::string> Problems;
  Inventory Seen;
  /// The bindings that some access works on, as indexes into Config::Models.
  std::vector<unsigned> UsedBindings;
  /// What the user should know, although it does not fail the run.
  std::vector<std::string> Warnings;
  /// The files that are bound because the code loads them by a constant path.
  std::vector<std::string> FoundFiles;
  std::vector<SoughtFile> Sought;
};

/// Gives the result of \p Decide, or one that it gave before. \p Models is all
/// that was read of the models, encoded.
using Memo = llvm::function_ref<Outcome(llvm::StringRef Models,
                                        llvm::function_ref<Outcome()> Decide)>;

/// Links \p Summaries with the models and runs the enabled checks. The result
/// does not depend on the order of the summaries. \p SettingsOf, if given,
/// takes the place of \p Options for what a file excludes, and for its
/// severities.
Outcome
decide(llvm::ArrayRef<const Summary *> Summaries, const Config &Options,
       const ProjectRoot &Root, Coverage Covered,
       llvm::function_ref<const Config &(Symbol File)> SettingsOf = nullptr,
       Memo Recall = nullptr);

} // namespace torch_tidy

#endif
