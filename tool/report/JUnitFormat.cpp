#include "lib/support/Text.h"
#include "tool/report/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

/// XML has no way to write most control characters, so they are spelt out.
static std::string xml(StringRef Text) {
  std::string Escaped;
  raw_string_ostream OS(Escaped);
  ListSeparator LineEnd("&#10;");
  for (StringRef Line : split(Text, '\n')) {
    OS << LineEnd;
    printHTMLEscaped(printable(Line), OS);
  }
  return Escaped;
}

/// A finding is a failed test, a problem one in error, and a source without
/// findings one that passed.
void printJUnit(raw_ostream &OS, const RunReport &Run) {
  PathStyle Path = PathStyle::fromRepository(Run.Root);
  std::set<Symbol> Passed(Run.MainFiles.begin(), Run.MainFiles.end());
  for (const Finding &Found : Run.Findings)
    Passed.erase(Found.Where.File);

  std::string Totals =
      text(R"(name="torch-tidy" tests="{0}" failures="{1}" errors="{2}")",
           Run.Findings.size() + Run.Problems.size() + Passed.size(),
           Run.Findings.size(), Run.Problems.size());
  OS << R"(<?xml version="1.0" encoding="UTF-8"?>)" << '\n'
     << "<testsuites " << Totals << ">\n  <testsuite " << Totals << ">\n";
  for (const Finding &Found : Run.Findings)
    OS << text(R"(    <testcase classname="{0}" name="{1} at {2}:{3}{4}" )"
               R"(file="{0}" line="{2}">)",
               xml(Path(Found.Where.File)), Found.Check, Found.Where.Line,
               Found.Where.Column,
               Found.Blamed ? xml(" from " + Path(Found.Blamed->Where)) : "")
       << text("\n      <failure type=\"{0}\" message=\"{1}\">{2}</failure>\n",
               toString(Found.Level), xml(Found.Message),
               xml(Path(Found.Where) + ": " + messageWithNotes(Found, Path)))
       << "    </testcase>\n";
  for (auto [Index, Problem] : enumerate(Run.Problems))
    OS << text(R"(    <testcase classname="torch-tidy" name="problem {0}">)",
               Index + 1)
       << text("\n      <error message=\"{0}\">{0}</error>\n", xml(Problem))
       << "    </testcase>\n";
  for (Symbol File : Passed)
    OS << text(
              R"(    <testcase classname="{0}" name="torch-tidy" file="{0}"/>)",
              xml(Path(File)))
       << '\n';
  OS << "  </testsuite>\n</testsuites>\n";
}

} // namespace torch_tidy
