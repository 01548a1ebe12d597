#ifndef TORCH_TIDY_LIB_LINK_PROJECT_H
#define TORCH_TIDY_LIB_LINK_PROJECT_H

#include "lib/summary/Summary.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>

namespace torch_tidy {

/// Something that a function does, such as a Call or an Event.
template <typename T> struct In {
  const Function *F = nullptr;
  const T *Item = nullptr;
  const T *operator->() const { return Item; }
};

/// A function, as reached by one chain of calls.
struct Frame {
  const Function &F;
  const Call *Via = nullptr; ///< The call of F, in Caller's function.
  const Frame *Caller = nullptr;
  bool IsEntry = false; ///< Its arguments come from outside the project.
};

/// A set of summaries, joined: each function and class once, and who calls,
/// stores and derives from what.
class Project {
public:
  Project(llvm::ArrayRef<const Summary *> Summaries, bool IsWhole);

  bool isWhole() const { return IsWhole; }
  llvm::ArrayRef<const Function *> functions() const { return Functions; }
  llvm::ArrayRef<const Class *> classes() const { return Classes; }
  llvm::ArrayRef<In<Event>> events(Event::Kind Is) const;

  const Class *findClass(Symbol Id) const { return ClassById.lookup(Id); }
  /// The qualified name of the class \p Id, which may be a library's.
  llvm::StringRef className(Symbol Id) const;
  /// \p Id, and then its bases or its derived classes at any depth.
  llvm::SmallVector<Symbol> withBases(Symbol Id) const;
  llvm::SmallVector<Symbol> withDerived(Symbol Id) const;
  bool isA(Symbol Id, Symbol Base) const;

  llvm::ArrayRef<const Function *> definitions(Symbol Id) const;
  llvm::ArrayRef<const Function *> methodsOf(Symbol ClassId) const;
  /// What \p C can run, overriders included. Empty if that is out of sight.
  llvm::SmallVector<const Function *, 1> callees(const Call &C) const;
  /// \p F, and what it calls or mentions, to a depth that suits helpers.
  llvm::SmallVector<const Function *> withHelpers(const Function &F) const;
  llvm::ArrayRef<In<Call>> callers(const Function &F) const;
  llvm::ArrayRef<In<Store>> stores(Symbol Target) const;
  const Class *ownerOf(Symbol MemberId) const {
    return Owners.lookup(MemberId);
  }

  /// Whether all that can set the class's members was linked.
  bool seesAllOf(const Class &C) const;

  /// A frame for each chain of calls that leads to \p F. Beyond a limit, one
  /// frame with unknown arguments stands for the rest.
  llvm::ArrayRef<const Frame *> contexts(const Function &F) const;
  /// \p F with arguments about which nothing is known.
  const Frame &alone(const Function &F) const;
  const Frame &enter(const Frame &Caller, const Call &Via,
                     const Function &Callee) const;

private:
  template <typename Key, typename T>
  using Index = llvm::DenseMap<Key, llvm::SmallVector<T, 1>>;
  void addFunctions(llvm::ArrayRef<const Summary *> Summaries);
  void addClasses(llvm::ArrayRef<const Summary *> Summaries);
  void addContexts(const Function &F, unsigned Depth,
                   std::vector<const Frame *> &Found) const;

  bool IsWhole;
  std::vector<const Function *> Functions;
  std::vector<const Class *> Classes;
  llvm::DenseMap<Symbol, const Class *> ClassById, Owners;
  Index<Symbol, Symbol> Derived;
  Index<Symbol, const Function *> Definitions, Overriders, Methods;
  Index<const Function *, In<Call>> Callers;
  Index<Symbol, In<Store>> Stores;
  Index<unsigned, In<Event>> Events;

  mutable std::deque<Frame> Frames;
  mutable llvm::DenseMap<
      std::tuple<const Function *, const Call *, const Frame *>, const Frame *>
      FrameIndex;
  mutable llvm::DenseMap<std::pair<const Function *, unsigned>,
                         std::vector<const Frame *>>
      Contexts;
};

} // namespace torch_tidy

#endif
