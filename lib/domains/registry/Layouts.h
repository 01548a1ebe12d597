#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_LAYOUTS_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_LAYOUTS_H

#include "lib/domains/registry/BuiltinLayers.h"
#include "lib/link/Trace.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>

namespace torch_tidy {

/// All the runs of one call that change one name of one module.
struct Registration : Registered {
  Site At;
};

/// What a module has under one name, whatever its history.
struct Holding {
  Presence Is = Presence::Never;
  /// The calls that add or replace just this name.
  llvm::SmallVector<const Registration *, 1> Sources;
  const LayerNames *Builtin = nullptr;
  Value Item; ///< A shape; empty if it is not known.
  Symbol HeldAs;
  bool IsChanged = false; ///< It may be replaced or removed.
  /// The constructor that says most about it, and its class.
  const KeptName *Kept = nullptr;
  Symbol Builder;
};

/// What the project registers in each class of its own, and in each layer and
/// container that it makes.
class Layouts {
public:
  Layouts(const Program &Code, const Trace &Seen);

  Holding find(const Instance &Module, MemberKind Kind, Symbol Name) const;
  /// Whether a call that the slots of \p Module do not show may add the name,
  /// or else, with \p IsThere, may replace or remove it.
  bool mayChangeUnseen(const Instance &Module, MemberKind Kind, Symbol Name,
                       bool IsThere) const;
  /// Whether any module has a name replaced or removed.
  bool hasChanges() const { return HasChanges; }
  /// Whether all that can register in it was seen.
  bool isClosed(const Instance &Module) const;

  std::vector<const Registration *>
  registrationsOf(const Instance &Module) const;
  /// The whole names of one kind that it may have, sorted.
  std::vector<std::string> namesOf(const Instance &Module,
                                   MemberKind Kind) const;
  /// The BuiltinLayer::Traits that its options leave it.
  uint8_t traitsOfLayer(const Instance &Module) const;
  /// The registrations, in any module or container, of \p Item.
  std::vector<const Registration *>
  registrationsHolding(const Instance &Item) const;
  const std::deque<Registration> &registrations() const { return All; }

  /// Equal for two that give the same answers.
  uint64_t digest() const { return Digest; }

private:
  /// A class, and where its object was made if the class is a library's.
  using Owner = std::pair<Symbol, const Node *>;
  using Name = std::pair<unsigned, Symbol>;
  using Registrations = llvm::SmallVector<const Registration *, 1>;
  struct Layout {
    Registrations All, Computed;
    llvm::DenseMap<Name, Registrations> Named;
  };
  /// What all the constructors of a class agree on.
  struct Agreed {
    const Maker *Made;
    Symbol Builder;
    llvm::DenseMap<Name, KeptName> Names;
  };

  void addRegistrations(const Trace &Seen);
  void addBuilt(const ModuleBuilt &Built);
  void addLeaks(const Trace &Seen);
  Owner ownerOf(const Instance &Module) const;
  llvm::ArrayRef<Symbol> relatives(const Instance &Module) const;
  llvm::SmallVector<const Layout *> layoutsOf(const Instance &Module) const;
  Registrations matching(const Instance &Module, MemberKind Kind,
                         Symbol Name) const;
  void findKept(const Instance &Module, Name Wanted, Holding &Result) const;
  void findBuiltin(const Instance &Module, Name Wanted, Holding &Result) const;

  const Program &Code;
  std::deque<Registration> All;
  llvm::DenseMap<Owner, Layout> ByOwner;
  /// For a layer whose maker is not known: the registrations in any like it.
  llvm::DenseMap<Symbol, Layout> ByLayer;
  llvm::DenseMap<Owner, std::vector<Agreed>> Constructed;
  llvm::DenseMap<Owner, llvm::SmallVector<const LayerOptions *, 1>> Options;
  llvm::DenseMap<std::pair<const Node *, const Node *>, Registrations> ByItem;
  llvm::DenseMap<const Node *, Registrations> ByItemSite;
  llvm::DenseSet<Owner> Open;
  bool HasChanges = false;
  uint64_t Digest = 0;
  mutable llvm::DenseMap<std::pair<Symbol, unsigned>, std::vector<Symbol>>
      Relatives;
};

} // namespace torch_tidy

#endif
