#ifndef TORCH_TIDY_LIB_CONFIG_CONFIG_H
#define TORCH_TIDY_LIB_CONFIG_CONFIG_H

#include "lib/support/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace torch_tidy {

struct ModelBinding {
  std::string File; ///< Absolute.
  /// Qualified names of members, variables and functions.
  std::vector<std::string> Names;
  /// Globs of sources, relative to Config::Directory.
  std::vector<std::string> Sources;
  bool BindsEverySource = false; ///< As --model does.
  std::string Submodule;         ///< A dotted path; empty for the root.
  std::string DeclaredAt;        ///< "file:line" or "--model", for messages.
};

struct GpuOptions {
  std::vector<std::string> EntryPoints;
  std::vector<std::string> HookNames;
  bool RequireCommHook = false;
};

struct Wrapper {
  std::string Class;
  std::string Unwrap;
};

struct StandIn {
  std::string Original;
  std::string Substitute;
};

/// The contents of a .torch-tidy.yaml.
struct Config {
  std::string File;      ///< Absolute; empty for the defaults.
  std::string Directory; ///< What its paths are relative to.
  std::string Checks = "*";
  std::vector<std::string> Exclude;
  std::map<std::string, Severity> Severities;
  std::vector<std::string> ModuleClasses;
  std::vector<ModelBinding> Models;
  GpuOptions Gpu;
  std::vector<Wrapper> Wrappers;
  std::vector<StandIn> StandIns;
};

/// Whether clang-tidy's \p Globs, such as "*,-torch-x", select \p Check.
bool selectsCheck(llvm::StringRef Globs, llvm::StringRef Check);

/// Fails, with the nearest name, if one of \p Globs matches no check.
llvm::Error validateChecks(llvm::StringRef Globs,
                           llvm::ArrayRef<std::string> CheckNames);

llvm::Error validatePathGlob(llvm::StringRef Glob);

/// Whether one of \p Globs, relative to \p Directory, matches the absolute
/// \p Path or a folder that holds it.
bool matchesPath(llvm::ArrayRef<std::string> Globs, llvm::StringRef Directory,
                 llvm::StringRef Path);

/// The .torch-tidy.yaml in \p Directory or the nearest folder above it.
std::optional<std::string> findConfig(llvm::StringRef Directory);

/// Reads \p File. An error gives the line, and the nearest valid key or name
/// among \p CheckNames.
llvm::Expected<Config> readConfig(llvm::StringRef File,
                                  llvm::ArrayRef<std::string> CheckNames);

} // namespace torch_tidy

#endif
