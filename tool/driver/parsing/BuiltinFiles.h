/// \file
/// Headers that exist only in memory, for Clang to read.

#ifndef TORCH_TIDY_TOOL_DRIVER_PARSING_BUILTINFILES_H
#define TORCH_TIDY_TOOL_DRIVER_PARSING_BUILTINFILES_H

#include "llvm/Support/VirtualFileSystem.h"

namespace torch_tidy {

struct BuiltinFile {
  std::string Path;
  std::string Contents;
};

std::string builtinPath(llvm::StringRef Name);

/// Substitutes for headers that a machine may lack. Those in "fallback" are
/// searched last, and those in "no-toolkit" stand for CUDA's.
std::vector<BuiltinFile> standInHeaders();

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
addFiles(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base,
         llvm::ArrayRef<BuiltinFile> Files);

/// Likewise for \p Files that have canonical paths, by whichever link they are
/// reached.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
replaceFiles(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base,
             llvm::ArrayRef<BuiltinFile> Files);

} // namespace torch_tidy

#endif
