#include "lib/support/Finding.h"
#include "lib/support/Codec.h"
#include "llvm/ADT/STLExtras.h"

namespace torch_tidy {

llvm::StringRef toString(Severity Level) {
  return Level == Severity::Error ? "error" : "warning";
}

static std::tuple<Location, Symbol, Location> keyOf(const Finding &Found) {
  return {Found.Where, Found.Check,
          Found.Blamed ? Found.Blamed->Where : Location()};
}

static Symbol blamedFunction(const Finding &Found) {
  return Found.Blamed ? Found.Blamed->Function : Symbol();
}

void sortAndMerge(std::vector<Finding> &Findings) {
  // Levels are swapped so that an error is the copy that stays.
  llvm::stable_sort(Findings, [](const Finding &A, const Finding &B) {
    return std::tuple(keyOf(A), B.Level, llvm::StringRef(A.Message), A.Scope,
                      blamedFunction(A)) <
           std::tuple(keyOf(B), A.Level, llvm::StringRef(B.Message), B.Scope,
                      blamedFunction(B));
  });
  std::vector<Finding> Merged;
  for (Finding &Next : Findings) {
    if (Merged.empty() || keyOf(Merged.back()) != keyOf(Next))
      Merged.push_back(std::move(Next));
    else if (encode(Merged.back().Repair) != encode(Next.Repair))
      Merged.back().Repair.reset();
  }
  Findings = std::move(Merged);
}

} // namespace torch_tidy
