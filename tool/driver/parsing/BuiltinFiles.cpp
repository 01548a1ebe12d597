#include "tool/driver/parsing/BuiltinFiles.h"

using namespace llvm;

namespace torch_tidy {

std::string builtinPath(StringRef Name) {
  return "/torch-tidy-builtin/" + Name.str();
}

std::vector<BuiltinFile> standInHeaders() {
  return {{
              builtinPath("fallback/omp.h"),
#include "tool/driver/parsing/OpenMpStandIn.inc"
          },
          // Older versions of Clang include this, which CUDA 13 no longer has.
          {builtinPath("fallback/texture_fetch_functions.h"), ""},
          {
              builtinPath("no-toolkit/cuda_runtime.h"),
#include "tool/driver/parsing/CudaStandIn.inc"
          },
          {builtinPath("no-toolkit/cuda.h"), ""},
          {builtinPath("no-toolkit/cuda_runtime_api.h"), ""},
          {builtinPath("no-toolkit/device_launch_parameters.h"), ""}};
}

IntrusiveRefCntPtr<vfs::FileSystem>
addFiles(IntrusiveRefCntPtr<vfs::FileSystem> Base,
         ArrayRef<BuiltinFile> Files) {
  auto Memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const BuiltinFile &File : Files)
    Memory->addFile(File.Path, /*ModificationTime=*/0,
                    MemoryBuffer::getMemBufferCopy(File.Contents));
  auto Overlay = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(std::move(Base));
  Overlay->pushOverlay(std::move(Memory));
  return Overlay;
}

} // namespace torch_tidy
