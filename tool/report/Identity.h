#ifndef TORCH_TIDY_TOOL_REPORT_IDENTITY_H
#define TORCH_TIDY_TOOL_REPORT_IDENTITY_H

#include "tool/fix/Sources.h"

namespace torch_tidy {

/// What a finding is, apart from its line, its layout and the checkout's
/// folder. Baselines store this, so the way it is derived must not change.
struct FindingIdentity {
  std::string File;
  std::string Check;
  std::string Scope;
  /// The name pointed at and the brackets after it, as in `attr("rate")`,
  /// without comments or needless spaces. Empty if the text is not to be had.
  std::string Code;
  std::string Message;
  /// For the fault of one caller of a helper: that caller's file, its function,
  /// and its call, spelt as Code is.
  std::string CallerFile, Caller, Call;
  /// No part of the identity, and not stored. Within one run, it tells the
  /// callers of one place from those of its twin.
  unsigned Offset = 0;

  bool blamesCaller() const { return !CallerFile.empty(); }

  friend bool operator<(const FindingIdentity &A, const FindingIdentity &B) {
    return std::tie(A.File, A.Scope, A.Check, A.Code, A.Message, A.CallerFile,
                    A.Caller, A.Call) <
           std::tie(B.File, B.Scope, B.Check, B.Code, B.Message, B.CallerFile,
                    B.Caller, B.Call);
  }
};

FindingIdentity identify(const Finding &Found, const Sources &Files);

/// For each finding, a key that is unique in the run and the same in the next.
std::vector<std::string> fingerprints(llvm::ArrayRef<FindingIdentity> Findings);

} // namespace torch_tidy

#endif
