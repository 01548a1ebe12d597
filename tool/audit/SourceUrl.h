#ifndef TORCH_TIDY_TOOL_AUDIT_SOURCEURL_H
#define TORCH_TIDY_TOOL_AUDIT_SOURCEURL_H

#include "lib/support/Finding.h"
#include "llvm/Support/Error.h"

namespace torch_tidy {

/// The address of a place on the repository's host.
class SourceUrl {
public:
  /// Accepts only http and https, with a host that no placeholder can change.
  static llvm::Expected<SourceUrl> parse(llvm::StringRef Template);

  /// Fails if the template has {commit} and \p Commit is empty.
  llvm::Error setCommit(llvm::StringRef Commit);
  /// It holds no character that Markdown or HTML would act on, but '&'.
  const std::string &pattern() const { return Pattern; }
  /// Empty without a template, and for a file outside the project.
  std::string operator()(const Location &Where) const;

private:
  std::string Pattern;
};

} // namespace torch_tidy

#endif
