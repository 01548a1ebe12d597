#include "lib/collect/LibraryFiles.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;
namespace path = llvm::sys::path;

namespace torch_tidy {

/// Whether \p Directory is the top of a library's headers. A name is not
/// enough: projects have folders called "torch" too.
static bool isLibraryRoot(llvm::vfs::FileSystem &Disk, StringRef Directory) {
  auto Holds = [&](StringRef File) {
    return Disk.exists(Directory + "/" + File);
  };
  StringRef Name = path::filename(Directory);
  if (Name == "include") // A release of libtorch, with all that it bundles.
    return Holds("c10/core/Device.h");
  if (Name == "torch" || Name == "c10" || Name == "caffe2")
    return Holds("../c10/core/Device.h");
  if (Name == "ATen")
    return Holds("ATen.h");
  if (Name == "runtime" || Name == "extension") // Of ExecuTorch.
    return Holds("../runtime/core/evalue.h");
  if (Name == "pybind11" || Name == "nanobind")
    return Holds((Name + ".h").str());
  return Name.starts_with("python") && Holds("Python.h");
}

bool LibraryFiles::containsDirectory(StringRef Directory) {
  if (Directory.empty())
    return false;
  if (auto Known = Directories.find(Directory); Known != Directories.end())
    return Known->second;
  bool Result =
      isLibraryRoot(SM.getFileManager().getVirtualFileSystem(), Directory) ||
      containsDirectory(path::parent_path(Directory));
  return Directories[Directory] = Result;
}

bool LibraryFiles::contains(SourceLocation Loc) {
  if (Loc.isInvalid())
    return true;
  Loc = SM.getExpansionLoc(Loc);
  FileID File = SM.getFileID(Loc);
  if (File == SM.getMainFileID())
    return false;
  auto [Entry, IsNew] = Files.try_emplace(File, true);
  if (!IsNew || SM.isInSystemHeader(Loc))
    return Entry->second;
  if (OptionalFileEntryRef Header = SM.getFileEntryRefForID(File)) {
    SmallString<256> Path(Header->getName());
    SM.getFileManager().makeAbsolutePath(Path);
    path::remove_dots(Path, /*remove_dot_dot=*/true);
    Entry->second = containsDirectory(path::parent_path(Path));
  }
  return Entry->second;
}

} // namespace torch_tidy
