#ifndef TORCH_TIDY_TOOL_CLI_COMMAND_H
#define TORCH_TIDY_TOOL_CLI_COMMAND_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace torch_tidy {

enum class ExitStatus { Clean = 0, Findings = 1, Incomplete = 2 };

/// A subcommand. Defining one at namespace scope registers it. An error that
/// it returns is printed, and the status is then ExitStatus::Incomplete.
class Command : public llvm::cl::SubCommand {
public:
  using Action = llvm::Expected<ExitStatus> (*)();

  Command(llvm::StringRef Name, llvm::StringRef Description, Action Run)
      : SubCommand(Name, Description), Run(Run) {
    all().push_back(this);
  }

  static std::vector<Command *> &all() {
    static std::vector<Command *> Registered;
    return Registered;
  }

  /// The arguments after "--", if it was given.
  static std::optional<std::vector<std::string>> &compilerFlags() {
    static std::optional<std::vector<std::string>> Flags;
    return Flags;
  }

  const Action Run;
};

} // namespace torch_tidy

#endif
