#ifndef TORCH_TIDY_LIB_CODEGEN_HEADER_H
#define TORCH_TIDY_LIB_CODEGEN_HEADER_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

/// A C++ header with a typed class for \p Model. \p ClassName may have a
/// namespace. \p FileNames name the models in a comment.
llvm::Expected<std::string>
generateHeader(const Signature &Model, llvm::StringRef ClassName,
               llvm::ArrayRef<std::string> FileNames);

} // namespace torch_tidy

#endif
