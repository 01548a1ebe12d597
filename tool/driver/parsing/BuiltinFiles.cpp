#include "tool/driver/parsing/BuiltinFiles.h"
#include "lib/support/ProjectRoot.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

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
          {
              builtinPath("fallback/torch-tidy-nvcc.h"),
#include "tool/driver/parsing/NvccStandIn.inc"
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

namespace {

class LinkResolver final : public vfs::ProxyFileSystem {
public:
  LinkResolver(IntrusiveRefCntPtr<vfs::FileSystem> Base,
               ArrayRef<BuiltinFile> Files)
      : ProxyFileSystem(addFiles(std::move(Base), Files)) {
    for (const BuiltinFile &File : Files)
      Replaced.insert(File.Path);
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    ErrorOr<vfs::Status> Found = ProxyFileSystem::status(resolve(Path));
    return Found ? vfs::Status::copyWithNewName(*Found, Path) : Found;
  }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    return vfs::File::getWithPath(
        ProxyFileSystem::openFileForRead(resolve(Path)), Path);
  }

private:
  std::string resolve(const Twine &Path) const {
    std::string Given = Path.str(), Real = canonicalPath(Given);
    // A new file has no real path yet, but its folder may.
    if (!Replaced.contains(Real))
      Real = canonicalPath(sys::path::parent_path(Given)) + "/" +
             sys::path::filename(Given).str();
    return Replaced.contains(Real) ? Real : Given;
  }

  StringSet<> Replaced;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem>
replaceFiles(IntrusiveRefCntPtr<vfs::FileSystem> Base,
             ArrayRef<BuiltinFile> Files) {
  return makeIntrusiveRefCnt<LinkResolver>(std::move(Base), Files);
}

} // namespace torch_tidy
