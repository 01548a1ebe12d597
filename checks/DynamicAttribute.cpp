#include "checks/support/RegistryAdvice.h"
#include "lib/rewrite/ReadMember.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

static bool needsAdvice(const ScriptAccess &Access) {
  const Verdict &Judged = Access.Named.Judged;
  // What follows a failure is looked at again once that is mended.
  bool FollowsFailure = Judged.Faults.empty() && Judged.Doubt &&
                        Judged.Doubt->Is == Cause::Failed;
  return !Access.isInGoodForm() && !Judged.isVerified() && !FollowsFailure &&
         Access.Named.Name->text() != "forward";
}

static std::string memberFor(const ScriptAccess &Access,
                             const Suggestion &Member) {
  bool IsRead = is_contained(
      {ScriptUse::Attribute, ScriptUse::AttributeOr, ScriptUse::Property},
      Access.Made->Is);
  std::string Advice = IsRead ? "read it once into a typed member"
                              : "spell the name once, in a typed method";
  if (Member.Declaration.empty() && Access.Made->Is == ScriptUse::Method)
    Advice = "call it through the class that 'torch-tidy model header' writes";
  return Member.Declaration.empty()
             ? Advice + whyUnstated(Member)
             : text("{0}: '{1}'", Advice, Member.Declaration);
}

static void adviseScript(CheckContext &Context, const ScriptAccess &Access,
                         Finding &Report) {
  if (Access.Typed) {
    Report.note(Access.Typed->Named.At.where(),
                text("use '{0}', which already gives it a type",
                     Access.Typed->Boundary->Name));
    Report.Repair = readMember(Access);
    return;
  }
  for (const Suggestion &Member : Context.suggestionsFor(Access.Named))
    Report.note(memberFor(Access, Member) +
                (Access.Made->model()
                     ? ""
                     : "; or bind the model, so that it is verified"));
  if (!Access.ToMigrate.empty())
    Report.note(text(
        "or run 'torch-tidy migrate {0}', which types the uses that it can",
        shellWord(Access.ToMigrate.text())));
}

static void adviseDeclaring(const NamedAccess &Found, const Suggestion &Member,
                            Finding &Report) {
  Report.note(Member.Declaration.empty()
                  ? text("keep it in a typed member in {0}, and use that{1}",
                         Member.Class, whyUnstated(Member))
                  : text("declare '{0}' in {1}, and use that",
                         Member.Declaration, Member.Class));
  if (Found.Is == NamedAccess::Python)
    Report.note(
        text("the object is a C++ module: cast<{0}&>() gives its members",
             Member.Class));
}

void checks::dynamicAttribute(CheckContext &Context) {
  // One instance of a template may need no fix, or be broken by another's.
  std::set<Location> LeftAlone;
  std::vector<Finding *> Reports;
  for (const NamedAccess &Found : Context.NamedAccesses) {
    const ScriptAccess *Script = Context.scriptOf(Found);
    if (!Found.Name || !Found.HasTypedForm || Found.IsProbe ||
        (Script && !needsAdvice(*Script)) || Context.isReported(Found.Judged)) {
      LeftAlone.insert(Found.At.where());
      continue;
    }

    Finding &Report = Context.report(
        Found.At,
        text("'{0}' is looked up by name, so a wrong name or type fails only "
             "at run time",
             *Found.Name));
    Reports.push_back(&Report);
    if (Script)
      adviseScript(Context, *Script, Report);
    else if (Found.Is == NamedAccess::Registry)
      adviseRegistry(Context, Found, Report);
    else
      adviseDeclaring(Found, Context.suggestionsFor(Found).front(), Report);
  }
  for (Finding *Report : Reports)
    if (LeftAlone.count(Report->Where))
      Report->Repair.reset();
}

} // namespace torch_tidy
