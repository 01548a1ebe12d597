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
static InputOptions AuditInput(AuditCommand);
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

static cl::opt<std::string>
    Template("source-url", cl::value_desc("TEMPLATE"),
             cl::desc("Link each place to this address, with {commit},\n"
                      "{path}, {line} and {column} filled in"),
             cl::sub(AuditCommand));
static cl::opt<std::string>
    Earlier("compare", cl::value_desc("OLD.json"),
            cl::desc("Show what has changed since this audit"),
            cl::sub(AuditCommand));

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

static std::vector<std::string> listSkipped(const Analysis &Run) {
  std::vector<std::string> Skipped;
  for (const UnanalysedFile &Item : Run.Unanalysed)
    if (!Item.FailsRun)
      Skipped.push_back(
          text("{0} was not analysed: {1}", Item.File, Item.Reason));
  append_range(Skipped, Run.Result.Warnings);
  return Skipped;
}

/// An audit is no gate, so findings do not change its status.
static Expected<ExitStatus> runAudit() {
  if (Error Problem = validateOutput(Output))
    return Problem;
  SourceUrl Link;
  if (Template.getNumOccurrences())
    if (Error Problem = SourceUrl::parse(Template).moveInto(Link))
      return Problem;
  std::optional<OldAudit> Old;
  if (Earlier.getNumOccurrences())
    if (Error Problem = OldAudit::read(Earlier).moveInto(Old))
      return Problem;
  Expected<Project> Code = AuditInput.openProject();
  if (!Code)
    return Code.takeError();
  Provenance Origin = Provenance::of(*Code, AuditInput);
  if (Error Problem = Link.setCommit(Origin.Commit))
    return Problem;

  const Analysis &Run = Code->Run;
  Audit Report(Run.Result, Run.summaries(), Run.Root, listSkipped(Run),
               Completeness::of(*Code), std::move(Origin));
  Report.Link = Link;
  if (Old)
    Report.Compared = Comparison(*Old, Report);
  printProblems(Run.Result.Problems);
  if (Error Problem = writeOutput(Output, render(Report)))
    return Problem;
  size_t Failed = Report.Accesses.Failed;
  errs() << "torch-tidy: " << counted(Report.Covered.Analysed, "file") << ", "
         << counted(Run.Result.Findings.size(), "finding") << "; "
         << toString(Report.Accesses.Others)
         << (Failed ? text(", {0} failed", Failed) : "")
         << describeFound(Run.Result.FoundFiles) << '\n';
  return Run.Result.Problems.empty() ? ExitStatus::Clean
                                     : ExitStatus::Incomplete;
}

} // namespace torch_tidy
