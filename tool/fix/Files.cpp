#include "tool/fix/Files.h"
#include "lib/support/ProjectRoot.h"
#include "lib/support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <sys/xattr.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace torch_tidy {

static Error writeAll(raw_fd_ostream &OS, StringRef Bytes) {
  // Passing a limit on file size is then an error like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  OS << Bytes;
  OS.flush();
  std::error_code Problem = OS.error();
  OS.clear_error();
  return errorCodeToError(Problem);
}

static Error copyPermissions(const std::string &From,
                             const fs::file_status &Status, int To) {
  // Only root can give a file away, but anyone in its group can keep that.
  if (fchown(To, Status.getUser(), Status.getGroup()) != 0)
    std::ignore = fchown(To, -1, Status.getGroup());
  if (std::error_code Problem = fs::setPermissions(To, Status.permissions()))
    return errorCodeToError(Problem);
  const char *AccessList = "system.posix_acl_access";
  char Entries[4096];
  ssize_t Size = getxattr(From.c_str(), AccessList, Entries, sizeof(Entries));
  if (Size > 0 && fsetxattr(To, AccessList, Entries, Size, 0) != 0)
    return errorCodeToError(errnoAsErrorCode());
  return Error::success();
}

Expected<std::unique_ptr<StagedFile>> StagedFile::create(StringRef Path,
                                                         StringRef Bytes) {
  std::unique_ptr<StagedFile> File(new StagedFile);
  File->Target = canonicalPath(Path);
  fs::file_status Status;
  bool Exists = !fs::status(File->Target, Status);
  // A rename would replace a read-only file, and root can write to any.
  if (Exists &&
      (!(Status.permissions() & fs::all_write) || !fs::can_write(File->Target)))
    return failure("the file is read-only");

  // createUniqueFile would replace a '%' in the folder's name too.
  SmallString<32> Name;
  fs::createUniquePath("/.torch-tidy-%%%%%%%%%%%%.tmp", Name, false);
  std::string Temporary = (sys::path::parent_path(File->Target) + Name).str();
  int Descriptor;
  if (std::error_code Problem = fs::openFileForWrite(
          Temporary, Descriptor, fs::CD_CreateNew, fs::OF_None,
          Exists ? fs::owner_read | fs::owner_write
                 : fs::all_read | fs::all_write))
    return errorCodeToError(Problem);
  File->Temporary = Temporary;
  sys::RemoveFileOnSignal(Temporary);

  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  if (Error Problem = writeAll(OS, Bytes))
    return Problem;
  if (Exists)
    if (Error Problem = copyPermissions(File->Target, Status, Descriptor))
      return Problem;
  // Some file systems report a full disk only now.
  if (fsync(Descriptor) != 0)
    return errorCodeToError(errnoAsErrorCode());
  return File;
}

Expected<std::unique_ptr<StagedFile>>
StagedFile::createEdited(StringRef Path, StringRef Bytes) {
  fs::file_status Status;
  if (!fs::status(Path, Status) && Status.getLinkCount() > 1)
    return failure("the file has other hard links, which would keep the old "
                   "text; apply the output of --diff instead");
  return create(Path, Bytes);
}

StagedFile::~StagedFile() {
  if (Temporary.empty())
    return;
  std::ignore = fs::remove(Temporary);
  sys::DontRemoveFileOnSignal(Temporary);
}

Error StagedFile::commit() {
  return errorCodeToError(fs::rename(Temporary, Target));
}

static Error writeTo(StringRef Path, StringRef Bytes) {
  if (isStandardOutput(Path) || Path == "/dev/stdout")
    return writeAll(outs(), Bytes);
  if (Path.starts_with("/dev/fd/") || Path == "/dev/stderr" ||
      (fs::exists(Path) && !fs::is_regular_file(Path))) {
    std::error_code Problem;
    raw_fd_ostream OS(Path, Problem, fs::OF_Append);
    return Problem ? errorCodeToError(Problem) : writeAll(OS, Bytes);
  }
  if (StringRef Folder = sys::path::parent_path(Path); !Folder.empty())
    if (std::error_code Problem =
            fs::create_directories(Folder, true, fs::all_all))
      return errorCodeToError(Problem);
  Expected<std::unique_ptr<StagedFile>> File = StagedFile::create(Path, Bytes);
  return File ? (*File)->commit() : File.takeError();
}

Error writeOutput(StringRef Path, StringRef Bytes) {
  if (Error Problem = writeTo(Path, Bytes))
    return failure("cannot write {0}: {1}",
                   isStandardOutput(Path) ? "standard output" : Path,
                   llvm::toString(std::move(Problem)));
  return Error::success();
}

} // namespace torch_tidy
