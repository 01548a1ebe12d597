#include "tool/driver/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace torch_tidy {

std::string absolutePath(StringRef Directory, StringRef Path) {
  SmallString<256> Result(path::is_absolute(Path) ? "" : Directory);
  path::append(Result, Path);
  // ".." stays, as it means something else after a link.
  path::remove_dots(Result);
  return Result.str().str();
}

bool isWithin(StringRef Directory, StringRef Path) {
  return Path.consume_front(Directory.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

std::vector<std::string> listDirectory(const Twine &Directory,
                                       StringRef Prefix) {
  std::vector<std::string> Paths;
  std::error_code Problem;
  for (sys::fs::directory_iterator Entry(Directory, Problem), End;
       Entry != End && !Problem; Entry.increment(Problem))
    if (path::filename(Entry->path()).starts_with(Prefix))
      Paths.push_back(Entry->path());
  sort(Paths);
  return Paths;
}

std::string contentsOf(const Twine &File) {
  auto Buffer = MemoryBuffer::getFile(File);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

} // namespace torch_tidy
