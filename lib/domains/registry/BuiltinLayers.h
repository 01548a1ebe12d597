#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_BUILTINLAYERS_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_BUILTINLAYERS_H

#include "lib/domains/registry/ModuleValues.h"

namespace torch_tidy {

/// Some names that a layer registers.
struct LayerNames {
  enum Form : uint8_t {
    AsMember, ///< Each is a public member of the layer too.
    ByNameOnly,
    Numbered, ///< Each is the stem of "weight_ih_l1_reverse" and its kin.
  };

  MemberKind Kind;
  llvm::StringRef Names;
  /// The switches, of which any puts them there. A child is always there, and
  /// its switch says whether it has a bias.
  llvm::StringRef Options;
  Presence ByDefault = Presence::Always;
  Form Is = AsMember;
  bool IsInverse = false; ///< A switch takes them away instead.
  llvm::StringRef Child;  ///< The layer that each is.

  bool has(llvm::StringRef Name) const;
  /// \p Chosen is null if the options are not known.
  Presence presence(llvm::StringRef Name, const LayerOptions *Chosen) const;
};

/// What libtorch's own layers register. Their constructors are compiled into
/// the library, so no summary shows it. Lists are split at spaces.
struct BuiltinLayer {
  enum Trait : uint8_t {
    Stateful = 1,     ///< With default options, it has parameters or buffers.
    TrainingMode = 2, ///< eval() changes what it computes.
    MoreNames = 4,    ///< It also registers names that have no typed member.
    Container = 8,
    ModeOfBuffers = 16, ///< It has a mode just if it has buffers.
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
