#ifndef TORCH_TIDY_TOOL_DRIVER_INSTALLATION_H
#define TORCH_TIDY_TOOL_DRIVER_INSTALLATION_H

#include "lib/support/ProjectRoot.h"
#include "tool/driver/Build.h"
#include "llvm/Support/Path.h"

namespace torch_tidy {

/// The folder that has Clang's own headers in "include". A portable build
/// carries it, and names it from the parent of its "bin".
inline const std::string &resourceDirectory() {
  namespace path = llvm::sys::path;
  static const std::string Directory =
      ProjectRoot(
          path::parent_path(path::parent_path(canonicalPath("/proc/self/exe"))))
          .absolute(TORCH_TIDY_RESOURCE_DIR);
  return Directory;
}

} // namespace torch_tidy

#endif
