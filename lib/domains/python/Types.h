/// \file
/// What the checks about Python and type tests ask of C++ types.

#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_TYPES_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_TYPES_H

#include "lib/link/Program.h"

namespace torch_tidy {

/// A handle of pybind11's or nanobind's, or a PyObject pointer.
bool isPythonType(const Program &Code, const CppType &T);

/// Whether \p T hides the type of what it holds or points to, as std::any,
/// IValue, py::object and `void *` do.
bool isErasedType(const Program &Code, const CppType &T);

bool isStringType(const Program &Code, const CppType &T);

/// The module that \p T holds, if it is a torch::nn::ModuleHolder.
const CppType *heldByHolder(const Program &Code, const CppType &T);

/// What \p T refers to, through pointers and optionals; and through holders
/// too, unless \p KeepsHolder.
const CppType &pointeeOf(const Program &Code, const CppType &T,
                         bool KeepsHolder = false);

/// Whether the class \p Id or a base of it is what the user calls \p Name.
bool derivesFromNamed(const Program &Code, Symbol Id, llvm::StringRef Name);

} // namespace torch_tidy

#endif
