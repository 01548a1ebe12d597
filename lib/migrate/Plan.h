/// \file
/// Which places get which generated class.

#ifndef TORCH_TIDY_LIB_MIGRATE_PLAN_H
#define TORCH_TIDY_LIB_MIGRATE_PLAN_H

#include "lib/codegen/CppInterface.h"
#include "lib/signature/Select.h"
#include "lib/support/Finding.h"
#include <deque>

namespace torch_tidy::migrate {

/// The class for one set of models. What it calls things depends on what is
/// used, so a first rewrite is made only to learn that.
class ModelClass {
public:
  ModelClass(Signature Whole, std::string QualifiedName);
  ModelClass(const ModelClass &) = delete;

  /// Keeps only what is \p Wanted, and names that.
  void narrow(const Needs &Wanted);
  const Signature &narrowed() const { return Part; }
  const std::string &name() const { return Name; }
  Format format() const { return Original.Is; }

  /// All that the models offer. A package's model is a submodule with a
  /// forward(), and an entry point's outputs are a tuple.
  const Signature &offer() const { return Offer; }
  const Definition &moduleAt(llvm::StringRef Path) const {
    return *findModule(Offer, Path);
  }

  // Names in C++, for a member of the module at Path.
  enum Role { Member, SharedMember, Setter, SharedSetter, Test };
  std::string nameOf(llvm::StringRef Path, llvm::StringRef Wanted,
                     Role As) const;
  std::string typeAt(llvm::StringRef Path) const;
  /// The field for item \p Index of \p Tuple; empty if it has no fields.
  std::string fieldOf(const Type &Tuple, size_t Index) const;

private:
  const CppClass *classFor(const Definition *Class) const;

  Signature Original, Offer, Part;
  std::string Name;
  std::vector<CppClass> Classes;
};

/// A generated class, or one within it.
struct ClassRef {
  unsigned Index = 0;
  std::string Path;

  bool operator==(const ClassRef &Other) const {
    return Index == Other.Index && Path == Other.Path;
  }
  bool operator!=(const ClassRef &Other) const { return !(*this == Other); }
  /// The path of its member \p Name.
  std::string pathOf(llvm::StringRef Name) const {
    return Path.empty() || Name.empty() ? Path + Name.str()
                                        : Path + "." + Name.str();
  }
};

struct Plan {
  std::deque<ModelClass> Classes;
  std::map<Symbol, ClassRef> Places;
  /// The functions whose accesses all stay by name, and why.
  std::map<Location, std::string> Untouched;
  bool CatchesTorchError = false;
};

} // namespace torch_tidy::migrate

#endif
