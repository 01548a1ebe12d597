/// \file
/// Python objects, and what is done to them. An object is followed for where it
/// came from, and never for what it holds. Any other value of a Python type is
/// an object from outside.

#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_OBJECTS_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_OBJECTS_H

#include "lib/link/Value.h"

namespace torch_tidy {

// The first part of each of these terms is the unknown that it describes.

struct PythonObject {
  bool IsFromOutside = false; ///< Or it is reached from an object that is.
  /// A function of the project's that is out of sight made it from another.
  bool IsFromUnseenHelper = false;
  Symbol Attribute; ///< The last on the way to it.
  Symbol Path;      ///< Dotted, if it is reached from an import by names alone.
  Symbol Text;      ///< Of a string.
  std::vector<Symbol> Classes; ///< The C++ classes that it may be an object of.
  Symbol TypeOfClass;          ///< It is the Python type of this C++ class.
};
/// The type of the object that is its second part.
struct PythonTypeOf {};
/// Its further parts are its items.
struct PythonTuple {};

/// The things that \p Item may be. A tuple stands for its items.
std::vector<PythonObject> objectsIn(const Value &Item);

/// Tells objects apart within one activation.
using ObjectKeys = std::vector<uint64_t>;
ObjectKeys keysOf(const Value &Item);

/// The text of a C++ or a Python string, if it is known.
std::optional<Symbol> stringIn(const Value &Item);

// Facts.

/// An attribute is read, set, called or asked for.
struct AttributeUse {
  ObjectKeys Owner;
  Symbol Class; ///< Set if the owner is certain to be an object of it.
  std::optional<Symbol> Name;
  bool IsCallersName = false;
  bool IsProbe = false;
};

/// isinstance, or a comparison of an object's type.
struct PythonTypeTest {
  ObjectKeys Subject;
  bool IsCallersSubject = false;
  std::vector<PythonObject> Objects; ///< What the subject may be.
  std::vector<PythonObject> Types;   ///< What it is tested for.

  /// The C++ class that it tests for, if it is just one.
  Symbol wantedClass() const {
    return Types.size() == 1 ? Types[0].TypeOfClass : Symbol();
  }
};

/// A test or a cast shows an object to be of a C++ class.
struct KnownInstance {
  ObjectKeys Subject;
  Symbol Class;
  Condition Where;
};

} // namespace torch_tidy

#endif
