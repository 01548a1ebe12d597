#ifndef TORCH_TIDY_TOOL_DRIVER_RUNNING_CONFIGURATIONS_H
#define TORCH_TIDY_TOOL_DRIVER_RUNNING_CONFIGURATIONS_H

#include "lib/config/Config.h"
#include "lib/support/ProjectRoot.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace torch_tidy {

/// The value of one --model: FILE, or PLACE=FILE.
struct ModelOverride {
  std::string Place; ///< Empty for every script module.
  std::string File;

  /// A file's name may hold '=' too, so the files that exist decide.
  static llvm::Expected<ModelOverride> parse(llvm::StringRef Argument);
  /// The option as a message quotes it.
  std::string spelling(const ProjectRoot &Root) const;
};

/// What the command line changes about the configuration.
struct ConfigOverrides {
  std::string File;   ///< Used in place of each file's nearest.
  std::string Checks; ///< Added if it starts by disabling, or else replacing.
  std::vector<ModelOverride> Models;
  std::string ChangedSince; ///< Narrows the report to what changed since.
  std::vector<std::string> Changed; ///< Likewise, to what these files affect.
};

/// The configurations that one run meets, each read once.
class Configurations {
public:
  Configurations(ConfigOverrides Overrides, ProjectRoot Root)
      : Overrides(std::move(Overrides)), Root(std::move(Root)) {}

  /// Reads the configuration of \p File, a path as summaries have it.
  llvm::Error load(llvm::StringRef File);

  /// The configuration of \p File, which must have been loaded.
  const Config &of(llvm::StringRef File) const;

  /// Whether \p Settings is the configuration nearest to \p File.
  bool isNearest(const Config &Settings, llvm::StringRef File) const;

  /// Whether \p File is excluded by its own configuration.
  bool excludes(llvm::StringRef File) const;

  /// Those that were loaded, in order of path.
  auto all() const { return llvm::make_second_range(ByPath); }

  const ConfigOverrides &overrides() const { return Overrides; }

private:
  std::string folderOf(llvm::StringRef File) const;
  llvm::Expected<Config> read(const std::string &Path) const;

  ConfigOverrides Overrides;
  ProjectRoot Root;
  std::map<std::string, Config> ByPath;
  llvm::StringMap<const Config *> ByFolder;
};

/// The part of \p Settings that a summary may depend on, as bytes that are the
/// same in any checkout of \p Root.
std::string collectedUnder(Config Settings, const ProjectRoot &Root);

/// The part of \p Settings that linking depends on, as bytes. It leaves out
/// where the file lies, and what applies file by file: `exclude` and
/// `severity`.
std::string linkedUnder(Config Settings);

} // namespace torch_tidy

#endif
