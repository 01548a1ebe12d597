/// \file
/// The differences between the LLVM versions that we support.

#ifndef TORCH_TIDY_LIB_CORE_LLVMCOMPAT_H
#define TORCH_TIDY_LIB_CORE_LLVMCOMPAT_H

#include "llvm/Config/llvm-config.h"

// Headers that moved. They are large, so each user includes its own.
#if LLVM_VERSION_MAJOR >= 22
#define TORCH_TIDY_DRIVER_OPTIONS_H "clang/Options/Options.h"
#else
#define TORCH_TIDY_DRIVER_OPTIONS_H "clang/Driver/Options.h"
#endif

namespace clang::driver {} // namespace clang::driver

namespace torch_tidy::compat {

/// The namespace of getDriverOptTable and options::OPT_*.
#if LLVM_VERSION_MAJOR >= 22
namespace driver = clang;
#else
namespace driver = clang::driver;
#endif

} // namespace torch_tidy::compat

#endif
