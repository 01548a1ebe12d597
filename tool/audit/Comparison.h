/// \file
/// What has changed since an earlier audit.

#ifndef TORCH_TIDY_TOOL_AUDIT_COMPARISON_H
#define TORCH_TIDY_TOOL_AUDIT_COMPARISON_H

#include "tool/audit/Tally.h"

namespace torch_tidy {

struct Audit;

struct OldFinding {
  FindingIdentity Id;
  std::string Severity;
  int64_t Line = 0;
  std::string
      WhyUnchecked; ///< Set if it is gone, but is not known to be fixed.
};

struct OldGroup {
  std::string Name;
  Tally Accesses;
};

struct OldModel {
  std::string File;
};

/// What a comparison needs of an audit's JSON, of any release.
struct OldAudit {
  static llvm::Expected<OldAudit> read(llvm::StringRef Path);

  std::string Date, Commit; ///< Empty if it does not say.
  int64_t Files = 0;
  Tally Accesses;
  std::vector<OldGroup> Folders, Classes;
  std::vector<OldFinding> Findings;
  std::vector<OldModel> Models;
};

/// The share of a folder or a class, where that has changed.
struct ShareMove {
  llvm::StringRef Kind;
  std::string Name;
  Tally Before, After;
};

struct Comparison {
  Comparison(const OldAudit &Old, const Audit &Now);

  std::string Summary;
  Tally Before;
  std::vector<bool> IsNew; ///< For each finding.
  std::vector<OldFinding> Fixed, Unchecked;
  std::vector<ShareMove> Moves;
};

/// What stands for a finding's code in its FindingIdentity: the rest of its
/// line, as that is all that an audit has of it.
std::string codeOfExcerpt(llvm::StringRef Marked, llvm::StringRef After);

} // namespace torch_tidy

#endif
