#include "checks/support/CheckContext.h"
#include "checks/support/Provenance.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// Whether \p Path names a Python module class that no wrapper is an instance
/// of.
static bool isConcretePythonModule(StringRef Path) {
  StringRef Name = Path.rsplit('.').second;
  return (Path.starts_with("torch.nn.") || Path.starts_with("torch.ao.nn.") ||
          Path.starts_with("torchvision.models.")) &&
         !Name.empty() && isUpper(Name.front()) &&
         !Path.starts_with("torch.nn.utils.") && !Name.ends_with("Parameter") &&
         !Name.ends_with("Buffer") && !Name.ends_with("Parallel") &&
         Name != "Module";
}

static bool isConcreteModule(const Project &Code, Symbol Id) {
  const Class *Own = Code.findClass(Id);
  return Own ? Own->IsModule
             : Id.text().starts_with("torch::nn::") &&
                   Id.text().ends_with("Impl");
}

static void checkPythonTest(CheckContext &Context, In<Event> Test) {
  const Project &Code = Context.Code;
  const Function &F = *Test.F;
  Candidates Types = Context.Values.evaluateAnywhere(Test->Argument, F);
  erase_if(Types, [](auto &Type) { return Type.Is == Candidate::Empty; });
  StringRef Wanted = Code.className(Test->Detail);
  if (!isConcreteModule(Code, Test->Detail)) {
    if (Types.empty() || !all_of(Types, [](const Candidate &Type) {
          return isConcretePythonModule(Type.Path.text());
        }))
      return;
    Wanted = Types.front().Path.text();
  }
  // modules() visits what a wrapper holds as well as the wrapper.
  SmallVector<StringRef> Ways{"_orig_mod", "module", "modules",
                              "named_modules"};
  for (const Wrapper &Own : Context.Options.Wrappers)
    Ways.push_back(Own.Unwrap);
  if (!comesFromOutside(Code, Test->Subject, F) ||
      all_of(Code.contexts(F), [&](const Frame *Where) {
        return isUnwrapped(Code, Test->Subject, *Where, Ways);
      }))
    return;
  Context
      .report(F, Test->At,
              text("this test for {0} fails once torch.compile or DDP has "
                   "wrapped the module",
                   Wanted))
      .note("unwrap it first: while (py::hasattr(m, \"_orig_mod\")) m = "
            "m.attr(\"_orig_mod\"); DDP keeps it in \"module\"");
}

static void checkCppTest(CheckContext &Context, In<Event> Test,
                         const Wrapper &Configured) {
  const Project &Code = Context.Code;
  const Function &F = *Test.F;
  auto IsWrapper = [&](Symbol Id) {
    return any_of(Code.withBases(Id), [&](Symbol Base) {
      return namesEntity(Configured.Class, Code.className(Base));
    });
  };
  // A function that asks for the wrapper has a branch for it.
  if (!isConcreteModule(Code, Test->Detail) ||
      any_of(F.events(Event::TypeTest), [&](const Event &Other) {
        return IsWrapper(Other.Detail) && Other.Subject == Test->Subject;
      }))
    return;
  for (const Frame *Where : Code.contexts(F))
    for (const Candidate &Held :
         Context.Values.evaluate(Test->Subject, *Where)) {
      if (Held.Is != Candidate::Object || !IsWrapper(Held.Text) ||
          Code.isA(Held.Text, Test->Detail) ||
          isUnwrapped(Code, Test->Subject, *Where, {Configured.Unwrap}))
        continue;
      Finding &Report = Context.report(
          F, Test->At,
          text("this test for {0} fails when the module is wrapped in {1}",
               Code.className(Test->Detail), Code.className(Held.Text)));
      noteCallers(Report, *Where);
      if (Held.Id.F)
        Report.note(Held.Id.F->Header.Where,
                    text("'{0}' wraps it", Held.Id.F->Header.Name));
      Report.note(
          text("unwrap it first: while (auto *w = m->as<{0}>()) m = w->{1};",
               Code.className(Held.Text), Configured.Unwrap));
      return;
    }
}

void checks::wrappedTypeTest(CheckContext &Context) {
  for (In<Event> Test : Context.Code.events(Event::TypeTest)) {
    if (Test->Text.text() == "isinstance")
      checkPythonTest(Context, Test);
    else
      for (const Wrapper &Configured : Context.Options.Wrappers)
        checkCppTest(Context, Test, Configured);
  }
}

} // namespace torch_tidy
