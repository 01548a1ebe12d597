/// \file
/// The values and facts of C++ modules. A module is a Record, and a holder is a
/// pointer to one.

#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_MODULEVALUES_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_MODULEVALUES_H

#include "lib/link/Program.h"
#include "lib/link/Shape.h"

namespace torch_tidy {

/// Each kind has its own names. An Element is named by its place in a list.
enum class MemberKind : uint8_t { Parameter, Buffer, Module, Element };

/// "parameter", "buffer", "submodule" or "element".
llvm::StringRef toString(MemberKind Kind);

enum class Presence : uint8_t { Never, Maybe, Always };

inline Presence either(Presence A, Presence B) {
  return A == B ? A : Presence::Maybe;
}

// Heads.

/// What a module has under one name. Its part is a tensor or a pointer.
struct ModuleEntry {
  Site At;
  MemberKind Kind;
  Symbol Name;
  Symbol HeldAs; ///< The one class that a Sequential gives it back as.
};

/// A result of named_parameters() or its kin. Its parts are the address of the
/// module, and the last change that had been made to it.
struct ModuleDictionary {
  static constexpr bool IsAboutModel = true;

  Site Source;
  Symbol Class; ///< The static type of the module.
  MemberKind Kind;
  bool Recurses;
  Symbol Prefix; ///< That named_modules() puts before each name.
};

/// An nn::AnyModule that is not empty. Its part is a pointer.
struct ErasedModule {
  Symbol HeldAs;
};

/// A tensor as a registration returns it. Its part is the tensor.
struct RegisteredTensor {
  Site At;
  MemberKind Kind;
  Symbol Name;
};

/// The switches that a layer's options set. The others have their defaults.
/// Its part, if it has one, is the first argument that it was made with.
struct LayerOptions {
  std::vector<Symbol> On, Off;
  std::optional<int64_t> Depth = 1; ///< Of a recurrent layer, if it is known.
};

// Facts.

/// A call changed what a module has under a name.
struct Registered {
  enum Change : uint8_t { Add, Replace, Remove };
  enum Naming : uint8_t {
    Exact,
    Prefix, ///< Name is only how it starts.
    Index,  ///< It is some number.
  };

  Change Is = Add;
  MemberKind Kind = MemberKind::Module;
  Instance Owner{};
  /// The slots of the module show this change, so no one else need allow for
  /// it.
  bool IsFollowed = false;
  Naming Named = Exact;
  Symbol Name;
  Value Item;
  Symbol HeldAs;
  bool NeedsName = false; ///< It throws if the name is not there already.
};

/// A tensor or a holder that one of libtorch's layers has registered is
/// assigned.
struct AssignedInLayer {
  Symbol Field;
  Value Item;
  bool IsTensor = false;
};

/// The same call may have registered this name on an earlier turn of a loop.
struct RegisteredAgain {
  Symbol Name;
};

/// A name as a constructor leaves it.
struct KeptName {
  MemberKind Kind = MemberKind::Module;
  Symbol Name;
  bool IsCertain = false;
  /// The data members that hold the same object, on every path or on some.
  llvm::SmallVector<Symbol, 1> AlwaysIn, SometimesIn;
};

/// A constructor of the class Builder left a module, or a container in it, so.
struct ModuleBuilt {
  Instance Module{};
  Symbol Builder;
  std::vector<KeptName> Names;
};

/// One of libtorch's layers was made. Options is null if they are not known.
struct LayerBuilt {
  Instance Layer{};
  const LayerOptions *Options = nullptr;
};

/// A look-up by name was run.
struct LookedUp {
  const ModuleDictionary *In = nullptr; ///< Null if it was lost.
  Instance Module{};
  std::optional<Symbol> Name;
  bool IsFromCaller = false; ///< The name is.
  bool IsProbe = false;
};

// Types.

bool isNeuralModule(const Program &Code, const CppType &T);
/// Whether it is nn::Module or nn::Cloneable, which register nothing.
bool isBareModule(const CppType &T);
bool isTensorType(const Program &Code, const CppType &T);

/// How a value of some type holds modules.
struct ModuleForm {
  enum Kind : uint8_t {
    None,
    Tensor,
    Holder,
    Shared,
    Erased,
    Collection,
    Borrowed
  };

  Kind Is = None;
  Symbol Class; ///< Of the modules; empty for an AnyModule.

  /// Whether it is one handle, which a member can stand in for a name with.
  bool isHandle() const { return Is == Tensor || Is == Holder || Is == Shared; }
};
ModuleForm formOf(const Program &Code, const CppType &T);

/// The name of the class \p Id, which may be one that no summary mentions.
llvm::StringRef className(const Program &Code, Symbol Id);

/// The modules in \p Shape, at any depth.
llvm::SmallVector<Instance, 1> modulesIn(const Program &Code,
                                         const Value &Shape);

} // namespace torch_tidy

#endif
