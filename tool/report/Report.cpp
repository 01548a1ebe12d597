#include "tool/report/Report.h"
#include "checks/Catalogue.h"
#include "lib/support/Text.h"
#include "tool/fix/Diff.h"
#include "tool/fix/Files.h"
#include "tool/report/Formats.h"
#include "tool/report/Unverified.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

void AccessCounts::add(AccessStatus Status) {
  Typed += Status == AccessStatus::Typed;
  Verified += Status == AccessStatus::Verified;
  Unverified += Status == AccessStatus::Unverified;
  Computed += Status == AccessStatus::Computed;
}

std::string toString(const AccessCounts &Counts) {
  return text("accesses: {0} typed, {1} verified, {2} unverified, {3} computed",
              Counts.Typed, Counts.Verified, Counts.Unverified,
              Counts.Computed);
}

std::string describeFound(ArrayRef<std::string> Files) {
  constexpr size_t MostNamed = 5;
  std::vector<std::string> Named = Files.take_front(MostNamed);
  if (Files.size() > MostNamed)
    Named.push_back(text("{0} more", Files.size() - MostNamed));
  return Files.empty() ? "" : "; bound by path: " + listInProse(Named);
}

static raw_ostream &note() { return WithColor::note(errs(), "torch-tidy"); }

/// A baseline always records them, so that it serves with the option too.
static bool wantsUnverified(const ReportOptions &Options) {
  return Options.Threshold == FailOn::Unverified ||
         !Options.WriteBaseline.empty();
}

/// The findings of two callers share a place, and may share a message.
static void noteBlamedCall(Finding &Found) {
  if (!Found.Blamed)
    return;
  const Caller &Blamed = *Found.Blamed;
  if (none_of(Found.Notes, [&](const Note &Next) {
        return Next.Where.File == Blamed.Where.File &&
               Next.Where.Line == Blamed.Where.Line;
      }))
    Found.note(Blamed.Where, text("with this call, in '{0}'", Blamed.Function));
}

namespace {

class Reporter {
public:
  Reporter(const ReportOptions &Options, const Config &Settings,
           Coverage Covered, RunReport Run)
      : Options(Options), Settings(Settings), Covered(Covered),
        Run(std::move(Run)),
        Path(PathStyle::fromWorkingDirectory(this->Run.Root)) {}

  Expected<ExitStatus> report(std::vector<Finding> Findings) {
    if (Error Problem = selectNew(std::move(Findings)))
      return Problem;
    if (Options.ApplyFixes || Options.Diff)
      fix();
    if (Error Problem = writeOutput(Options.Output, render()))
      Run.Problems.push_back(llvm::toString(std::move(Problem)));
    printBaselineNotes();
    printFixNotes();
    printProblems(Run.Problems);
    printClosingCount();
    return status();
  }

private:
  /// Whether this run would have met \p Entry, were it still there.
  bool couldFind(const FindingIdentity &Entry) const {
    bool WasEnabled = Options.ReportUnusedSuppressions;
    if (findCheck(Entry.Check))
      WasEnabled = selectsCheck(Settings.Checks, Entry.Check);
    else if (Entry.Check == UnverifiedCheck)
      WasEnabled = wantsUnverified(Options);
    auto WasSeen = [&](StringRef File) {
      return Covered == Coverage::WholeProject ||
             Run.Files.wasAnalysed(Symbol(File));
    };
    // A problem, such as an unreadable model, can hide a finding in any file.
    return WasEnabled && Run.Problems.empty() && WasSeen(Entry.File) &&
           (!Entry.blamesCaller() || WasSeen(Entry.CallerFile));
  }

  /// Keeps the old entries that this run knows nothing about.
  Error writeBaseline(ArrayRef<FindingIdentity> Findings) {
    Expected<Baseline> Old = readOldBaseline(Options.WriteBaseline);
    if (!Old)
      return Old.takeError();
    takeKnown(*Old, Findings);
    Baseline New;
    for (const auto &Entry : *Old)
      if (!couldFind(Entry.first))
        New.insert(Entry);
    for (const FindingIdentity &Id : Findings)
      ++New[Id];
    return writeOutput(Options.WriteBaseline, toYaml(New));
  }

  /// Puts the findings that no baseline holds in the report.
  Error selectNew(std::vector<Finding> Findings) {
    std::vector<FindingIdentity> Ids;
    Ids.reserve(Findings.size());
    for (const Finding &Found : Findings)
      Ids.push_back(identify(Found, Run.Files));
    if (!Options.WriteBaseline.empty()) {
      Run.HasBaseline = true;
      RecordedAccesses = count_if(Ids, [](const FindingIdentity &Id) {
        return Id.Check == UnverifiedCheck;
      });
      Run.KnownFindings = Findings.size() - RecordedAccesses;
      return writeBaseline(Ids);
    }

    Baseline Known;
    Run.HasBaseline = !Options.Baseline.empty();
    if (Run.HasBaseline)
      if (Error Problem = readBaseline(Options.Baseline).moveInto(Known))
        return Problem;
    Baseline Unmatched = Known;
    for (auto [Found, Id, IsKnown, Key] :
         zip(Findings, Ids, takeKnown(Unmatched, Ids), fingerprints(Ids))) {
      Run.KnownFindings += IsKnown;
      if (IsKnown)
        continue;
      noteBlamedCall(Found);
      if (auto Twin = Known.find(Id); Twin != Known.end())
        Found.note(text("the baseline allows {0} like this here, and the new "
                        "one may be an earlier copy",
                        counted(Twin->second, "finding")));
      Run.Findings.push_back({std::move(Found), Key});
    }
    for (const auto &Entry : Unmatched)
      if (couldFind(Entry.first))
        Run.NoLongerFound.insert(Entry);
    return Error::success();
  }

  void fix() {
    std::vector<ReportedFinding *> Chosen;
    std::vector<const Fix *> Fixes;
    for (ReportedFinding &Found : Run.Findings)
      if (Found.Repair && (Found.Repair->IsSafe || Options.UnsafeFixes)) {
        Chosen.push_back(&Found);
        Fixes.push_back(&*Found.Repair);
      }
    Plan = (Options.Diff ? planFixes : applyFixes)(Fixes, Run.Files);
    for (auto [Found, State] : zip_equal(Chosen, Plan.States))
      Found->State = State;
    for (const auto &[File, Cause] : Plan.Obstacles)
      Run.Problems.push_back(text("cannot fix {0}: {1}", Path(File), Cause));
  }

  void printPatch(raw_ostream &OS) const {
    PathStyle InPatch =
        Path.forPatchOf(to_vector(make_first_range(Plan.Edits)));
    for (const auto &[File, Edits] : Plan.Edits)
      printDiff(OS, InPatch(File), Run.Files.find(File)->bytes(), Edits);
  }

  bool isFixed(const ReportedFinding &Found) const {
    return Found.State == FixState::Applied && !Options.Diff;
  }

  /// The annotations are the report, so a summary that fails is only a warning.
  static void summariseStep(const RunReport &Remaining) {
    std::string File = sys::Process::GetEnv("GITHUB_STEP_SUMMARY").value_or("");
    if (File.empty())
      return;
    std::error_code Problem;
    raw_fd_ostream OS(File, Problem, sys::fs::OF_Append);
    if (!Problem) {
      (OS << stepSummary(Remaining)).flush();
      Problem = OS.error();
      OS.clear_error();
    }
    if (Problem)
      WithColor::warning(errs(), "torch-tidy")
          << text("cannot write the step's summary to {0}: {1}\n", File,
                  Problem.message());
  }

  std::string render() const {
    std::string Text;
    raw_string_ostream OS(Text);
    OS.enable_colors(isStandardOutput(Options.Output) && outs().has_colors() &&
                     !sys::Process::GetEnv("NO_COLOR"));
    auto Remaining = [&] {
      RunReport Rest = Run;
      erase_if(Rest.Findings, [&](const auto &F) { return isFixed(F); });
      return Rest;
    };
    switch (Options.Format.getValue()) {
    case ReportFormat::Text:
      Options.Diff ? printPatch(OS) : printText(OS, Run);
      break;
    case ReportFormat::Json:
      printJson(OS, Run);
      break;
    case ReportFormat::Sarif:
      printSarif(OS, Remaining());
      break;
    case ReportFormat::GitHub:
      printGitHub(OS, Remaining());
      summariseStep(Remaining());
      break;
    case ReportFormat::GitLab:
      printGitLab(OS, Remaining());
      break;
    case ReportFormat::JUnit:
      printJUnit(OS, Remaining());
      break;
    }
    return Text;
  }

  void printBaselineNotes() const {
    if (!Options.WriteBaseline.empty())
      note() << "recorded " << counted(Run.KnownFindings, "finding")
             << (RecordedAccesses
                     ? " and " + counted(RecordedAccesses, "unverified access")
                     : "")
             << " in " << Options.WriteBaseline << '\n';
    size_t Gone = 0;
    for (const auto &[Entry, Copies] : Run.NoLongerFound) {
      Gone += Copies;
      note() << printable(text("{0}: {1}: {2} [{3}]",
                               Covered == Coverage::WholeProject
                                   ? "fixed since the baseline"
                                   : "fixed, or not visible in this part of "
                                     "the project",
                               Path(Symbol(Entry.File)), Entry.Message,
                               Entry.Check))
             << '\n';
    }
    if (Gone)
      note() << "the baseline has " << counted(Gone, "finding")
             << " that this run did not; --write-baseline refreshes it\n";
  }

  void printFixNotes() const {
    size_t Applied = 0, Safe = 0, Unsafe = 0;
    for (const ReportedFinding &Found : Run.Findings) {
      Applied += Found.State == FixState::Applied;
      if (Found.Repair && Found.State == FixState::Offered)
        ++(Found.Repair->IsSafe ? Safe : Unsafe);
      if (Found.State == FixState::Conflict)
        WithColor::warning(errs(), "torch-tidy")
            << "skipped the fix for " << Path(Found.Where)
            << ", which conflicts with another; run --fix again\n";
    }
    if (Options.ApplyFixes || Options.Diff)
      note() << (Options.Diff ? "the patch fixes " : "fixed ")
             << counted(Applied, "finding") << " in "
             << counted(Plan.Edits.size(), "file") << '\n';
    if (Safe)
      note() << "--fix would fix " << counted(Safe, "finding") << '\n';
    if (Unsafe)
      note() << "--fix --unsafe-fixes would fix "
             << counted(Safe + Unsafe, "finding") << '\n';
  }

  void printClosingCount() const {
    size_t Errors = count_if(Run.Findings, [](const Finding &Found) {
      return Found.Level == Severity::Error;
    });
    errs() << "torch-tidy: " << counted(Run.MainFiles.size(), "file") << ", "
           << counted(Run.Findings.size(), "finding");
    if (Errors)
      errs() << " (" << counted(Errors, "error") << ")";
    if (Run.HasBaseline)
      errs() << ", " << Run.KnownFindings << " in the baseline";
    errs() << "; " << toString(Run.Accesses) << describeFound(Run.FoundFiles)
           << '\n';
  }

  ExitStatus status() const {
    if (!Run.Problems.empty())
      return ExitStatus::Incomplete;
    bool Fails = any_of(Run.Findings, [&](const ReportedFinding &Found) {
      return !isFixed(Found) && (Options.Threshold == FailOn::Unverified ||
                                 Options.Threshold == FailOn::Warning ||
                                 (Options.Threshold == FailOn::Error &&
                                  Found.Level == Severity::Error));
    });
    return Fails ? ExitStatus::Findings : ExitStatus::Clean;
  }

  const ReportOptions &Options;
  const Config &Settings;
  Coverage Covered;
  RunReport Run;
  PathStyle Path;
  FixPlan Plan;
  size_t RecordedAccesses = 0;
};

} // namespace

void printProblems(ArrayRef<std::string> Problems) {
  for (StringRef Problem : Problems) {
    WithColor::error(errs(), "torch-tidy");
    for (StringRef Line : split(Problem.rtrim(), '\n'))
      errs() << printable(Line) << '\n';
  }
}

std::vector<Symbol> mainFiles(ArrayRef<const Summary *> Summaries) {
  std::set<Symbol> Files;
  for (const Summary *Unit : Summaries)
    Files.insert(Unit->MainFile);
  return {Files.begin(), Files.end()};
}

Expected<ExitStatus> report(const ReportOptions &Options, Outcome Result,
                            ArrayRef<const Summary *> Summaries,
                            const Config &Settings, const ProjectRoot &Root,
                            Coverage Covered) {
  if (Options.ReportUnusedSuppressions)
    append_range(Result.Findings, Result.UnusedSuppressions);
  if (wantsUnverified(Options))
    append_range(Result.Findings, unverifiedAccesses(Result.Seen));
  stable_sort(Result.Findings, [](const Finding &A, const Finding &B) {
    return A.Where < B.Where;
  });
  if (Options.Threshold == FailOn::Unverified && Result.Seen.Models.empty() &&
      Result.Problems.empty())
    WithColor::warning(errs(), "torch-tidy")
        << Result.Warnings.emplace_back(
               "--fail-on unverified has no effect, as no model is bound")
        << '\n';
  Sources Files(Summaries, Root);
  RunReport Run{Root, Files, mainFiles(Summaries)};
  Run.Problems = std::move(Result.Problems);
  Run.Warnings = std::move(Result.Warnings);
  Run.FoundFiles = std::move(Result.FoundFiles);
  for (const InventoryAccess &Access : Result.Seen.Accesses)
    if (Access.IsCounted)
      Run.Accesses.add(Access.Status);
  return Reporter(Options, Settings, Covered, std::move(Run))
      .report(std::move(Result.Findings));
}

} // namespace torch_tidy
