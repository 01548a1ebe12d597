#ifndef TORCH_TIDY_LIB_LINK_PROGRAM_H
#define TORCH_TIDY_LIB_LINK_PROGRAM_H

#include "lib/summary/Summary.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <map>

namespace torch_tidy {

/// A set of summaries, joined: each function, class and type once, in an order
/// that does not depend on that of the summaries.
class Program {
public:
  Program(llvm::ArrayRef<const Summary *> Summaries, bool IsWhole);

  /// Whether no file of the project is left out.
  bool isWhole() const { return IsWhole; }
  /// Whether the libraries of some file have one of Summary::Traits.
  bool hasTrait(llvm::StringRef Trait) const {
    return Traits.contains(Symbol(Trait));
  }
  llvm::ArrayRef<const Function *> functions() const { return Functions; }
  llvm::ArrayRef<const Class *> classes() const { return Classes; }
  llvm::ArrayRef<const Global *> globals() const { return Globals; }
  auto generatedClasses() const { return llvm::make_second_range(Generated); }
  /// By place.
  llvm::ArrayRef<const WrittenMethod *> writtenMethods() const {
    return Written;
  }

  /// Of kind Other, if there is no such type.
  const CppType &type(Symbol Id) const;
  /// What \p T points to or holds, or its template's argument \p Index.
  const CppType &argument(const CppType &T, unsigned Index = 0) const {
    return type(Index < T.Arguments.size() ? T.Arguments[Index] : Symbol());
  }
  /// \p T, or what it refers to if it is a reference.
  const CppType &referred(const CppType &T) const {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): we own types.
    return T.Is == CppType::Reference ? argument(T) : T;
  }
  /// The type \p Id, and then its bases at any depth, a library's too.
  llvm::ArrayRef<const CppType *> withBases(Symbol Id) const;
  /// \p Id, and then the project's classes that derive from it at any depth.
  llvm::SmallVector<Symbol> withDerived(Symbol Id) const;
  bool isA(Symbol Id, Symbol Base) const;
  /// \p T or the base of it that is called \p Name, or null.
  const CppType *findBase(const CppType &T, llvm::StringRef Name) const;

  const Class *findClass(Symbol Id) const { return ClassById.lookup(Id); }
  const GeneratedClass *findGenerated(Symbol Id) const {
    return Generated.lookup(Id);
  }
  /// The generated class called \p Name that the type \p Id is or derives from.
  const GeneratedClass *findGenerated(Symbol Id, Symbol Name) const;
  const Global *findGlobal(Symbol Id) const { return GlobalById.lookup(Id); }
  const Field *findField(Symbol Id) const { return Fields.lookup(Id).first; }
  const Class *ownerOf(Symbol FieldId) const {
    return Fields.lookup(FieldId).second;
  }
  /// Whether all that can set the class's members was linked.
  bool seesAllOf(const Class &C) const;

  llvm::ArrayRef<const Function *> definitions(Symbol Id) const;
  /// The functions whose object is of just the class \p Id.
  llvm::ArrayRef<const Function *> methodsOf(Symbol Id) const;
  llvm::ArrayRef<const Function *> overriders(Symbol Id) const;
  /// The definitions of what \p C names. Several programs may each have one.
  llvm::SmallVector<const Function *, 1> callees(const node::Call &C) const;
  /// The functions that \p F calls, overriders included, or takes the address
  /// of, and the lambdas in it.
  llvm::ArrayRef<const Function *> usedBy(const Function &F) const;
  /// Whether another function calls \p F by its name.
  bool isCalledDirectly(const Function &F) const;

private:
  template <typename Key, typename T>
  using Index = llvm::DenseMap<Key, llvm::SmallVector<T, 1>>;
  void addFunctions(llvm::ArrayRef<const Summary *> Summaries);
  void addTypes(llvm::ArrayRef<const Summary *> Summaries);
  void findUses(const Function &F);

  bool IsWhole;
  llvm::DenseSet<Symbol> Traits;
  std::vector<const Function *> Functions;
  std::vector<const Class *> Classes;
  std::vector<const Global *> Globals;
  std::vector<const WrittenMethod *> Written;
  llvm::DenseMap<Symbol, const CppType *> Types;
  llvm::DenseMap<Symbol, const Class *> ClassById;
  llvm::DenseMap<Symbol, const GeneratedClass *> Generated;
  llvm::DenseMap<Symbol, const Global *> GlobalById;
  llvm::DenseMap<Symbol, std::pair<const Field *, const Class *>> Fields;
  Index<Symbol, Symbol> Derived;
  Index<Symbol, const Function *> Definitions, Overriders, Methods;
  Index<const Function *, const Function *> Uses;
  llvm::DenseMap<const Function *, bool> CalledDirectly;
  mutable llvm::DenseMap<Symbol, std::vector<const CppType *>> Ancestors;
  mutable llvm::DenseMap<const Class *, bool> FullySeen;
};

} // namespace torch_tidy

#endif
