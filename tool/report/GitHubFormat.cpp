#include "lib/support/Text.h"
#include "tool/report/Formats.h"

using namespace llvm;

namespace torch_tidy {

constexpr StringLiteral SpecialInMessage = "%\r\n";
constexpr StringLiteral SpecialInProperty = "%\r\n:,";

static std::string escape(StringRef Text, StringRef Special) {
  std::string Escaped;
  for (char C : utf8(Text))
    if (Special.contains(C))
      Escaped += text("%{0:X-2}", int{C});
    else
      Escaped += C;
  return Escaped;
}

/// GitHub shows only the first ten annotations of each level.
static std::vector<const Finding *> errorsFirst(const RunReport &Run) {
  std::vector<const Finding *> All;
  append_range(All, make_pointer_range(Run.Findings));
  stable_sort(All, [](const Finding *A, const Finding *B) {
    return A->Level > B->Level;
  });
  return All;
}

void printGitHub(raw_ostream &OS, const RunReport &Run) {
  PathStyle Path = PathStyle::fromRepository(Run.Root);
  for (StringRef Problem : Run.Problems)
    OS << "::error title=torch-tidy::" << escape(Problem, SpecialInMessage)
       << '\n';
  std::vector<const Finding *> Findings = errorsFirst(Run);
  for (const Finding &Found : make_pointee_range(Findings)) {
    OS << "::" << toString(Found.Level) << ' ';
    if (Found.Where.isValid()) {
      Region At = regionOf(Found.Where, Run.Files);
      OS << "file=" << escape(Path(Found.Where.File), SpecialInProperty)
         << ",line=" << At.Line << ",endLine=" << At.EndLine << ',';
      // GitHub allows columns only within one line.
      if (At.Line == At.EndLine)
        OS << "col=" << At.Column << ",endColumn=" << At.EndColumn << ',';
    }
    OS << "title=" << Found.Check
       << "::" << escape(messageWithNotes(Found, Path), SpecialInMessage)
       << '\n';
  }
}

std::string stepSummary(const RunReport &Run) {
  // GitHub drops the whole of a summary that is over 1 MiB.
  constexpr size_t MostBytes = 1'000'000;
  PathStyle Path = PathStyle::fromRepository(Run.Root);
  std::vector<std::string> Lines;
  Lines.reserve(Run.Problems.size() + Run.Findings.size());
  for (StringRef Problem : Run.Problems)
    Lines.push_back(text("- **not done:** {0}\n", prose(Problem)));
  for (const Finding *Found : errorsFirst(Run))
    Lines.push_back(text("- **{0}:** {1}: {2} ({3})\n", toString(Found->Level),
                         prose(Path(Found->Where)), prose(Found->Message),
                         Found->Check));
  std::string Summary =
      text("## torch-tidy: {0}\n\n", counted(Run.Findings.size(), "finding"));
  for (auto [Index, Line] : enumerate(Lines)) {
    if (Summary.size() + Line.size() > MostBytes)
      return Summary +
             text("\nThe step's log has {0} more.\n\n", Lines.size() - Index);
    Summary += Line;
  }
  return Summary + '\n';
}

} // namespace torch_tidy
