/// \file
/// Clang loads many declarations from shared headers that it does not need.

#ifndef TORCH_TIDY_TOOL_DRIVER_SHARING_SPARINGREADER_H
#define TORCH_TIDY_TOOL_DRIVER_SHARING_SPARINGREADER_H

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Serialization/ASTWriter.h"

namespace torch_tidy {

/// For each instance of a class template, a hash of its arguments in the high
/// half and its number in the precompiled header in the low half; sorted.
using InstanceIndex = std::vector<uint64_t>;

/// Precompiles what \p Compiler parses into \p Output, and fills in \p Index.
std::unique_ptr<clang::ASTConsumer>
makeIndexingWriter(clang::CompilerInstance &Compiler,
                   const std::shared_ptr<clang::PCHBuffer> &Output,
                   InstanceIndex &Index);

/// Call this once \p Compiler has opened that header, and before it parses.
void readSparingly(clang::CompilerInstance &Compiler,
                   const InstanceIndex &Index);

} // namespace torch_tidy

#endif
