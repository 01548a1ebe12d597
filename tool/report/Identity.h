#ifndef TORCH_TIDY_TOOL_REPORT_IDENTITY_H
#define TORCH_TIDY_TOOL_REPORT_IDENTITY_H

#include "tool/fix/Sources.h"

namespace torch_tidy {

/// What a finding is, apart from its line, its layout and the checkout's
/// folder. Baselines store this, so the way it is derived must not change.
struct Identity {
  std::string File;
  std::string Check;
  std::string Scope;
  /// The name pointed at and the brackets after it, as in `attr("rate")`,
  /// without comments or needless spaces. Empty if the text is not to be had.
  std::string Code;
  std::string Message;

  friend bool operator<(const Identity &A, const Identity &B) {
    return std::tie(A.File, A.Scope, A.Check, A.Code, A.Message) <
           std::tie(B.File, B.Scope, B.Check, B.Code, B.Message);
  }
};

Identity identify(const Finding &Found, const Sources &Files);

/// For each finding, a key that is unique in the run and the same in the next.
std::vector<std::string> fingerprints(llvm::ArrayRef<Identity> Findings);

} // namespace torch_tidy

#endif
