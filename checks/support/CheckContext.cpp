#include "checks/support/CheckContext.h"

namespace torch_tidy {

static World knowing(const Layouts &Modules) {
  World Assumed;
  Assumed.Modules = &Modules;
  return Assumed;
}

CheckContext::CheckContext(const Project &Code, const Models &Bound,
                           const Config &Options)
    : Code(Code), Bound(Bound), Options(Options), Modules(Code, Bound),
      Values(Code, Bound, knowing(Modules)), Proofs(Code, Bound, Modules),
      Gpu(Code, Bound, Options.Gpu),
      NamedAccesses(findNamedAccesses(Values, Proofs)) {}

std::vector<Finding> CheckContext::runChecks() {
  for (const CheckInfo &Check : allChecks())
    if (selectsCheck(Options.Checks, Check.Name)) {
      Running = &Check;
      Check.Decide(*this);
    }
  return {std::make_move_iterator(Findings.begin()),
          std::make_move_iterator(Findings.end())};
}

Finding &CheckContext::report(const Location &Where, Symbol Scope,
                              std::string Message) {
  return Findings.emplace_back(Finding{Symbol(Running->Name), Running->Level,
                                       Where, std::move(Message), Scope});
}

llvm::StringRef checkFor(Fault::Kind Is) {
  return Is == Fault::UnknownMember  ? "torch-unknown-member"
         : Is == Fault::CallMismatch ? "torch-call-mismatch"
                                     : "torch-result-mismatch";
}

bool CheckContext::hasError(const Function &F, const Access &Made) {
  for (const Verdict::Failure &Failed : Proofs.verdict(F, Made).Failures)
    if (selectsCheck(Options.Checks, checkFor(Failed.Why.Is)))
      return true;
  return llvm::any_of(Proofs.dependents(F, Made),
                      [&](const Access *Next) { return hasError(F, *Next); });
}

void noteCallers(Finding &Found, const Frame &Where) {
  if (!Where.Via)
    return;
  noteCallers(Found, *Where.Caller);
  if (Where.Via->Is != Call::Mention)
    Found.Notes.push_back(
        {Where.Via->At.Where,
         text("'{0}' calls '{1}' here", Where.Caller->F.Header.Name,
              Where.F.Header.Name),
         /*IsStep=*/true});
}

} // namespace torch_tidy
