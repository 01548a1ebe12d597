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

static void adviseScript(const ScriptAccess &Access, Finding &Report) {
  if (Access.Typed) {
    Report.note(Access.Typed->Named.At.where(),
                text("use '{0}', which already gives it a type",
                     Access.Typed->Boundary->Name));
    Report.Repair = readMember(Access);
  } else if (Access.Named.Declaration.empty() &&
             Access.Made->Is == ScriptUse::Method) {
    Report.note("call it through the class that 'torch-tidy model header' "
                "writes, or bind the model so that the name is verified");
  } else if (Access.Named.Declaration.empty()) {
    Report.note(
        "convert it once into a typed member, or bind the model so that "
        "the name is verified");
  } else {
    bool IsRead = is_contained(
        {ScriptUse::Attribute, ScriptUse::AttributeOr, ScriptUse::Property},
        Access.Made->Is);
    Report.note(text(IsRead ? "read it once into a typed member: '{0}'"
                            : "spell the name once, in a typed method: '{0}'",
                     Access.Named.Declaration) +
                "; or bind the model, so that it is verified");
  }
}

static void adviseDeclaring(const NamedAccess &Found, StringRef Class,
                            Finding &Report) {
  Report.note(
      Found.Declaration.empty()
          ? text("keep it in a typed member in {0}, and use that", Class)
          : text("declare '{0}' in {1}, and use that", Found.Declaration,
                 Class));
  if (Found.Is == NamedAccess::Python)
    Report.note(text(
        "the object is a C++ module: cast<{0}&>() gives its members", Class));
}

void checks::dynamicAttribute(CheckContext &Context) {
  // One instance of a template may need no fix, or be broken by another's.
  std::set<Location> LeftAlone;
  std::vector<Finding *> Reports;
  for (const NamedAccess &Found : Context.NamedAccesses) {
    const ScriptAccess *Script = Found.Is == NamedAccess::Script
                                     ? Context.Scripted.find(Found.At)
                                     : nullptr;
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
      adviseScript(*Script, Report);
    else if (Found.Is == NamedAccess::Registry)
      adviseRegistry(Context, Found, Report);
    else
      adviseDeclaring(Found, Context.Code.type(Found.Class).Name.text(),
                      Report);
  }
  for (Finding *Report : Reports)
    if (LeftAlone.count(Report->Where))
      Report->Repair.reset();
}

} // namespace torch_tidy
