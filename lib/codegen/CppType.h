/// \file
/// The one mapping from a model's types to C++, for generated headers and for
/// the declarations that findings suggest.

#ifndef TORCH_TIDY_LIB_CODEGEN_CPPTYPE_H
#define TORCH_TIDY_LIB_CODEGEN_CPPTYPE_H

#include "lib/signature/Type.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace torch_tidy {

/// The C++ type that stands for \p T, or c10::IValue if there is none. \p
/// NameOf gives the class for a Named type, or "" if it has none.
std::string
cppType(const Type &T,
        llvm::function_ref<std::string(const Type &)> NameOf = nullptr);

/// Likewise with c10::List, which shares its items with the model, in the place
/// of std::vector. It is the same as cppType() where that has no such form.
std::string
sharedCppType(const Type &T,
              llvm::function_ref<std::string(const Type &)> NameOf = nullptr);

/// Whether every release of libtorch can make an IValue from the shared form.
bool isNative(const Type &T);
bool holdsList(const Type &T);

/// Whether \p T is an int, a float or a bool.
bool isScalar(const Type &T);

} // namespace torch_tidy

#endif
