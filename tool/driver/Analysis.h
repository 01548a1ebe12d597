/// \file
/// A run in two halves: `summarise` parses, and `conclude` links and decides.
/// A shard stops between them, and `merge` starts there.

#ifndef TORCH_TIDY_TOOL_DRIVER_ANALYSIS_H
#define TORCH_TIDY_TOOL_DRIVER_ANALYSIS_H

#include "checks/Engine.h"
#include "tool/driver/Configurations.h"
#include "tool/driver/Parse.h"
#include "tool/driver/Selection.h"

namespace torch_tidy {

struct ParseOptions {
  unsigned Workers = 1;
  unsigned TimeoutSeconds = 0;
  bool ParsesInFull = false; ///< As a compiler does, with no short cut.
  bool IsVerbose = false;
};

/// One unit for each of \p Jobs, in their order.
llvm::Expected<std::vector<Unit>> summarise(llvm::ArrayRef<CompileJob> Jobs,
                                            const ProjectRoot &Root,
                                            Configurations &Configs,
                                            const ParseOptions &Options);

struct UnanalysedFile {
  Symbol File;
  std::string Reason;
  /// False if the file is excluded, or if a directive hid its code.
  bool FailsRun = true;
};

struct Analysis {
  ProjectRoot Root;
  Config Settings; ///< The outermost of the configurations.
  std::vector<Summary> Summaries;
  Coverage Covered = Coverage::Partial;
  Outcome Result;
  std::vector<UnanalysedFile> Unanalysed;

  std::vector<const Summary *> summaries() const;
};

/// Links \p Units, and decides each file's findings by its own configuration.
llvm::Expected<Analysis> conclude(std::vector<Unit> Units,
                                  const ProjectRoot &Root,
                                  Configurations &Configs,
                                  bool IsWholeDatabase);

/// Decides over the summaries of \p Run once for each configuration, as
/// \p Adjust leaves it, and takes each file's part from its own.
Outcome decideEach(const Analysis &Run, const Configurations &Configs,
                   llvm::function_ref<void(Config &)> Adjust = nullptr);

/// Drops what \p Result says of the files that \p Keeps rejects.
void keepFiles(Outcome &Result, llvm::function_ref<bool(Symbol)> Keeps);

/// Adds each file that fails the run to its problems, and warns of the others.
void reportUnanalysed(Analysis &Run);

} // namespace torch_tidy

#endif
