#include "lib/support/Text.h"
#include "tool/fix/Files.h"
#include "tool/report/Baseline.h"
#include "tool/report/Report.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

static cl::OptionCategory &category() {
  static cl::OptionCategory Category("Report, baseline and fix options");
  return Category;
}

ReportOptions::ReportOptions(cl::SubCommand &Owner)
    : Format(
          "format", cl::desc("The form of the report"),
          cl::values(
              clEnumValN(ReportFormat::Text, "text", "As Clang's (default)"),
              clEnumValN(ReportFormat::Json, "json", "JSON"),
              clEnumValN(ReportFormat::Sarif, "sarif", "SARIF 2.1.0"),
              clEnumValN(ReportFormat::GitHub, "github",
                         "GitHub Actions annotations"),
              clEnumValN(ReportFormat::GitLab, "gitlab", "GitLab Code Quality"),
              clEnumValN(ReportFormat::JUnit, "junit", "JUnit XML")),
          cl::init(ReportFormat::Text), cl::sub(Owner), cl::cat(category())),
      Output("output", cl::desc("Write here instead of to standard output"),
             cl::value_desc("file"), cl::sub(Owner), cl::cat(category())),
      Threshold(
          "fail-on", cl::desc("The findings that give exit status 1"),
          cl::values(
              clEnumValN(FailOn::Unverified, "unverified",
                         "Any, and each unproved access to a bound model"),
              clEnumValN(FailOn::Warning, "warning", "Any (default)"),
              clEnumValN(FailOn::Error, "error", "Errors"),
              clEnumValN(FailOn::Never, "never", "None")),
          cl::init(FailOn::Warning), cl::sub(Owner), cl::cat(category())),
      Baseline("baseline", cl::desc("Report only findings that this lacks"),
               cl::value_desc("file"), cl::sub(Owner), cl::cat(category())),
      WriteBaseline("write-baseline",
                    cl::desc("Record the findings instead of reporting them"),
                    cl::value_desc("file"), cl::sub(Owner),
                    cl::cat(category())),
      ReportUnusedSuppressions(
          "report-unused-suppressions",
          cl::desc("Report NOLINT comments that suppress nothing"),
          cl::sub(Owner), cl::cat(category())),
      ApplyFixes("fix", cl::desc("Apply the fixes that keep behaviour"),
                 cl::sub(Owner), cl::cat(category())),
      UnsafeFixes("unsafe-fixes",
                  cl::desc("With --fix or --diff, take the other fixes too"),
                  cl::sub(Owner), cl::cat(category())),
      Diff("diff", cl::desc("Print the fixes as a patch, and change no file"),
           cl::sub(Owner), cl::cat(category())) {}

Error validateOutput(StringRef Path) {
  if (is_contained({".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hh",
                    ".hpp", ".hxx"},
                   sys::path::extension(Path)))
    return failure("--output would overwrite the source {0}", Path);
  return Error::success();
}

Error ReportOptions::validate() const {
  if (Error Problem = validateOutput(Output))
    return Problem;
  if (UnsafeFixes && !ApplyFixes && !Diff)
    return failure("--unsafe-fixes needs --fix or --diff");
  if (Diff && Format != ReportFormat::Text)
    return failure("--diff prints a patch, so it cannot take a --format");
  if (!WriteBaseline.empty() && (ApplyFixes || Diff))
    return failure("--write-baseline cannot be combined with --fix or --diff; "
                   "fix first, then record what is left");
  for (StringRef File : {Baseline.getValue().c_str(), WriteBaseline.c_str()})
    if (!File.empty() && !isStandardOutput(Output) &&
        canonicalPath(File) == canonicalPath(Output))
      return failure("--output would overwrite the baseline {0}", File);
  if (!WriteBaseline.empty())
    return readOldBaseline(WriteBaseline).takeError();
  if (Baseline.empty())
    return Error::success();
  if (!sys::fs::exists(Baseline))
    return failure("there is no baseline {0}; create it with --write-baseline",
                   Baseline.getValue());
  return readBaseline(Baseline).takeError();
}

} // namespace torch_tidy
