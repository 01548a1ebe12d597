/// \file
/// Arithmetic, comparison and conversion, on values that may be unknown.

#ifndef TORCH_TIDY_LIB_LINK_OPERATORS_H
#define TORCH_TIDY_LIB_LINK_OPERATORS_H

#include "lib/link/Frame.h"

namespace torch_tidy {

/// The built-in binary operator that is spelt \p Operator, with a result of
/// type \p T. Strings compare by their text, and iterators as pointers.
Value applyOperator(Frame &Run, llvm::StringRef Operator, const Value &Left,
                    const Value &Right, const CppType &T);

/// The unknown result of such an operator, or of `min` or `max`.
Value deriveNumber(Frame &Run, llvm::StringRef Operator, const Datum &A,
                   const Datum &B, const CppType &T);

/// The value of an Integer or a Real.
std::optional<double> realOf(const Datum &Item);

Condition areEqual(Frame &Run, const Value &Left, const Value &Right);

/// The string \p Left and then the string \p Right.
Value concatenate(Frame &Run, const Value &Left, const Value &Right);

/// \p Item, which is a number or a pointer, as the arithmetic type \p T.
Value convertNumber(Frame &Run, const Value &Item, const CppType &T);

} // namespace torch_tidy

#endif
