#include "tool/report/Formats.h"

using namespace llvm;

namespace torch_tidy {

void printGitLab(raw_ostream &OS, const RunReport &Run) {
  PathStyle Path = PathStyle::fromRepository(Run.Root);
  json::OStream JSON(OS, 2);
  JSON.array([&] {
    for (const ReportedFinding &Found : Run.Findings)
      JSON.value(json::Object{
          {"description", messageWithNotes(Found, Path)},
          {"check_name", Found.Check.text()},
          {"fingerprint", Found.Fingerprint},
          {"severity", Found.Level == Severity::Error ? "critical" : "minor"},
          {"location",
           json::Object{
               {"path", utf8(Path(Found.Where.File))},
               {"lines", json::Object{{"begin", Found.Where.Line}}}}}});
  });
  OS << '\n';
}

} // namespace torch_tidy
