/// \file
/// A tensor of a Python subclass, such as a DTensor, which may have no memory.

#ifndef TORCH_TIDY_LIB_DOMAINS_TENSOR_SUBCLASS_H
#define TORCH_TIDY_LIB_DOMAINS_TENSOR_SUBCLASS_H

#include "lib/link/Program.h"
#include "lib/link/Value.h"

namespace torch_tidy {

class Frame;

/// The value of such a tensor, and of what speaks for it: its Python object,
/// its TensorImpl, its storage and its dispatch keys. It arises only where a
/// parameter is supposed to be one, so no pass over the program sees it.
struct Subclass {};

/// The topic of the rows that take a tensor's memory.
constexpr llvm::StringLiteral RawAccesses = "raw accesses";

/// A fact: the memory of a Subclass is taken.
struct RawAccess {
  Symbol Method;
};

/// Whether a value of type \p T can be a tensor, or hold one.
bool canHoldTensor(const Program &Code, const CppType &T);

/// A value of type \p T in which each tensor is a Subclass. The rest of it is
/// unknown, for the reason \p Why.
Value subclassIn(Frame &Run, const CppType &T, const Cause *Why);

/// Where \p Item is a Subclass, or holds one.
Condition holdsSubclass(const Value &Item);

} // namespace torch_tidy

#endif
