/// \file
/// Symbolic values: what a function computes, in terms of things that only the
/// linked project knows, such as its callers, its members and the models.

#ifndef TORCH_TIDY_LIB_SUMMARY_VALUE_H
#define TORCH_TIDY_LIB_SUMMARY_VALUE_H

#include "lib/support/Symbol.h"
#include <vector>

namespace torch_tidy {

/// An index into a function's values. Conditions are values too.
using ValueId = uint32_t;
constexpr ValueId UnknownValue = 0, TrueValue = 1, FalseValue = 2;

/// Each comment gives the meaning of a Value's A, B, C, Text and Number.
enum class Op : uint8_t {
  Unknown,
  True,
  False,
  Empty,   ///< Null, None, or a handle to nothing.
  Integer, ///< Number.
  String,  ///< Text.
  Concat,  ///< A + B.
  Derived, ///< Unknown, but computed from A and B.

  // Conditions and control flow.
  Not,
  And,
  Or,
  Equal,
  Less,
  Branch,    ///< B if A, and else C.
  Asserted,  ///< A, where the alternative is to throw.
  Completes, ///< Whether evaluating A does not throw.
  Either,    ///< A or B.
  When,      ///< B, on the paths where A holds.
  Carried,   ///< Round a loop: A on entry, and B after a turn.

  // Where values come from.
  Parameter, ///< Number.
  Self,      ///< `this`, of class Text.
  Stored,    ///< Whatever the project stores in Text. Number: StorageFlags.
  Named,     ///< A, read from the variable Text, which a model may be bound to.
  Returned,  ///< From call Number.
  Written,   ///< Argument B after call Number; it was A before.
  Object,    ///< A new object of class Text. Number: built from numbers alone.
  Tensor,    ///< A new tensor, made from the tensors A and B.
  Reshaped,  ///< Tensor A in another form, as to() or item() gives it. Number:
             ///< on the CPU.
  Callable,  ///< The C++ function Text.

  // Script modules. The Number of an access is its index among the accesses.
  Boxed,  ///< A, as an IValue of TorchScript type Text.
  List,   ///< No arguments yet.
  Append, ///< List A and item B, under keyword C.
  Loaded,
  Frozen,       ///< Module A, preserving the names in list B.
  Attribute,    ///< B of module A.
  AttributeOr,  ///< B of module A, or else C.
  SetAttribute, ///< Sets B of module A to C.
  HasAttribute,
  Method, ///< B of module A.
  FindMethod,
  Property,
  /// Method A, with arguments B and keywords C. Text is "lite" in the mobile
  /// interpreter, and "hooks" if the module's forward hooks run too.
  Invoke,
  Convert,  ///< IValue A to the TorchScript type Text.
  Is,       ///< Whether IValue A has the TorchScript type Text.
  Element,  ///< Of tuple, list or dictionary A, at B.
  Contains, ///< Whether dictionary A has key B.
  Size,

  // C++ modules.
  /// The members of the MemberKind Number of A, whose static class is Text. It
  /// has dotted paths if B, and is a container's own contents if C.
  Dictionary,
  Lookup,    ///< In dictionary A, of the name or index B.
  Downcast,  ///< A as class Text, or null.
  HeldAs,    ///< A, in an AnyModule that knows it by its static class Text.
  ExactCast, ///< A, which must be held as just the class Text.
  Accessor,  ///< A call of the catch-all accessor Text of A, with name B; C is
             ///< the call.

  // Python.
  Python,          ///< A, of C++ class Text, as a Python object.
  Import,          ///< The Python module A.
  PythonAttribute, ///< B of A, or else C.
  TypeOf,
  IsInstance, ///< Whether A is of the C++ class Text, or of Python type B.

  // TorchScript's graphs.
  GraphStep, ///< From A to its "input", "producer", "user" or "kind": Text.

  // Devices and tensors.
  GpuDevice, ///< Unless A is a string that names another device.
  GpuAvailable,
  OnGpu,      ///< Whether some tensor or device is on a GPU.
  IsSubclass, ///< Whether tensor A is a Python subclass.
};

enum StorageFlags : uint8_t {
  /// Nothing outside the project sets it: a constant or a captured local.
  SealedStorage = 1,
  /// Its class holds other script modules too, so it may not be the model.
  OneOfSeveralModules = 2,
  /// It was read from an object other than `this`.
  OfOtherObject = 4,
};

enum class MemberKind : uint8_t {
  Parameter,
  Buffer,
  Module,
  ScriptName, ///< Added to a script module at run time.
};

struct Value {
  Op Is = Op::Unknown;
  ValueId A = UnknownValue, B = UnknownValue, C = UnknownValue;
  Symbol Text;
  int64_t Number = 0;
};

/// Whether \p Condition is sure to hold wherever \p Given does, going by their
/// form alone.
bool implies(const std::vector<Value> &Values, ValueId Given,
             ValueId Condition);

/// A guard, as the tests before its last one, and that one.
std::pair<ValueId, ValueId> splitGuard(const std::vector<Value> &Values,
                                       ValueId Guard);

/// Whether one condition is the other, negated.
bool areOpposite(const std::vector<Value> &Values, ValueId A, ValueId B);

/// Whether two guards end in different questions about one value, as those of
/// `if (kind == 1) ...; if (kind == 2) ...;` do.
bool testOneThing(const std::vector<Value> &Values, ValueId A, ValueId B);

} // namespace torch_tidy

#endif
