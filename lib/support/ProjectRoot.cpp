#include "lib/support/ProjectRoot.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

std::string canonicalPath(StringRef Path) {
  SmallString<256> Result;
  if (sys::fs::real_path(Path, Result)) {
    Result = Path;
    if (!sys::fs::make_absolute(Result))
      sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  }
  return Result.str().str();
}

ProjectRoot::ProjectRoot(StringRef Directory)
    : Directory(canonicalPath(Directory)) {}

std::string ProjectRoot::relative(StringRef Path) const {
  std::string Canonical = canonicalPath(Path);
  StringRef Rest = Canonical;
  if (Rest.consume_front(StringRef(Directory).rtrim('/')) &&
      Rest.consume_front("/"))
    return Rest.str();
  return Canonical;
}

std::string ProjectRoot::absolute(StringRef Relative) const {
  if (sys::path::is_absolute(Relative))
    return Relative.str();
  SmallString<256> Result(Directory);
  sys::path::append(Result, Relative);
  return Result.str().str();
}

} // namespace torch_tidy
