/// \file
/// The last step of `check` and `merge`: compare with the baseline, fix, print
/// the report and choose the exit status.

#ifndef TORCH_TIDY_TOOL_REPORT_REPORT_H
#define TORCH_TIDY_TOOL_REPORT_REPORT_H

#include "checks/Engine.h"
#include "tool/cli/Command.h"

namespace torch_tidy {

enum class ReportFormat { Text, Json, Sarif, GitHub, GitLab, JUnit };
enum class FailOn { Unverified, Warning, Error, Never };

/// The report, baseline and fix options of one subcommand. Constructing this
/// registers them.
struct ReportOptions {
  explicit ReportOptions(llvm::cl::SubCommand &Owner);

  /// Finds the mistakes that are better reported before a long analysis.
  llvm::Error validate() const;

  llvm::cl::opt<ReportFormat> Format;
  llvm::cl::opt<std::string> Output;
  llvm::cl::opt<FailOn> Threshold;
  llvm::cl::opt<std::string> Baseline;
  llvm::cl::opt<std::string> WriteBaseline;
  llvm::cl::opt<bool> ReportUnusedSuppressions;
  llvm::cl::opt<bool> ApplyFixes;
  llvm::cl::opt<bool> UnsafeFixes;
  llvm::cl::opt<bool> Diff;
};

/// Reports \p Result, which was decided over \p Summaries. Its problems, to
/// which the caller adds its own, and the closing count go to standard error.
llvm::Expected<ExitStatus> report(const ReportOptions &Options, Outcome Result,
                                  llvm::ArrayRef<const Summary *> Summaries,
                                  const Config &Settings,
                                  const ProjectRoot &Root, Coverage Covered);

/// Refuses a source's name, as when the value of --output was left out.
llvm::Error validateOutput(llvm::StringRef Path);

/// Prints each as an error, on standard error.
void printProblems(llvm::ArrayRef<std::string> Problems);

/// Sorted, each once.
std::vector<Symbol> mainFiles(llvm::ArrayRef<const Summary *> Summaries);

} // namespace torch_tidy

#endif
