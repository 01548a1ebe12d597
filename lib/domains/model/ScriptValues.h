/// \file
/// The values of the model domain, and the fact that it records.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_SCRIPTVALUES_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_SCRIPTVALUES_H

#include "lib/domains/model/Models.h"
#include "lib/link/Value.h"

namespace torch_tidy {

/// A module, an attribute or a result of a bound model. It stays one through
/// toModule(), toTuple() and the other conversions that give a handle.
struct ScriptValue {
  static constexpr bool IsAboutModel = true;
  enum Source : uint8_t { Attribute, Result, PartOfResult };

  const ModelPlace *Place = nullptr;
  const Type *Holds = nullptr;
  Symbol Text;    ///< How a message names it: "element 1 of 'forward'".
  Symbol Path;    ///< Dotted, from the model's root.
  Symbol BoundAs; ///< The name that bound its model.
  Source From = Attribute;
  const Method *Callee = nullptr; ///< Of a Result.
  bool IsItem = false;            ///< It is, or is in, an item of a list.
  /// Set for a frozen module. An empty name stands for any.
  std::optional<std::vector<Symbol>> Preserved;
  Site Origin;    ///< The access that gave it.
  Symbol Wrapper; ///< The generated class that was made from it, at Origin.

  const BoundModel &model() const { return *Place->Model; }
  /// Null unless it is a module, or another named type of the model.
  const Definition *definition() const { return model().Contents.find(*Holds); }
};

/// A method of a bound model. Its Callee is set.
struct ScriptMethod {
  static constexpr bool IsAboutModel = true;
  ScriptValue Of;
  bool HasForwardHooks = false;
};

/// A module, a method or an IValue that is not known to be any model's.
struct Unproved {
  static constexpr bool IsAboutModel = true;
  const Cause *Why = nullptr;
  Site Origin;
  /// Set if it comes from a bound model, and only its type is not known.
  const ModelPlace *Place = nullptr;
  bool IsLoaded = false; ///< It is a whole model, which a binding may yet name.
  /// Set if it stands for a method that find_method() does not really find.
  const Fault *IfUsed = nullptr;
  /// The model that a package's loader was asked for, or the generated class
  /// that was made from it.
  Symbol Wanted;
};

/// An IValue that the code made. Its part is the C++ value.
struct Boxed {
  const Type *Holds = nullptr;
};

/// An argument of a generated class's method, whose type the compiler checked.
struct Suitable {};

/// A dictionary that the code made, and has added to.
struct Filled {};

/// An access to a script module, or to what one gave. Values are shapes.
struct ScriptUse {
  enum Kind : uint8_t {
    Attribute,
    AttributeOr,
    SetAttribute,
    HasAttribute,
    Method,
    FindMethod,
    Property,
    Invoke, ///< run_method() and forward() record a Method first.
    Convert,
    Element,
  };

  Kind Is = Attribute;
  Site Origin;     ///< The access whose result it works on, if there is one.
  Value Key;       ///< A name, or an index.
  Value Arguments; ///< A List of them; or the value that is set.
  Symbol Wanted;   ///< By a conversion: "Tensor", "List[int]", "Tuple".
  const ModelPlace *Place = nullptr;
  Symbol Member; ///< The dotted path that it reaches, if that exists.
  /// No model is bound to its subject, as opposed to one that was lost.
  bool IsUnbound = false;
  const Cause *Doubt = nullptr; ///< Why this run of it is not proved.
  bool HasTypedForm = true;
  const Type *Held = nullptr; ///< By its subject, if that is a model's.
};

/// Code gives a script module a name. The shape is that of a string.
struct AddedName {
  const Definition *Module = nullptr; ///< Null if it may be any.
  Value Name;
};
/// Code gives a member another type, or removes it.
struct ChangedName {
  const Definition *Module = nullptr; ///< Null if it may be any.
  Symbol Name;                        ///< Empty if it may be any.
};
/// Code loads a module from a file, or writes a file. With IsStart, only
/// so much of its path is known.
struct FileUsed {
  enum Purpose : uint8_t { AsModel, Written };

  Purpose How = AsModel;
  Symbol Path;
  bool IsStart = false;
  Runtime For = Runtime::Script;
};
/// Code, or a model, may add a key to a dictionary that Callee returned.
struct AddedKey {
  const Method *Callee = nullptr;
  bool MayRemove = false; ///< Or it may take one out.
};

} // namespace torch_tidy

#endif
