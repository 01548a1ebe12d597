#ifndef TORCH_TIDY_TOOL_DRIVER_RUNNING_CONFIGURATIONS_H
#define TORCH_TIDY_TOOL_DRIVER_RUNNING_CONFIGURATIONS_H

#include "lib/config/Config.h"
#include "lib/support/ProjectRoot.h"
#include "llvm/ADT/StringMap.h"

namespace torch_tidy {

/// What the command line changes about the configuration.
struct ConfigOverrides {
  std::string File;   ///< Used in place of each file's nearest.
  std::string Checks; ///< Added if it starts by disabling, or else replacing.
  std::vector<std::string> Models;
  std::string ChangedSince; ///< Narrows the report to what changed since.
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

} // namespace torch_tidy

#endif
