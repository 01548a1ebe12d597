/// \file
/// What a project hands to Python and to the dispatcher. To bind a function is
/// not to run it: the linker runs it as a root.

#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_BINDINGS_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_BINDINGS_H

#include "lib/link/Value.h"

namespace torch_tidy {

/// The dispatch key that a kernel is registered for. It is also the value of
/// each enumerator of c10::DispatchKey.
struct DispatchKey {
  enum Kind : uint8_t {
    None,   ///< The kernel serves every key.
    Named,  ///< As Name says: "CPU", "Autograd".
    Device, ///< A device type stands for its back end's key.
    Unknown,
  };

  Kind Is = None;
  Symbol Name;
};

/// A fact: code outside the project can call a function by a name.
struct Exported {
  enum Kind : uint8_t {
    FreeFunction, ///< Of a Python module.
    Method,       ///< Of a Python class, static or not.
    Property,
    Operator, ///< Of the dispatcher.
  };

  Kind Is = FreeFunction;
  Symbol Name;  ///< An operator's is without its schema. Empty if not known.
  Symbol Class; ///< The id of the C++ class of a Method or a Property.
  /// What it may run, lambdas included. Empty if that is out of sight.
  std::vector<const Function *> Callees;
  DispatchKey Key; ///< Of an Operator: its own, or else its library's.
};

/// A fact: torch::python::bind_module gives Python a wrapper for the class.
struct BoundModule {
  Symbol Class;
};

/// A fact: the class is bound with dynamic_attr().
struct BoundOpenClass {
  Symbol Class;
  Location Option;
};

/// The value of a py::cpp_function, or of what torch::dispatch() returns.
struct WrappedFunction {
  std::vector<const Function *> Callees;
  DispatchKey Key;
};

} // namespace torch_tidy

#endif
