/// \file
/// `check`, and `merge`, which finishes a check that was run in shards.

#include "lib/support/Text.h"
#include "tool/cli/InputOptions.h"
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

static Command Merge("merge", "Report on the shards of a check", runMerge);
static cl::list<std::string> ShardFiles(cl::Positional, cl::desc("SHARD..."),
                                        cl::sub(Merge));
static ConfigOptions MergeConfiguration(Merge);
static ReportOptions MergeReport(Merge);

static Expected<ExitStatus> finish(const ReportOptions &Options,
                                   Expected<Analysis> Run) {
  if (!Run)
    return Run.takeError();
  return report(Options, std::move(Run->Result), Run->summaries(),
                Run->Settings, Run->Root, Run->Covered);
}

static Error validateShardOptions() {
  if (CheckReport.Output.empty())
    return failure("--shard needs --output FILE, which 'merge' then reads");
  const ReportOptions &Report = CheckReport;
  for (const cl::Option *Option : std::initializer_list<const cl::Option *>{
           &Report.Baseline, &Report.WriteBaseline, &Report.ApplyFixes,
           &Report.Diff, &Report.Format, &Report.ReportUnusedSuppressions})
    if (Option->getNumOccurrences())
      return failure("a shard has no findings yet: pass --{0} to 'merge'",
                     Option->ArgStr);
  return Error::success();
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

static Expected<ExitStatus> runCheck() {
  if (ShardOption.getNumOccurrences())
    return runShard();
  if (Error Problem = CheckReport.validate())
    return Problem;
  return finish(CheckReport, CheckInput.analyse());
}

static Expected<ExitStatus> runMerge() {
  if (ShardFiles.empty())
    return failure("name the shards to merge, as 'check --shard' wrote them");
  if (Error Problem = MergeReport.validate())
    return Problem;
  Expected<ConfigOverrides> Overrides = MergeConfiguration.overrides();
  if (!Overrides)
    return Overrides.takeError();
  return finish(MergeReport, mergeShards(ShardFiles, *Overrides));
}

} // namespace torch_tidy
