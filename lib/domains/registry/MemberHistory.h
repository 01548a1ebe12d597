#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_MEMBERHISTORY_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_MEMBERHISTORY_H

#include "lib/domains/registry/Registry.h"

namespace torch_tidy {

/// What the project does to the data members that hold tensors and modules.
class MemberHistory {
public:
  MemberHistory(const Registry &Modules, const Trace &Seen);

  llvm::ArrayRef<Found<Assigned>> assignmentsTo(Symbol FieldId) const;
  /// The members that are ever given what \p Made registers.
  llvm::SmallVector<Symbol, 1> fieldsHolding(const Registration &Made) const;
  /// A registration of what \p Write assigns, or null.
  const Registration *registrationOf(const Assigned &Write) const;
  /// A registration of something that the member holds at some time, or null.
  const Registration *registrationIn(const Field &Member) const;

  /// Whether the member holds for good what the constructors of \p Builder
  /// leave.
  bool isSettled(Symbol FieldId, Symbol Builder) const;
  /// Whether the project never gives a layer's member \p Name another object.
  bool isLayerMemberSettled(Symbol Name) const {
    return !ReboundInLayers.contains(Name);
  }
  /// Whether only a constructor of \p Class, or of a base, leads to \p Run.
  bool isWhileBuilding(const Activation &Run, Symbol Class) const;
  /// Whether a constructor of some module leads to \p Run, or a forward does.
  bool mayBeWhileBuilding(const Activation &Run) const {
    return Building.contains(&Run);
  }
  bool mayBeInForward(const Activation &Run) const {
    return Forwarding.contains(&Run);
  }

  const Program &Code;
  const Registry &Modules;
  const Layouts &Known;
  const Trace &Seen;

private:
  void addAssignments();
  void addRebindings();

  using Origin = std::pair<const Node *, Symbol>; ///< With a tensor's name.
  struct Holder {
    Symbol Field;
    const Maker *Made;
  };
  llvm::DenseMap<Symbol, std::vector<Found<Assigned>>> Assignments;
  llvm::DenseMap<Origin, llvm::SmallVector<Holder, 1>> Holders;
  llvm::DenseMap<Origin, const Registration *> Tensors;
  llvm::DenseMap<Symbol, const Registration *> KeptIn;
  llvm::DenseMap<Symbol, llvm::SmallVector<Site, 1>> Rebindings;
  llvm::DenseSet<Symbol> ReboundInLayers;
  llvm::DenseSet<const Activation *> Building, Forwarding;
  mutable llvm::DenseMap<std::pair<const Activation *, Symbol>, bool>
      OnlyBuilding;
};

/// Whether \p F constructs an object, or sets the members that no constructor
/// does.
bool isConstruction(const Function &F);

} // namespace torch_tidy

#endif
