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
  unsigned Option = 0; ///< Which --model made it, from 1; 0 if none did.
  /// Of the bindings that match a place, only the highest count.
  unsigned Precedence = 0;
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

/// One value as the file gives it, for messages about it.
struct WrittenSetting {
  enum Kind {
    Exclude,
    CheckSeverity, ///< The value is the check.
    ModuleClass,
    EntryPoint,
    HookName,
    RequireCommHook,
    WrapperClass,
    WrapperMember,
    StandInClass,
  };

  Kind Is = Exclude;
  std::string Value;
  std::string DeclaredAt; ///< "file:line".
};

/// The names of a configuration file. Where a folder has both, the first
/// counts.
constexpr llvm::StringLiteral ConfigNames[] = {".torch-tidy.yaml",
                                               ".torch-tidy.yml"};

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
  std::vector<WrittenSetting> Written;
  /// A load call with a constant path binds that file.
  bool FindsModels = true;
  /// Files to read in the place of models, which are as summaries name them.
  /// No configuration file sets this.
  std::map<std::string, std::string> Substitutes;
};

/// Whether \p Place, as `bind` takes it, is a glob of sources and not a name.
bool isSourceGlob(llvm::StringRef Place);

/// Adds \p Replacement, which has one name or one glob, in the place of what
/// \p Settings binds there. Where that was a submodule, it binds the same one.
void replaceBinding(Config &Settings, const ModelBinding &Replacement);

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

/// The configuration file in \p Directory or the nearest folder above it.
std::optional<std::string> findConfig(llvm::StringRef Directory);

/// Reads \p File. An error gives the line, and the nearest valid key or name
/// among \p CheckNames.
llvm::Expected<Config> readConfig(llvm::StringRef File,
                                  llvm::ArrayRef<std::string> CheckNames);

} // namespace torch_tidy

#endif
