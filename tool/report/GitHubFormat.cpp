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

void printGitHub(raw_ostream &OS, const RunReport &Run) {
  PathStyle Path = PathStyle::fromRepository(Run.Root);
  for (const Finding &Found : Run.Findings) {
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
  for (StringRef Problem : Run.Problems)
    OS << "::error title=torch-tidy::" << escape(Problem, SpecialInMessage)
       << '\n';
}

} // namespace torch_tidy
