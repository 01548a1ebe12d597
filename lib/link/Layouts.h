#ifndef TORCH_TIDY_LIB_LINK_LAYOUTS_H
#define TORCH_TIDY_LIB_LINK_LAYOUTS_H

#include "lib/link/Evaluator.h"
#include "llvm/ADT/DenseSet.h"

namespace torch_tidy {

/// A name under which a C++ module may hold something.
struct Registered {
  MemberKind Kind = MemberKind::Module;
  Candidate Name; ///< A String, a Prefix, or Empty for the next index.
  Candidates Items;
  In<Registration> Source; ///< Empty for libtorch's own layers.
  ObjectId Owner;          ///< Set for one container or layer.
  bool OwnerIsCertain = true;
  std::optional<DataMember> Own; ///< Of libtorch's own layers.
};

/// One name of a dotted path.
struct PathStep {
  Symbol Class; ///< That has the name.
  std::string Name;
  MemberKind Kind;
  std::vector<const Registered *> Entries;
  /// The data member that holds it, if there is one, and the class of that.
  const DataMember *Member = nullptr;
  Symbol MemberOwner;
  bool MemberIsReassigned = false;
};

struct Resolution {
  enum Kind { Found, Absent, Unknown };

  Kind Is = Unknown;
  /// As far as the path could be followed through one class at a time.
  std::vector<PathStep> Steps;
  Candidates Items{doubt()};
  std::string Advice; ///< If it is absent.
};

/// What each C++ module class registers, across files, and which of its data
/// members hold those things.
class Layouts {
public:
  Layouts(const Project &Code, const Models &Bound);

  /// Looks up a name, a dotted path or an index in a Dictionary.
  Resolution resolve(const Candidate &Dictionary, const Candidate &Key) const;

  /// The entries that an Object may have.
  std::vector<const Registered *> entriesOf(const Candidate &Module) const;
  /// The entries that \p Made adds.
  std::vector<Registered *> entriesFrom(const Registration &Made) const {
    return BySource.lookup(&Made);
  }
  /// Whether those are all, as no code out of sight can add one.
  bool isClosed(const Candidate &Module) const;
  /// The entries, of any module or container, that register \p Item.
  std::vector<const Registered *> entriesHolding(const Candidate &Item) const;

  /// The objects that a store puts in a member, a container's items included.
  Candidates objectsIn(In<Store> Write) const;
  Candidates objectsIn(const DataMember &Member) const;
  /// Sets the member of \p Step that holds its entries, among those of \p
  /// Class.
  void findMember(PathStep &Step, Symbol Class) const;

private:
  void add(In<Registration> Made, const Frame &Where);
  llvm::ArrayRef<const Registered *> entriesOfClass(Symbol Class) const;
  void findLeaks() const;
  std::vector<const Registered *> inOrder(const Candidate &Container) const;
  Resolution resolveName(const Candidate &Module, MemberKind Kind,
                         const Candidate &Key) const;
  std::string advise(const Candidate &Module, MemberKind Kind,
                     llvm::StringRef Before, llvm::StringRef Name,
                     llvm::StringRef After) const;

  const Project &Code;
  mutable Evaluator Values;
  mutable std::deque<Registered> Entries;
  mutable llvm::DenseMap<Symbol, std::vector<const Registered *>> ByClass;
  llvm::DenseMap<const Value *, std::vector<const Registered *>> ByObject;
  llvm::DenseMap<const Value *, std::vector<const Registered *>> ByItem;
  llvm::DenseMap<const Registration *, std::vector<Registered *>> BySource;
  mutable llvm::DenseSet<Symbol> BuiltinsAdded;
  /// Classes and objects that are given to a function that is not linked.
  mutable std::optional<llvm::DenseSet<Symbol>> LeakedClasses;
  mutable llvm::DenseSet<const Value *> LeakedObjects;
};

/// "parameter", "buffer" or "submodule".
llvm::StringRef toString(MemberKind Kind);

} // namespace torch_tidy

#endif
