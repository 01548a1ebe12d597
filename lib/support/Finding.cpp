#include "lib/support/Finding.h"
#include "lib/support/Codec.h"
#include "llvm/ADT/STLExtras.h"

namespace torch_tidy {

llvm::StringRef toString(Severity Level) {
  return Level == Severity::Error ? "error" : "warning";
}

void sortAndMerge(std::vector<Finding> &Findings) {
  // Levels are swapped so that an error is the copy that stays.
  llvm::stable_sort(Findings, [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Check, B.Level, A.Message, A.Scope) <
           std::tie(B.Where, B.Check, A.Level, B.Message, B.Scope);
  });
  std::vector<Finding> Merged;
  for (Finding &Next : Findings) {
    if (Merged.empty() || Merged.back().Where != Next.Where ||
        Merged.back().Check != Next.Check)
      Merged.push_back(std::move(Next));
    else if (encode(Merged.back().Repair) != encode(Next.Repair))
      Merged.back().Repair.reset();
  }
  Findings = std::move(Merged);
}

} // namespace torch_tidy
