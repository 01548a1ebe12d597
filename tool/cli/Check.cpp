/// \file
/// `check`, and `merge`, which finishes a check that was run in shards.

#include "lib/summary/Dump.h"
#include "lib/support/Text.h"
#include "tool/cli/InputOptions.h"
#include "tool/driver/Progress.h"
#include "tool/driver/running/Shard.h"
#include "tool/fix/Files.h"
#include "tool/report/Report.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace torch_tidy {

static Expected<ExitStatus> runCheck();
static Expected<ExitStatus> runMerge();

static Command Check("check", "Check C++ sources (the default)", runCheck);
static InputOptions CheckInput(Check);
static ReportOptions CheckReport(Check);
static cl::opt<std::string>
    ShardOption("shard", cl::value_desc("I/N"),
                cl::desc("Parse part I of N, and write it to --output for "
                         "'merge'"),
                cl::cat(speedCategory()), cl::sub(Check));
static cl::opt<bool> DumpSummary(
    "dump-summary",
    cl::desc("Print what is kept of each file for linking, and stop"),
    cl::cat(inputCategory()), cl::sub(Check));

static cl::opt<bool>
    AffectedBy("affected-by",
               cl::desc("Take the PATHs for changed files, and report on the\n"
                        "sources of the build that they affect"),
               cl::cat(inputCategory()), cl::sub(Check));

static Command Merge("merge", "Report on the shards of a check", runMerge);
static cl::list<std::string> ShardFiles(cl::Positional, cl::desc("SHARD..."),
                                        cl::sub(Merge));
static ConfigOptions MergeConfiguration(Merge);
static LimitOptions MergeLimits(Merge);
static ReportOptions MergeReport(Merge);

static Expected<ExitStatus> finish(const ReportOptions &Options,
                                   Expected<Analysis> Run) {
  if (!Run)
    return Run.takeError();
  return report(Options, std::move(Run->Result), Run->summaries(),
                Run->Settings, Run->Root, Run->Covered);
}

/// The first of \p Options that was given, if any was.
static const cl::Option *
firstGiven(std::initializer_list<const cl::Option *> Options) {
  const auto *Found = find_if(Options, [](const cl::Option *Option) {
    return Option->getNumOccurrences();
  });
  return Found == Options.end() ? nullptr : *Found;
}

static const cl::Option *optionForFindings() {
  const ReportOptions &Report = CheckReport;
  return firstGiven({&Report.Baseline, &Report.WriteBaseline,
                     &Report.ApplyFixes, &Report.Diff, &Report.Format,
                     &Report.ReportUnusedSuppressions});
}

static Error validateShardOptions() {
  if (CheckReport.Output.empty())
    return failure("--shard needs --output FILE, which 'merge' then reads");
  if (const cl::Option *Option = optionForFindings())
    return failure("a shard has no findings yet: pass --{0} to 'merge'",
                   Option->ArgStr);
  if (const cl::Option *Option =
          firstGiven({&CheckReport.Threshold, &CheckReport.UnsafeFixes}))
    warn(text("--{0} has no effect on a shard: pass it to 'merge'",
              Option->ArgStr));
  return Error::success();
}

static Expected<ExitStatus> runDump() {
  const ConfigOptions &Given = CheckInput.Configuration;
  for (const cl::Option *Option :
       {optionForFindings(),
        firstGiven({&ShardOption, &CheckReport.Threshold,
                    &CheckReport.UnsafeFixes, &Given.ChangedSince})})
    if (Option)
      return failure("--dump-summary stops before there are findings, so it "
                     "cannot take --{0}",
                     Option->ArgStr);
  if (const cl::Option *Option =
          firstGiven({std::addressof(Given.Models), &Given.Checks}))
    warn(text("--{0} has no effect on a summary", Option->ArgStr));
  if (Error Problem = validateOutput(CheckReport.Output))
    return Problem;
  Expected<ConfigOverrides> Overrides = Given.overrides();
  if (!Overrides)
    return Overrides.takeError();
  Expected<Selection> Selected = selectSources(CheckInput.sourceRequest());
  if (!Selected)
    return Selected.takeError();
  Configurations Configs(*Overrides, Selected->Root);
  Expected<std::vector<Unit>> Units = summarise(
      Selected->Jobs, Selected->Root, Configs, CheckInput.parseOptions());
  if (!Units)
    return Units.takeError();

  std::string Text;
  raw_string_ostream OS(Text);
  for (const Unit &Parsed : *Units)
    if (Parsed.Failure.empty())
      dump(Parsed.Contents, OS);
  if (Error Problem = writeOutput(CheckReport.Output, Text))
    return Problem;
  std::vector<std::string> Problems =
      reportUnanalysed(findUnanalysed(*Units, Configs));
  printProblems(Problems);
  return Problems.empty() ? ExitStatus::Clean : ExitStatus::Incomplete;
}

static Expected<ExitStatus> runShard() {
  Expected<ShardNumber> Number = ShardNumber::parse(ShardOption);
  if (!Number)
    return Number.takeError();
  if (Error Problem = validateShardOptions())
    return Problem;
  Expected<ConfigOverrides> Overrides = CheckInput.Configuration.overrides();
  if (!Overrides)
    return Overrides.takeError();
  Expected<Selection> Selected = selectSources(CheckInput.sourceRequest());
  if (!Selected)
    return Selected.takeError();
  Configurations Configs(*Overrides, Selected->Root);
  Expected<Shard> Part =
      makeShard(*Selected, *Number, Configs, CheckInput.parseOptions());
  if (!Part)
    return Part.takeError();
  if (Error Problem = writeOutput(CheckReport.Output, encodeShard(*Part)))
    return Problem;

  std::vector<std::string> Problems =
      reportUnanalysed(findUnanalysed(Part->Units, Configs));
  for (const std::string &Problem : Problems)
    WithColor::error(errs(), "torch-tidy") << Problem << "\n";
  errs() << text("torch-tidy: {0} in shard {1}\n",
                 counted(Part->Units.size(), "file"), ShardOption.getValue());
  return Problems.empty() ? ExitStatus::Clean : ExitStatus::Incomplete;
}

/// Without a database, nothing says which sources there are but the paths.
static Expected<Analysis> analyseAffected() {
  Expected<ConfigOverrides> Overrides = CheckInput.Configuration.overrides();
  if (!Overrides)
    return Overrides.takeError();
  SourceRequest Request = CheckInput.sourceRequest();
  if (Request.Paths.empty())
    return failure("--affected-by needs the changed files");
  if (std::optional<std::string> Database = databaseFor(Request)) {
    Request.Database = *Database;
    for (const std::string &File : std::exchange(Request.Paths, {}))
      Overrides->Changed.push_back(canonicalPath(File));
  }
  Expected<Project> Opened = CheckInput.open(Request, *Overrides);
  if (!Opened)
    return Opened.takeError();
  return std::move(Opened->Run);
}

static Expected<ExitStatus> runCheck() {
  if (const cl::Option *Option = firstGiven(
          {&DumpSummary, &ShardOption, &CheckInput.Configuration.ChangedSince});
      Option && AffectedBy)
    return failure("--affected-by cannot go with --{0}", Option->ArgStr);
  if (DumpSummary)
    return runDump();
  if (ShardOption.getNumOccurrences())
    return runShard();
  if (Error Problem = CheckReport.validate())
    return Problem;
  return finish(CheckReport,
                AffectedBy ? analyseAffected() : CheckInput.analyse());
}

static Expected<ExitStatus> runMerge() {
  if (ShardFiles.empty())
    return failure("name the shards to merge, as 'check --shard' wrote them");
  if (Error Problem = MergeReport.validate())
    return Problem;
  Expected<ConfigOverrides> Overrides = MergeConfiguration.overrides();
  if (!Overrides)
    return Overrides.takeError();
  return finish(MergeReport,
                mergeShards(ShardFiles, *Overrides, MergeLimits.limits()));
}

} // namespace torch_tidy
