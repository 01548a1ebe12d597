/// \file
/// CUDA sources are parsed for the host, with a toolkit's headers or without.

#ifndef TORCH_TIDY_TOOL_DRIVER_COMMANDS_CUDA_H
#define TORCH_TIDY_TOOL_DRIVER_COMMANDS_CUDA_H

#include "tool/driver/commands/CompileJob.h"

namespace torch_tidy {

/// The arguments for gcc or Clang that mean what nvcc's \p Arguments do.
std::vector<std::string> translateNvcc(llvm::ArrayRef<std::string> Arguments,
                                       llvm::StringRef Directory);

/// Points \p Flags at the toolkit that holds \p Nvcc, if it is there.
void addCudaToolkit(CompileFlags &Flags, llvm::StringRef Nvcc);

/// The toolkit that CUDA_HOME or CUDA_PATH names; or else that of the nvcc on
/// the PATH; or else /usr/local/cuda.
std::optional<std::string> findCudaToolkit();

/// The folder of the headers of \p Toolkit; empty if it has none.
std::string cudaHeaders(llvm::StringRef Toolkit);

/// What Clang needs, beyond \p Flags, to parse CUDA.
std::vector<std::string> cudaArguments(const CompileFlags &Flags);

} // namespace torch_tidy

#endif
