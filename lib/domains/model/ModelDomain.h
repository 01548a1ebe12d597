#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_MODELDOMAIN_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_MODELDOMAIN_H

#include "lib/domains/model/Holders.h"
#include "lib/domains/model/ScriptValues.h"
#include "lib/link/Frame.h"

namespace torch_tidy {

/// Knows which model each module is, and which names the code adds to models.
class ModelDomain final : public Domain {
public:
  ModelDomain(const Program &Code, Models &Bound) : Bound(Bound), Code(Code) {}

  bool watches(const CppType &T) override;
  std::optional<Value> observe(Frame &Run, Symbol Name, Symbol FieldId,
                               const CppType &T, const Value &Held) override;
  bool isCallersChoice(const Datum &Item) override;
  bool learn(const Trace &Seen) override;

  /// \p Module, with the models of the running function in the place of one
  /// that is loaded or comes from outside.
  Value bindBySource(Frame &Run, const Value &Module,
                     Runtime Kind = Runtime::Script);
  /// One of the models at \p Places, each in its own worlds.
  Value modelsAt(llvm::ArrayRef<const ModelPlace *> Places,
                 Symbol BoundAs = {});

  /// Whether any model is bound, which a later pass may change.
  bool hasModels(Frame &Run) const;
  /// The module that a load call gives for the string \p Path.
  Value loadFrom(Frame &Run, const Value &Path, Runtime Kind = Runtime::Script);
  /// The project's file at \p Path, unless the project itself writes that.
  const BoundModel *fileAt(Symbol Path, Site Loader);

  /// Whether some code may give \p Module the name \p Name.
  bool mayBeAdded(Frame &Run, const Definition &Module, llvm::StringRef Name);
  /// Whether some code may remove that member, or change its type.
  bool mayBeChanged(Frame &Run, const Definition &Module, llvm::StringRef Name);
  /// Whether some code may add keys to a dictionary that \p Callee returns.
  bool mayGainKeys(Frame &Run, const Method &Callee);
  bool mayLoseKeys(Frame &Run, const Method &Callee);

  /// The TorchScript type of an IValue that is made from a \p T, or null.
  const Type *scriptTypeOf(const CppType &T);

  Models &Bound;
  /// A binding leaves a module that was never loaded as it is.
  bool KeepsUnloaded = false;

private:
  bool learnFiles(const Trace &Seen);
  Value modelsFor(Frame &Run, const Datum &Loaded,
                  llvm::ArrayRef<const ModelPlace *> Places, Symbol BoundAs);
  llvm::ArrayRef<const ModelPlace *> placesOf(const Function &F,
                                              Runtime Kind) const;
  Value rebind(Frame &Run, const Value &Held, const CppType &T,
               llvm::function_ref<Value(const Datum &)> Module,
               bool FillsUnknown);

  const Program &Code;
  /// The first of the variables that choose among the models of a place.
  std::map<std::vector<const BoundModel *>, VariableId> Choosers;
  VariableId NextChooser = 1;
  /// Names, or their starts, by module. Null stands for any module.
  llvm::DenseMap<const Definition *, llvm::DenseSet<Symbol>> Names, Starts,
      Changed;
  std::vector<FileUsed> Writes;
  /// For each path that a module is loaded from, its model or null.
  llvm::DenseMap<std::pair<Symbol, const Node *>, const ModelPlace *> Loaded;
  /// The files that a load call names only because its caller does.
  llvm::DenseSet<const ModelPlace *> Handed;
  llvm::DenseSet<const Method *> Extended, Reduced;
  llvm::DenseMap<const CppType *, const Type *> ScriptTypes;
};

} // namespace torch_tidy

#endif
