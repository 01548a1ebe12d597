#ifndef TORCH_TIDY_TOOL_REPORT_BASELINE_H
#define TORCH_TIDY_TOOL_REPORT_BASELINE_H

#include "tool/report/Identity.h"

namespace torch_tidy {

/// Known findings, and how many copies there are of each.
using Baseline = std::map<FindingIdentity, size_t>;

llvm::Expected<Baseline> readBaseline(llvm::StringRef Path);
/// The baseline that --write-baseline replaces. Reading it first also keeps a
/// slip on the command line from overwriting some other file.
llvm::Expected<Baseline> readOldBaseline(llvm::StringRef Path);
std::string toYaml(const Baseline &Known);

/// Takes from \p Known one copy for each of \p Findings that it holds, and says
/// which those were. Either the code or the message may have changed, as an
/// edited argument or a new release would change it, but not both.
///
/// An entry with a caller holds for that caller alone. One without holds for
/// all the callers that bring the fault it describes to one place in a helper.
std::vector<bool> takeKnown(Baseline &Known,
                            llvm::ArrayRef<FindingIdentity> Findings);

} // namespace torch_tidy

#endif
