#include "tool/report/Unverified.h"
#include "lib/support/Text.h"

namespace torch_tidy {

std::string whyUnproved(const InventoryAccess &Access) {
  if (!Access.Reason.empty() || Access.Status < AccessStatus::Unverified)
    return Access.Reason;
  return Access.Status == AccessStatus::Computed
             ? "the name is known only at run time"
             : "nothing shows that the name is right";
}

std::vector<Finding> unverifiedAccesses(const Inventory &Seen) {
  std::vector<Finding> Findings;
  for (const InventoryAccess &Access : Seen.Accesses) {
    std::string Reason = whyUnproved(Access);
    if (!Access.IsBound || Access.IsReported || Reason.empty())
      continue;
    std::string Subject = Access.Name.empty()
                              ? "this access"
                              : text("the access to '{0}'", Access.Name);
    Finding &Found = Findings.emplace_back(Finding{
        Symbol(UnverifiedCheck), Severity::Warning, Access.Where,
        text("{0} is not verified: {1}", Subject, Reason), Access.Scope});
    if (Access.LostAt.isValid())
      Found.note(Access.LostAt, "its value was lost here");
  }
  return Findings;
}

} // namespace torch_tidy
