/// \file
/// Headers that exist only in memory, for Clang to read.

#ifndef TORCH_TIDY_TOOL_DRIVER_BUILTINFILES_H
#define TORCH_TIDY_TOOL_DRIVER_BUILTINFILES_H

#include "llvm/Support/VirtualFileSystem.h"

namespace torch_tidy {

struct BuiltinFile {
  std::string Path;
  std::string Contents;
};

inline std::string builtinPath(llvm::StringRef Name) {
  return "/torch-tidy-builtin/" + Name.str();
}

inline llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
addFiles(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base,
         llvm::ArrayRef<BuiltinFile> Files) {
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const BuiltinFile &File : Files)
    Memory->addFile(File.Path, /*ModificationTime=*/0,
                    llvm::MemoryBuffer::getMemBufferCopy(File.Contents));
  auto Overlay =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(std::move(Base));
  Overlay->pushOverlay(std::move(Memory));
  return Overlay;
}

} // namespace torch_tidy

#endif
