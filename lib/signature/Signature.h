#ifndef TORCH_TIDY_LIB_SIGNATURE_SIGNATURE_H
#define TORCH_TIDY_LIB_SIGNATURE_SIGNATURE_H

#include "lib/signature/EntryPoint.h"
#include "lib/signature/Type.h"
#include <map>
#include <optional>

namespace torch_tidy {

struct Attribute {
  enum Kind { Plain, Parameter, Buffer, Submodule, Constant };

  std::string Name;
  Kind Is = Plain;
  Type Holds;
  /// Some method of the model may assign to it, or change something that it
  /// holds, so freezing may keep it.
  bool IsAssigned = false;
  bool IsOptional = false; ///< See Merge.h.
};

struct MethodParameter {
  std::string Name;
  Type Takes;
  /// As TorchScript spells it; "..." if the archive keeps it out of the code.
  std::optional<std::string> Default;
  bool IsKeywordOnly = false; ///< Never in TorchScript: saving forgets it.
  bool IsOptional = false;    ///< See Merge.h.
  bool HasOtherNames = false; ///< In others of the models that were merged.
};

struct Method {
  std::string Name;
  std::vector<MethodParameter> Parameters; ///< Without self.
  Type Returns;
  /// Every key that a returned dictionary can have, where that is provable.
  std::optional<std::vector<std::string>> ResultKeys;
  /// Its statements, each "names = expression" or "return expression", with
  /// "..." for what a branch or a loop assigns. Empty if they are not known.
  std::vector<std::string> Steps;
  bool IsOptional = false; ///< See Merge.h.
};

/// A named type. A NamedTuple's fields, in order, are its attributes, and an
/// Enum's members are its constants. A value of an Interface has further
/// members, which are unknown.
struct Definition {
  enum Kind { Module, Class, NamedTuple, Enum, Interface };

  std::string Name;
  Kind Is = Module;
  std::vector<Attribute> Attributes;
  std::vector<Method> Methods;
  /// operator() runs hooks round forward, and they can replace its result.
  bool HasForwardHooks = false;
  /// Methods are in order of name, and attributes of kind and then name, so a
  /// look-up bisects. Reading a model sets this; adding a member must clear it.
  bool IsSorted = false;
  /// Names that a model may have, but whose types are not known. See Merge.h.
  std::vector<std::string> Untyped;

  const Attribute *findAttribute(llvm::StringRef Wanted) const;
  const Method *findMethod(llvm::StringRef Wanted) const;
};

/// All that a caller can see of a model, whatever format it was saved in.
struct Signature {
  std::string Root;
  std::map<std::string, Definition, std::less<>> Definitions;

  Format Is = Format::TorchScript;
  /// The module's attributes, or whatever else was saved.
  Saved Contents;
  /// What the code calls CONSTANTS.c0 and so on.
  std::vector<Saved> Constants;
  /// What a Pickle holds that no release of pickle_load reads, such as "an
  /// OrderedDict, as state_dict() returns". Empty if there is nothing.
  std::string Unreadable;
  /// The models of a Package, or the methods of a Program, in order of name.
  std::vector<EntryPoint> Entries;
  bool HasOtherEntries = false; ///< Which select() left out.

  bool holdsSeveral() const { return Entries.size() > 1 || HasOtherEntries; }
  bool hasEntries() const {
    return Is == Format::Package || Is == Format::Program;
  }
  const EntryPoint *findEntry(llvm::StringRef Name) const;
  /// Whether any of its entries is.
  bool isCompiled() const;

  /// Whether it is a module with classes, as the next two need.
  bool hasCode() const { return !Root.empty(); }
  const Definition &root() const;
  /// What \p T names; null if it is not Named, or is defined outside the model.
  const Definition *find(const Type &T) const;
};

/// "Linear", for __torch__.torch.nn.modules.linear.Linear#2.
std::string simpleName(const Definition &Class);

/// Whether PyTorch keeps the member \p Name for itself. Such members come, go
/// and change type between its releases.
bool isBookkeeping(llvm::StringRef Name);

/// "forward(wave: Tensor, rate: int = 8000) -> Tensor".
std::string toString(const Method &M);
/// The reverse of toString. With \p HasSelf, drops the first parameter.
llvm::Expected<Method> parseMethod(llvm::StringRef Text, bool HasSelf = false);

} // namespace torch_tidy

#endif
