#include "checks/support/CheckContext.h"
#include "lib/domains/python/WrappedTests.h"

using namespace llvm;

namespace torch_tidy {

static void report(CheckContext &Context, const WrappedPythonTest &Test) {
  Context
      .report(Test.At, text("this test for {0} fails once torch.compile or DDP "
                            "has wrapped the module",
                            Test.Wanted))
      .note("unwrap it first: while (py::hasattr(m, \"_orig_mod\")) m = "
            "m.attr(\"_orig_mod\"); DDP keeps it in \"module\"");
}

static void report(CheckContext &Context, const WrappedCppTest &Test) {
  Finding &Report = Context.report(
      Test.At, text("this test for {0} fails when the module is wrapped in {1}",
                    Test.Wanted, Test.Held));
  noteCallers(Report, Test.Calls);
  if (Test.Wraps)
    Report.note(Test.Wraps->Header.Where,
                text("'{0}' wraps it", Test.Wraps->Header.Name));
  Report.note(
      text("unwrap it first: while (auto *w = m->as<{0}>()) m = w->{1};",
           Test.Held, Test.Configured->Unwrap));
}

static void report(CheckContext &Context, const HolderTest &Test) {
  Symbol Holder = Test.Holder->Spelling, Held = Test.Held->Spelling;
  Finding &Report = Context.report(
      Test.Where, Test.In->Header.Name,
      text("{0} is a holder, and no module is one, so this test never succeeds",
           Holder));
  Report.note(text("test for {0}, or write module->as<{1}>()", Held, Holder));
  // The branch that never ran now will.
  if (Test.Replaceable.isValid())
    Report.Repair = {text("test for {0}", Held),
                     /*IsSafe=*/false,
                     {{Test.Replaceable, Held.str()}}};
}

void checks::wrappedTypeTest(CheckContext &Context) {
  const PythonDomain &Python = Context.Known.Python;
  for (const auto &Test : findWrappedPythonTests(Python, Context.Seen))
    report(Context, Test);
  for (const auto &Test : findWrappedCppTests(Python, Context.Seen))
    report(Context, Test);
  for (const auto &Test : findHolderTests(Python))
    report(Context, Test);
}

} // namespace torch_tidy
