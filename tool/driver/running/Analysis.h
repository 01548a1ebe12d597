/// \file
/// A run in two halves: `summarise` parses, and `conclude` links and decides.
/// A shard stops between them, and `merge` starts there.

#ifndef TORCH_TIDY_TOOL_DRIVER_RUNNING_ANALYSIS_H
#define TORCH_TIDY_TOOL_DRIVER_RUNNING_ANALYSIS_H

#include "checks/Engine.h"
#include "tool/driver/commands/Selection.h"
#include "tool/driver/parsing/Parse.h"
#include "tool/driver/running/Configurations.h"
#include "tool/driver/running/Workers.h"
#include "llvm/ADT/DenseSet.h"

namespace torch_tidy {

struct ParseOptions {
  Limits Allowed;
  bool ParsesInFull = false; ///< As a compiler does, with no short cut.
  Cache Store;
  /// With either of these, no summary is cached. See ParseRequest.
  Inspector Inspect;
  std::vector<BuiltinFile> Replaced;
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
  Limits Allowed;
  Cache Store;
  Config Settings;         ///< The outermost of the configurations.
  std::vector<Unit> Units; ///< Those that parsed.
  Coverage Covered = Coverage::Partial;
  Outcome Result;
  std::vector<UnanalysedFile> Unanalysed;
  /// The files of the units that --changed-since has dropped.
  llvm::DenseSet<Symbol> Unaffected;
  bool IsLinked = true; ///< See Decision::IsComplete.

  std::vector<const Summary *> summaries() const;
};

/// An analysis, with what it takes to parse or link again.
struct Project {
  std::vector<CompileJob> Jobs;
  Configurations Configs;
  ParseOptions Options;
  Analysis Run;
  std::vector<std::string> Listed; ///< See Selection.

  std::vector<CompileJob>
  jobsWhere(llvm::function_ref<bool(const Unit &)> Matches) const;
  /// The first error of each source that would not compile if files had these
  /// \p Texts.
  llvm::Expected<std::vector<std::string>>
  errorsWith(const std::map<Symbol, std::string> &Texts);
};

/// Links \p Units, and decides each file's findings by its own configuration,
/// which must be loaded.
llvm::Expected<Analysis> conclude(std::vector<Unit> Units,
                                  const ProjectRoot &Root,
                                  const Configurations &Configs,
                                  bool IsWholeDatabase, const Limits &Allowed,
                                  const Cache &Store = {});

struct Decision {
  Outcome Result;
  /// False if linking crashed or passed a limit, as a problem then says.
  bool IsComplete = true;
  /// The bindings, of any configuration, that some access works on.
  llvm::DenseSet<const ModelBinding *> Used;
};

/// Decides over the summaries of \p Run, and takes each file's part from its
/// own configuration, as \p Adjust leaves that. Configurations that link alike
/// share one worker.
Decision decideEach(const Analysis &Run, const Configurations &Configs,
                    llvm::function_ref<void(Config &)> Adjust = nullptr);

/// Drops what \p Result says of the files that \p Keeps rejects.
void keepFiles(Outcome &Result, llvm::function_ref<bool(Symbol)> Keeps);

/// The units that failed or were empty. Their configurations must be loaded.
std::vector<UnanalysedFile> findUnanalysed(llvm::ArrayRef<Unit> Units,
                                           const Configurations &Configs);

/// Returns a problem for each of \p Files that fails the run, and warns of the
/// others.
std::vector<std::string> reportUnanalysed(llvm::ArrayRef<UnanalysedFile> Files);

} // namespace torch_tidy

#endif
