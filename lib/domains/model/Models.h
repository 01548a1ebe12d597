#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_MODELS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_MODELS_H

#include "lib/config/Config.h"
#include "lib/signature/Signature.h"
#include "lib/support/ProjectRoot.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>

namespace torch_tidy {

struct BoundModel {
  std::string File;  ///< As a summary would give it.
  std::string Label; ///< The shortest name that tells it from the others.
  Signature Contents;
};

/// A model, or a submodule of it, and the places that it is bound to.
struct ModelPlace {
  const ModelBinding *Declared;
  const BoundModel *Model;
  const Type *Holds;
};

/// The configured models, read, and which of them is bound where.
class Models {
public:
  /// A model that cannot be read is left out, with a line in \p Problems.
  Models(const Config &Options, const ProjectRoot &Root,
         std::vector<std::string> &Problems);

  const std::deque<BoundModel> &all() const { return Read; }
  /// Those bound to the member, variable or function \p QualifiedName.
  llvm::ArrayRef<const ModelPlace *> boundTo(Symbol QualifiedName) const;
  llvm::ArrayRef<const ModelPlace *> boundToSource(Symbol File) const;

  /// Records that an access works on the module that \p Place binds. A binding
  /// that is never marked has no effect, and the user is told.
  void markUsed(const ModelPlace &Place) const { Used.insert(Place.Declared); }
  /// The marked bindings, as indexes into Config::Models.
  std::vector<unsigned> usedBindings() const;

  /// A type that lives as long as this does.
  const Type *intern(const Type &T) const;
  const Type *intern(Symbol Spelling) const;

private:
  llvm::Expected<const BoundModel *> read(const std::string &Path);
  bool matchesSource(llvm::ArrayRef<std::string> Globs, Symbol File) const;

  const Config &Options;
  const ProjectRoot &Root;
  std::deque<BoundModel> Read;
  std::vector<ModelPlace> Places;
  mutable llvm::DenseMap<Symbol, std::vector<const ModelPlace *>> ByName,
      BySource;
  mutable std::map<std::string, Type> Types;
  mutable llvm::DenseSet<const ModelBinding *> Used;
};

} // namespace torch_tidy

#endif
