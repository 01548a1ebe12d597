#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_BUILTINLAYERS_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_BUILTINLAYERS_H

#include "lib/domains/registry/ModuleValues.h"

namespace torch_tidy {

/// Some names that a layer registers. Each is a public member of it too.
struct LayerNames {
  MemberKind Kind;
  llvm::StringRef Names;
  /// The switch that decides whether they are there. A child is always there,
  /// and has its default options unless this is off.
  llvm::StringRef Option;
  Presence ByDefault = Presence::Always;
  llvm::StringRef Child; ///< The layer that each is.

  /// \p Options is null if they are not known.
  Presence presence(const LayerOptions *Options) const;
};

/// What libtorch's own layers register. Their constructors are compiled into
/// the library, so no summary shows it. Lists are split at spaces.
struct BuiltinLayer {
  enum Trait : uint8_t {
    Stateful = 1,     ///< With default options, it has parameters or buffers.
    TrainingMode = 2, ///< eval() changes what it computes.
    MoreNames = 4,    ///< It also registers names that have no typed member.
    Container = 8,
  };

  llvm::StringRef Layers; ///< Without "torch::nn::" and "Impl".
  uint8_t Traits;
  std::vector<LayerNames> Registers;
};

/// The row for the class \p Id, or for a base of it, or null.
const BuiltinLayer *findBuiltinLayer(const Program &Code, Symbol Id);

/// Whether the class is a Sequential, a ModuleList, a ModuleDict or a
/// ParameterDict, or derives from one.
bool isContainer(const Program &Code, Symbol Id);

/// Whether the option \p Name decides what some layer registers.
bool isLayerSwitch(llvm::StringRef Name);

} // namespace torch_tidy

#endif
