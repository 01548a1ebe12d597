#include "lib/support/Text.h"
#include "tool/report/Formats.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace torch_tidy {

static unsigned widthOf(StringRef Shown) {
  return std::max(sys::unicode::columnWidthUTF8(Shown), 0);
}

namespace {

class TextPrinter {
public:
  TextPrinter(raw_ostream &OS, const RunReport &Run)
      : OS(OS), Files(Run.Files),
        Path(PathStyle::fromWorkingDirectory(Run.Root)) {}

  void print(const ReportedFinding &Found) {
    printHeading(Found.Where, toString(Found.Level),
                 Found.Level == Severity::Error ? raw_ostream::RED
                                                : raw_ostream::MAGENTA);
    OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
    OS << printable(Found.Message) << " [" << Found.Check << "]";
    OS.resetColor() << '\n';
    printSource(Found.Where);
    for (const Note &Next : Found.Notes) {
      Location Where = Next.Where.isValid() ? Next.Where : Found.Where;
      printNote(Where, Next.Message);
      if (Where != Found.Where)
        printSource(Where);
    }
    if (Found.Repair && !Found.Repair->Edits.empty())
      printFix(*Found.Repair, Found.State);
  }

private:
  void printHeading(const Location &Where, StringRef Label,
                    raw_ostream::Colors Color) {
    OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
    OS << (Where.isValid() ? Path(Where) : "torch-tidy") << ": ";
    OS.changeColor(Color, /*Bold=*/true) << Label << ": ";
    OS.resetColor();
  }

  void printNote(const Location &Where, StringRef Message) {
    printHeading(Where, "note", raw_ostream::CYAN);
    OS << printable(Message) << '\n';
  }

  void printSource(const Location &Where) {
    const SourceText *Text = Files.find(Where);
    if (!Text)
      return;
    Excerpt Line(Where, *Text);
    std::string Gutter = text("{0,5}", Where.Line);
    OS << Gutter << " | " << Line.Before << Line.Marked << Line.After << '\n';
    OS.indent(Gutter.size()) << " | ";
    OS.indent(widthOf(Line.Before)).changeColor(raw_ostream::GREEN, true);
    OS << '^' << std::string(std::max(widthOf(Line.Marked), 1U) - 1, '~');
    OS.resetColor() << '\n';
  }

  void printFix(const Fix &Repair, FixState State) {
    const Edit &First = Repair.Edits.front();
    printNote(First.Range, (State == FixState::Applied ? "applied " : "") +
                               describe(Repair));
    // A fix within one line is shown as that line will read.
    const SourceText *Text = Files.find(First.Range);
    if (!Text || Repair.Edits.size() > 1 ||
        StringRef(First.Text).contains('\n') ||
        Text->lineAt(First.Range.Offset) !=
            Text->lineAt(First.Range.Offset + First.Range.Length))
      return;
    Excerpt Line(First.Range, *Text);
    OS << "    + | " << Line.Before;
    OS.changeColor(raw_ostream::GREEN) << printableCode(First.Text);
    OS.resetColor() << Line.After << '\n';
  }

  raw_ostream &OS;
  const Sources &Files;
  PathStyle Path;
};

} // namespace

void printText(raw_ostream &OS, const RunReport &Run) {
  TextPrinter Printer(OS, Run);
  for (const ReportedFinding &Found : Run.Findings)
    Printer.print(Found);
}

std::string messageWithNotes(const Finding &Found, const PathStyle &Path) {
  std::string Message = printable(Found.Message);
  for (const Note &Next : Found.Notes) {
    bool IsElsewhere = Next.Where.isValid() && Next.Where != Found.Where;
    Message +=
        text("\n{0}note: {1}", IsElsewhere ? Path(Next.Where) + ": " : "",
             printable(Next.Message));
  }
  if (Found.Repair)
    Message += "\n" + printable(describe(*Found.Repair));
  return Message;
}

} // namespace torch_tidy
