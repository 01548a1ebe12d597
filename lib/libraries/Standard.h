/// \file
/// How the standard library's values are represented, for other libraries'
/// rules.
///
/// A string is a String. A view of one, or its c_str(), is its address. A smart
/// pointer is a Pointer or Null. An optional is Null, or a List of one item. A
/// pair, a tuple and a sequence are Lists, and a map is a List of pairs. An
/// iterator is the address of an item.

#ifndef TORCH_TIDY_LIB_LIBRARIES_STANDARD_H
#define TORCH_TIDY_LIB_LIBRARIES_STANDARD_H

#include "lib/link/LibraryCall.h"

namespace torch_tidy {

/// Whether \p T is a string, a view of one, or characters.
bool isText(const Program &Code, const CppType &T);
/// The text of the operand \p Index, which is of such a type.
Value textOf(LibraryCall &C, size_t Index);
/// Likewise if it is text or a std::filesystem::path, and otherwise Null.
Value pathAt(LibraryCall &C, size_t Index);

} // namespace torch_tidy

#endif
