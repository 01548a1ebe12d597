#include "lib/support/Text.h"
#include "tool/audit/Audit.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// \p Text with nothing left that Markdown or HTML would act on.
static std::string prose(StringRef Text) {
  std::string Escaped;
  for (char C : printable(Text)) {
    if (StringRef("\\`*_[]<>&|~#$@").contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

/// A block of C++, in a fence that its text cannot close.
static std::string codeBlock(ArrayRef<std::string> Lines) {
  std::string Code = join(Lines, "\n");
  std::string Fence = "```";
  while (StringRef(Code).contains(Fence))
    Fence += '`';
  return text("{0}cpp\n{1}\n{0}\n\n", Fence, Code);
}

/// Rounded down, so that 100% means all.
static std::string share(size_t Part, size_t Whole) {
  return utostr(Part * 100 / Whole) + '%';
}

static std::string className(const AccessGroup &Class) {
  return Class.Name.empty() ? "(no class)" : prose(Class.Name);
}

namespace {

class MarkdownWriter {
public:
  MarkdownWriter(raw_ostream &OS, const Audit &Report)
      : OS(OS), Report(Report), Result(Report.Result) {}

  void write() {
    OS << "# Type-safety audit of " << prose(Report.Project) << "\n\n";
    writeOverview();
    section("Findings", Result.Findings, "There are none.");
    section("Declarations to add",
            make_filter_range(Report.Classes,
                              [](const AccessGroup &Class) {
                                return !Class.Declarations.empty();
                              }),
            "None is suggested.");
    section("Models", Result.Seen.Models, "No model is bound.");
    section("GPU paths", Result.Seen.GpuPaths, "The code shows no GPU.");
    section("Comm hooks", Result.Seen.CommHooks, "There are none.");
    writeGaps();
  }

private:
  std::string place(const Location &Where) const {
    return text("{0}:{1}", prose(Report.Path(Where.File)), Where.Line);
  }

  void row(ArrayRef<std::string> Cells) {
    OS << "| " << join(Cells, " | ") << " |\n";
  }

  void header(ArrayRef<std::string> Cells) {
    row(Cells);
    row(std::vector<std::string>(Cells.size(), "---"));
  }

  template <typename Range>
  void section(StringRef Title, const Range &Items, StringRef IfEmpty) {
    OS << "## " << Title << "\n\n";
    if (Items.empty())
      OS << IfEmpty << "\n\n";
    for (const auto &Item : Items)
      write(Item);
  }

  void writeGroups(StringRef Title, ArrayRef<AccessGroup> Groups) {
    header({Title.str(), "Typed or verified", "Typed", "Verified", "Unverified",
            "Computed"});
    for (const AccessGroup &Group : Groups) {
      const AccessCounts &Of = Group.Accesses;
      row({className(Group), share(Of.Typed + Of.Verified, Of.total()),
           utostr(Of.Typed), utostr(Of.Verified), utostr(Of.Unverified),
           utostr(Of.Computed)});
    }
    OS << '\n';
  }

  void writeOverview() {
    if (!Result.Problems.empty())
      OS << "**This audit is incomplete:** see the last section.\n\n";
    OS << counted(Report.FileCount, "file") << " analysed, with "
       << counted(Result.Findings.size(), "finding") << ".\n\n";
    const AccessCounts &All = Report.Accesses;
    if (!All.total()) {
      OS << "No module access was found.\n\n";
      return;
    }
    OS << "**" << share(All.Typed + All.Verified, All.total())
       << " of module accesses are typed or verified.**\n\n";
    header({"Access", "Count", "Share"});
    for (auto [Name, Count] : {std::pair("Typed", All.Typed),
                               {"Verified", All.Verified},
                               {"Unverified", All.Unverified},
                               {"Computed", All.Computed}})
      row({Name, utostr(Count), share(Count, All.total())});
    OS << '\n';
    writeGroups("Folder", Report.Folders);
    writeGroups("Class", Report.Classes);
  }

  void write(const Finding &Found) {
    OS << text("**{0}: {1}:** {2} ({3})\n\n", place(Found.Where),
               toString(Found.Level), prose(Found.Message), Found.Check);
    if (const SourceText *Text = Report.Files.find(Found.Where)) {
      Excerpt Line(Found.Where, *Text);
      OS << codeBlock(StringRef(Line.Before).ltrim().str() + Line.Marked +
                      Line.After);
    }
    for (const Note &Next : Found.Notes)
      OS << "- "
         << (Next.Where.isValid() && Next.Where != Found.Where
                 ? place(Next.Where)
                 : "note")
         << ": " << prose(Next.Message) << '\n';
    if (Found.Repair)
      OS << "- " << prose(describe(*Found.Repair)) << '\n';
    if (Found.Repair || !Found.Notes.empty())
      OS << '\n';
  }

  void write(const AccessGroup &Class) {
    SmallVector<std::string> Lines;
    Lines.reserve(Class.Declarations.size());
    for (const auto &Entry : Class.Declarations)
      Lines.push_back(printable(Entry.first));
    OS << "### " << className(Class) << "\n\n" << codeBlock(Lines);
  }

  void write(const InventoryModel &Model) {
    auto Used = make_filter_range(
        Model.Members, [](const ModelMember &M) { return !M.Uses.empty(); });
    OS << "### " << prose(Report.Path(Symbol(Model.File))) << "\n\n"
       << "The code uses " << range_size(Used) << " of "
       << counted(Model.Members.size(), "member") << ".\n\n";
    if (Used.empty())
      return;
    header({"Member", "Declaration", "Uses"});
    for (const ModelMember &Member : Used)
      row({prose(Member.Path), prose(Member.Declaration),
           join(map_range(Member.Uses,
                          [&](const Location &Use) { return place(Use); }),
                ", ")});
    OS << '\n';
  }

  void write(const InventoryGpuPath &Path) {
    OS << "### " << prose(Path.Function.text()) << "\n\n**"
       << verdictOn(Path).Sentence << "**\n\n- " << place(Path.Evidence.Where)
       << ": " << prose(Path.Evidence.Message) << '\n';
    for (const InventoryHook &Hook : Path.Hooks)
      OS << text("- {0}: {1} ({2})\n", place(Hook.Where), prose(Hook.Name),
                 formOf(Hook));
    OS << '\n';
  }

  void write(const InventoryCommHook &Hook) {
    OS << text("**{0}: {1}: {2}.** {3}", place(Hook.Where),
               prose(Hook.Name.text()), toString(Hook.Is),
               prose(Hook.Reason.Message));
    if (Hook.Reason.Where.isValid())
      OS << " (" << place(Hook.Reason.Where) << ')';
    OS << "\n\n";
  }

  void writeGaps() {
    OS << "## Not analysed or not proved\n\n";
    for (const std::string &Gap :
         concat<const std::string>(Result.Problems, Report.Skipped))
      OS << "- " << prose(StringRef(Gap).split('\n').first) << '\n';
    if (Result.Problems.empty() && Report.Skipped.empty())
      OS << "Every file was analysed.\n";
    if (Report.Accesses.Unverified + Report.Accesses.Computed == 0)
      return;
    OS << '\n';
    header({"Access", "Name", "Why it is not proved"});
    for (const InventoryAccess &Access : Result.Seen.Accesses)
      if (std::string Reason = whyUnproved(Access); !Reason.empty())
        row({place(Access.Where), prose(Access.Name),
             prose(Reason) + (Access.LostAt.isValid()
                                  ? " (lost at " + place(Access.LostAt) + ")"
                                  : "")});
  }

  raw_ostream &OS;
  const Audit &Report;
  const Outcome &Result;
};

} // namespace

std::string toMarkdown(const Audit &Report) {
  std::string Text;
  raw_string_ostream OS(Text);
  MarkdownWriter(OS, Report).write();
  return Text;
}

} // namespace torch_tidy
