#ifndef TORCH_TIDY_TOOL_DRIVER_SHARING_HEADERSCAN_H
#define TORCH_TIDY_TOOL_DRIVER_SHARING_HEADERSCAN_H

#include "tool/driver/sharing/SharedHeaders.h"

namespace torch_tidy {

/// The headers of libtorch that a translation unit seems to include itself.
struct HeaderScan {
  HeaderNames Names;
  std::vector<std::string> IncludeFolders; ///< In the order of search.
};

/// Whether the header \p Name is libtorch's, or its Python bindings'. The
/// folder that holds those may hold much else.
bool isShareable(llvm::StringRef Name);

/// Preprocesses \p Job as if the large libraries were empty. That is quick, but
/// misjudges a condition on their macros. Call this in a worker.
HeaderScan scanHeaders(const CompileJob &Job, const ProjectRoot &Root);

} // namespace torch_tidy

#endif
