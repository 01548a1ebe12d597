#include "lib/support/Text.h"
#include "tool/audit/Audit.h"
#include "tool/cli/InputOptions.h"
#include "tool/fix/Files.h"
#include "tool/report/Report.h"

using namespace llvm;

namespace torch_tidy {
namespace {
enum class AuditFormat { Html, Markdown, Json };
} // namespace

static Expected<ExitStatus> runAudit();

static Command AuditCommand("audit", "Report how type-safe a codebase is",
                            runAudit);
static InputOptions Input(AuditCommand);
static cl::opt<AuditFormat>
    Format("format",
           cl::desc("The form of the audit (default: as --output ends)"),
           cl::values(clEnumValN(AuditFormat::Html, "html",
                                 "One page, for offline use"),
                      clEnumValN(AuditFormat::Markdown, "markdown", "Markdown"),
                      clEnumValN(AuditFormat::Json, "json", "JSON")),
           cl::sub(AuditCommand));
static cl::opt<std::string>
    Output("output", cl::desc("Write here instead of to standard output"),
           cl::value_desc("file"), cl::sub(AuditCommand));

static AuditFormat chosenFormat() {
  if (Format.getNumOccurrences())
    return Format;
  StringRef File = Output;
  if (File.ends_with(".json"))
    return AuditFormat::Json;
  // A page is of no use on a terminal.
  if (File.ends_with(".md") ||
      (isStandardOutput(File) && outs().is_displayed()))
    return AuditFormat::Markdown;
  return AuditFormat::Html;
}

static std::string render(const Audit &Report) {
  switch (chosenFormat()) {
  case AuditFormat::Html:
    return toHtml(Report);
  case AuditFormat::Markdown:
    return toMarkdown(Report);
  case AuditFormat::Json:
    return toJson(Report);
  }
  llvm_unreachable("every format is handled");
}

/// An audit is no gate, so findings do not change its status.
static Expected<ExitStatus> runAudit() {
  if (Error Problem = validateOutput(Output))
    return Problem;
  Expected<Analysis> Run = Input.analyse();
  if (!Run)
    return Run.takeError();
  std::vector<std::string> Skipped;
  for (const UnanalysedFile &Item : Run->Unanalysed)
    if (!Item.FailsRun)
      Skipped.push_back(
          text("{0} was not analysed: {1}", Item.File, Item.Reason));
  append_range(Skipped, Run->Result.Warnings);

  Audit Report(Run->Result, Run->summaries(), Run->Root, std::move(Skipped));
  printProblems(Run->Result.Problems);
  if (Error Problem = writeOutput(Output, render(Report)))
    return Problem;
  errs() << "torch-tidy: " << counted(Report.FileCount, "file") << ", "
         << counted(Run->Result.Findings.size(), "finding") << "; "
         << toString(Report.Accesses) << describeFound(Run->Result.FoundFiles)
         << '\n';
  return Run->Result.Problems.empty() ? ExitStatus::Clean
                                      : ExitStatus::Incomplete;
}

} // namespace torch_tidy
