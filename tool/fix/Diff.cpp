#include "tool/fix/Diff.h"
#include "tool/fix/Fixer.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// The old lines from Begin up to End, counted from 0, and what replaces them.
struct Change {
  size_t Begin;
  size_t End;
  std::vector<std::string> Added;
};

} // namespace

constexpr size_t ContextLines = 3;

/// Each line keeps its end, so that CRLF and a missing last one survive.
static std::vector<std::string> splitLines(StringRef Text) {
  std::vector<std::string> Lines;
  for (; !Text.empty(); Text = Text.substr(Lines.back().size()))
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1).str());
  return Lines;
}

static std::vector<Change> findChanges(StringRef Text, ArrayRef<Edit> Edits,
                                       ArrayRef<std::string> Old) {
  auto EndOfLastLine = [&](const Edit &E) {
    size_t End = Text.find('\n', E.Range.Offset + E.Range.Length);
    return End == StringRef::npos ? Text.size() : End + 1;
  };
  std::vector<Change> Changes;
  while (!Edits.empty()) {
    // Take the edits that share lines.
    size_t Start = Text.rfind('\n', Edits[0].Range.Offset) + 1;
    size_t Stop = EndOfLastLine(Edits[0]);
    size_t Count = 1;
    while (Count < Edits.size() && Edits[Count].Range.Offset <= Stop)
      Stop = EndOfLastLine(Edits[Count++]);
    StringRef Block = Text.slice(Start, Stop);
    size_t Begin = Text.take_front(Start).count('\n');
    size_t End = Begin + splitLines(Block).size();
    std::vector<std::string> New =
        splitLines(applyEdits(Block, Edits.take_front(Count), Start));
    Edits = Edits.drop_front(Count);

    ArrayRef<std::string> Added = New;
    for (; Begin < End && !Added.empty() && Old[Begin] == Added[0]; ++Begin)
      Added = Added.drop_front();
    for (; Begin < End && !Added.empty() && Old[End - 1] == Added.back(); --End)
      Added = Added.drop_back();
    if (Begin < End || !Added.empty())
      Changes.push_back({Begin, End, Added.vec()});
  }
  return Changes;
}

static void printLines(raw_ostream &OS, char Mark,
                       ArrayRef<std::string> Lines) {
  for (StringRef Line : Lines)
    OS << Mark << Line
       << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

/// \p Shift is how many lines the hunks before this one have added.
static void printHunk(raw_ostream &OS, ArrayRef<std::string> Old,
                      ArrayRef<Change> Changes, ptrdiff_t &Shift) {
  size_t Begin = Changes[0].Begin - std::min(Changes[0].Begin, ContextLines);
  size_t End = std::min(Changes.back().End + ContextLines, Old.size());
  size_t OldSize = End - Begin;
  size_t NewSize = OldSize;
  for (const Change &C : Changes)
    NewSize += C.Added.size() - (C.End - C.Begin);
  OS << "@@ -" << Begin + (OldSize != 0) << ',' << OldSize << " +"
     << Begin + Shift + (NewSize != 0) << ',' << NewSize << " @@\n";
  Shift += NewSize - OldSize;

  size_t Done = Begin;
  for (const Change &C : Changes) {
    printLines(OS, ' ', Old.slice(Done, C.Begin - Done));
    printLines(OS, '-', Old.slice(C.Begin, C.End - C.Begin));
    printLines(OS, '+', C.Added);
    Done = C.End;
  }
  printLines(OS, ' ', Old.slice(Done, End - Done));
}

void printDiff(raw_ostream &OS, StringRef Path, StringRef Text,
               ArrayRef<Edit> Edits) {
  std::vector<std::string> Old = splitLines(Text);
  std::vector<Change> Changes = findChanges(Text, Edits, Old);
  if (Changes.empty())
    return;
  // A tab shows `patch` where a name with spaces ends.
  StringRef NameEnd = Path.contains(' ') ? "\t\n" : "\n";
  if (Text.empty())
    OS << "--- /dev/null\n";
  else
    OS << "--- a/" << Path << NameEnd;
  OS << "+++ b/" << Path << NameEnd;
  ptrdiff_t Shift = 0;
  for (ArrayRef<Change> Rest = Changes; !Rest.empty();) {
    size_t Count = 1;
    while (Count < Rest.size() &&
           Rest[Count].Begin <= Rest[Count - 1].End + 2 * ContextLines)
      ++Count;
    printHunk(OS, Old, Rest.take_front(Count), Shift);
    Rest = Rest.drop_front(Count);
  }
}

} // namespace torch_tidy
