#ifndef TORCH_TIDY_TOOL_CLI_INPUTOPTIONS_H
#define TORCH_TIDY_TOOL_CLI_INPUTOPTIONS_H

#include "tool/cli/Command.h"
#include "tool/driver/running/Analysis.h"

namespace torch_tidy {

llvm::cl::OptionCategory &inputCategory();
llvm::cl::OptionCategory &speedCategory();

/// The options that change the configuration. Constructing this registers them.
struct ConfigOptions {
  explicit ConfigOptions(llvm::cl::SubCommand &Owner);

  llvm::Expected<ConfigOverrides> overrides() const;

  llvm::cl::opt<std::string> File;
  llvm::cl::opt<std::string> Checks;
  llvm::cl::list<std::string> Models;
  llvm::cl::opt<std::string> ChangedSince;
};

/// The options that bound parsing and linking. Constructing this registers
/// them.
struct LimitOptions {
  explicit LimitOptions(llvm::cl::SubCommand &Owner);

  Limits limits() const;

  llvm::cl::opt<unsigned> Workers;
  llvm::cl::opt<unsigned> Timeout;
  llvm::cl::opt<unsigned> Memory;
  llvm::cl::opt<bool> Verbose;
};

/// The options that say how to analyse. Constructing this registers them.
struct RunOptions {
  explicit RunOptions(llvm::cl::SubCommand &Owner);

  /// Parses, links and decides. The files that could not be analysed are listed
  /// apart, and also among the outcome's problems if they fail the run.
  llvm::Expected<Project> open(const SourceRequest &Request,
                               const ConfigOverrides &Overrides) const;
  /// Likewise with every check, for a command that needs all of the code in
  /// \p Database. It fails if any was not analysed.
  llvm::Expected<Project> openWhole(const std::string &Database) const;

  ParseOptions parseOptions() const;

  llvm::cl::opt<std::string> Libtorch;
  ConfigOptions Configuration;
  LimitOptions Bounds;
  llvm::cl::opt<std::string> CacheDirectory;
  llvm::cl::opt<unsigned> CacheSize;
  llvm::cl::opt<bool> NoCache;
  llvm::cl::opt<bool> FullParse;
};

/// Those, and the options that say what to analyse.
struct InputOptions : RunOptions {
  explicit InputOptions(llvm::cl::SubCommand &Owner);

  llvm::Expected<Project> openProject() const;
  llvm::Expected<Analysis> analyse() const;
  SourceRequest sourceRequest() const;

  llvm::cl::list<std::string> Paths;
  llvm::cl::opt<std::string> Database;
};

} // namespace torch_tidy

#endif
