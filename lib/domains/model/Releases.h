/// \file
/// Where releases of libtorch fail in different ways. Each difference is in
/// inline code, so the headers that a project compiles with say which it has.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_RELEASES_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_RELEASES_H

#include "lib/support/Symbol.h"
#include <vector>

namespace torch_tidy {

/// These throw a std::runtime_error, where later releases throw a c10::Error.
constexpr llvm::StringLiteral PlainKeywordError = "plain keyword error",
                              PlainScalarError = "plain scalar error";
/// A container's at<T>() throws for a wrong T, where earlier releases crash.
constexpr llvm::StringLiteral TestsItemClass = "tests item class";
/// nn::Module is a virtual base of Cloneable, so to copy that does not copy it.
constexpr llvm::StringLiteral VirtualModule = "virtual module";

/// The traits of the libtorch that defines c10::IValue in \p IValueHeader.
std::vector<Symbol> traitsOfLibtorch(llvm::StringRef IValueHeader);

} // namespace torch_tidy

#endif
