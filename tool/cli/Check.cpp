#include "tool/cli/InputOptions.h"
#include "tool/report/Report.h"

using namespace llvm;

namespace torch_tidy {

static Expected<ExitStatus> runCheck();

static Command Check("check", "Check C++ sources (the default)", runCheck);
static InputOptions CheckInput(Check);
static ReportOptions CheckReport(Check);

static Expected<ExitStatus> runCheck() {
  if (Error Problem = CheckReport.validate())
    return Problem;
  Expected<Analysis> Run = CheckInput.analyse();
  if (!Run)
    return Run.takeError();
  return report(CheckReport, std::move(Run->Result), Run->summaries(),
                Run->Settings, Run->Root, Run->Covered);
}

} // namespace torch_tidy
