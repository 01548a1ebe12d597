#include "checks/support/CheckContext.h"
#include "lib/domains/registry/MemberFaults.h"

using namespace llvm;

namespace torch_tidy {

static void reportNames(CheckContext &Context) {
  std::vector<const Conviction *> All = Context.convictions();
  for (const Conviction &Wrong : make_pointee_range(All)) {
    const Fault &Why = *Wrong.Why;
    // A helper is not wrong to register a name: its second caller is to ask.
    bool IsCallers = Wrong.Blamed.At && Why.Related.isValid();
    Finding &Report =
        Context.report(IsCallers ? Wrong.Blamed : Wrong.At, Why.Before);
    Report.Level = Wrong.Level;
    if (Wrong.Blamed.At && !IsCallers)
      Report.Blamed = {Wrong.Blamed.F->Header.Name, Wrong.Blamed.where()};
    noteCallers(Report, Wrong.Calls);
    if (Why.Related.isValid())
      Report.note(Why.Related, Why.RelatedNote);
    append_range(Report.Notes, Why.Steps);
    append_range(Report.note(Why.Advice).Notes, Wrong.Reservations);
  }
}

static void reportLoops(CheckContext &Context) {
  for (const auto &Again : Context.Seen.facts<RegisteredAgain>()) {
    Site At = Again.At->At;
    if (!Context.Known.Modules.Uses.runsEveryTurn(At) ||
        !Context.Proofs.verdictOn(At).Faults.empty())
      continue;
    Finding &Report =
        Context.report(At, text("'{0}' is registered on each turn of this "
                                "loop, and the second throws",
                                Again->Name));
    Report.Level = Severity::Warning;
    Report.note("put the loop's index in the name");
  }
}

static void reportReassignments(CheckContext &Context) {
  for (const auto &[At, Member, Name, Kind, Registered] :
       findReassignments(Context.ModuleMembers)) {
    Finding &Report = Context.report(
        At, text("'{0}' is re-assigned after registration, so to(device), the "
                 "optimizer and checkpoints keep the old {1}",
                 Member, toString(Kind)));
    Report.Level = Severity::Warning;
    if (Registered.isValid())
      Report.note(Registered, "it is registered here");
    Report.note(Kind != MemberKind::Module
                    ? text("change it in place, under a NoGradGuard: "
                           "{0}.copy_(...) or {0}.set_data(...)",
                           Member)
                    : text("write {0} = replace_module(\"{1}\", ...){2}",
                           Member, Name,
                           Registered.isValid() ? "" : ", on the layer"));
  }
}

void checks::invalidRegistration(CheckContext &Context) {
  reportNames(Context);
  reportLoops(Context);
  reportReassignments(Context);
}

} // namespace torch_tidy
