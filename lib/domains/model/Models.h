#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_MODELS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_MODELS_H

#include "lib/config/Config.h"
#include "lib/signature/Signature.h"
#include "lib/support/Inventory.h"
#include "lib/support/ProjectRoot.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace torch_tidy {

/// What runs a model, and so which classes can hold one.
enum class Runtime : uint8_t { Script, Package, Program };
/// A checkpoint has none.
std::optional<Runtime> runtimeOf(const Signature &File);

/// A member, a variable or a function that a model can be bound to.
struct BindablePlace {
  Symbol Name;
  Runtime Kind;
};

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

/// A file that a load call names, as it was when it was looked for.
struct SoughtFile {
  std::string Path; ///< Absolute.
  std::string Version;

  static SoughtFile at(std::string Path);
  bool isCurrent() const { return at(Path).Version == Version; }
};

/// The models and checkpoints, read, and which of them is bound where.
class Models {
public:
  /// A model that cannot be read is left out, with a line in \p Problems.
  Models(const Config &Options, const ProjectRoot &Root,
         std::vector<std::string> &Problems);

  /// The models that are bound, and every file that is configured.
  llvm::ArrayRef<const BoundModel *> all() const { return Runnable; }
  const std::deque<BoundModel> &files() const { return Read; }
  /// Those bound to the member, variable or function \p QualifiedName.
  llvm::ArrayRef<const ModelPlace *> boundTo(Symbol QualifiedName,
                                             Runtime Kind) const;
  llvm::ArrayRef<const ModelPlace *> boundToSource(Symbol File,
                                                   Runtime Kind) const;

  /// Those bound to a module's class or variable, as what is loaded into it.
  std::vector<const ModelPlace *> checkpointsOf(Symbol QualifiedName) const;
  /// Adds to \p Problems each file that is bound to one of \p Bindable which
  /// cannot hold it.
  void
  refuseMisplaced(llvm::function_ref<std::vector<BindablePlace>()> Bindable,
                  std::vector<std::string> &Problems);
  /// The files that could not be bound, and why.
  std::vector<UnreadModel> Unread;
  /// The one of those that is meant for one of \p Names, or for \p Source.
  const UnreadModel *unreadFor(llvm::ArrayRef<Symbol> Names,
                               Symbol Source) const;

  /// The file that the project has at \p Path, as \p Source writes that, or
  /// null.
  const BoundModel *find(llvm::StringRef Path, Symbol Source);
  /// If set, it gives the configuration of a source, which find() obeys.
  llvm::function_ref<const Config &(Symbol Source)> SettingsOf;
  /// Binds \p Found, which has a runtime, to the calls that load it.
  const ModelPlace *bind(const BoundModel &Found);
  /// Each place that find() has looked in, and the files that it has given.
  std::vector<SoughtFile> Sought;
  std::vector<std::string> FoundFiles;
  /// Why some that are there could not be read.
  std::vector<std::string> Warnings;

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
  void refuse(const ModelBinding &Declared, std::string Cause,
              std::vector<std::string> &Problems);
  bool matchesSource(llvm::ArrayRef<std::string> Globs, Symbol File) const;

  const Config &Options;
  const ProjectRoot &Root;
  std::deque<BoundModel> Read;
  /// The bindings of the first in Unread.
  std::vector<const ModelBinding *> Refused;
  std::vector<const BoundModel *> Runnable;
  std::vector<ModelPlace> Places, Checkpoints;
  llvm::StringMap<const BoundModel *> ByPath;
  std::map<const BoundModel *, ModelPlace> FoundPlaces;
  mutable llvm::DenseMap<std::pair<Symbol, Runtime>,
                         std::vector<const ModelPlace *>>
      ByName, BySource;
  mutable std::map<std::string, Type> Types;
  mutable llvm::DenseSet<const ModelBinding *> Used;
};

} // namespace torch_tidy

#endif
