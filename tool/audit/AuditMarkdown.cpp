#include "lib/support/Text.h"
#include "tool/audit/Audit.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// A block of code, in a fence that its text cannot close.
template <typename Range>
static std::string codeBlock(const Range &Lines, StringRef Language) {
  std::string Code;
  for (StringRef Line : Lines)
    Code += printable(Line) + '\n';
  std::string Fence = "```";
  while (StringRef(Code).contains(Fence))
    Fence += '`';
  return text("{0}{1}\n{2}{0}\n\n", Fence, Language, Code);
}

static std::string capitalised(StringRef Word) {
  return Word.take_front().upper() + Word.drop_front().str();
}

static std::string groupName(StringRef Name) {
  return Name.empty() ? "(no class)" : prose(Name);
}

namespace {

class MarkdownWriter {
public:
  MarkdownWriter(raw_ostream &OS, const Audit &Report)
      : OS(OS), Report(Report), Result(Report.Result) {}

  void write() {
    OS << "# Type-safety audit of " << prose(Report.Project) << "\n\n";
    writeCoverage();
    OS << "**" << Report.headline() << ".**\n\n";
    writeFailures();
    writeActions();
    writeShares();
    if (Report.Compared)
      writeComparison(*Report.Compared);
    writeFindings();
    section("Declarations to add",
            make_filter_range(Report.Classes,
                              [](const AccessGroup &Class) {
                                return Class.Declarations.size() +
                                           Class.Omissions.size() +
                                           Class.Commands.size() >
                                       0;
                              }),
            "None is suggested.");
    writeModels();
    section("GPU paths", Result.Seen.GpuPaths, Report.none("GPU path"));
    section("Comm hooks", Result.Seen.CommHooks, Report.none("comm hook"));
    writeGaps();
    writeProvenance(Report.Origin);
  }

private:
  std::string place(const Location &Where) const {
    std::string Label =
        text("{0}:{1}", prose(Report.Path(Where.File)), Where.Line);
    std::string Url = Report.Link(Where);
    return Url.empty() ? Label : text("[{0}](<{1}>)", Label, Url);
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

  void writeCoverage() {
    OS << "**" << prose(Report.Covered.summary()) << ".**\n\n";
    for (const Gap &Own : Report.Covered.Others)
      OS << "- " << prose(Own.Text) << ".\n";
    if (!Report.Covered.Others.empty())
      OS << '\n';
    if (!Result.Problems.empty())
      OS << "**This audit is incomplete:** see \"Not analysed or not "
            "proved\".\n\n";
  }

  void writeFailures() {
    if (Result.Seen.Failures.empty())
      return;
    OS << "## Proved failures\n\n";
    for (const ProvedFailure &Failure : Result.Seen.Failures)
      OS << "- " << place(Failure.Where) << ": " << prose(Failure.Message)
         << '\n';
    OS << '\n';
  }

  void writeActions() {
    if (!Report.Actions.empty())
      OS << "## What to do first\n\n";
    for (auto [Index, Next] : enumerate(Report.Actions)) {
      OS << text("**{0}. {1}.** {2}\n\n", Index + 1, prose(Next.Title),
                 prose(Next.Gain));
      if (!Next.Code.empty())
        OS << codeBlock(split(Next.Code, '\n'),
                        Next.Kind == "bind" ? "yaml" : "sh");
    }
  }

  void writeGroups(StringRef Title, ArrayRef<AccessGroup> Groups,
                   bool HasFindings) {
    if (Groups.empty())
      return;
    std::vector<std::string> Cells{Title.str(), "Typed or verified"};
    for (auto [Status, Count] : Tally().byStatus())
      Cells.push_back(capitalised(Status));
    if (HasFindings)
      Cells.emplace_back("Findings");
    header(Cells);
    for (const AccessGroup &Group : Groups) {
      Cells = {groupName(Group.Name), Group.Accesses.safeShare()};
      for (auto [Status, Count] : Group.Accesses.byStatus())
        Cells.push_back(utostr(Count));
      if (HasFindings)
        Cells.push_back(utostr(Group.Findings));
      row(Cells);
    }
    OS << '\n';
  }

  void writeShares() {
    if (!Report.Folders.empty())
      OS << "## Overview\n\n";
    if (const Tally &All = Report.Accesses; All.total()) {
      header({"Access", "Count", "Share"});
      for (auto [Status, Count] : All.byStatus())
        row({capitalised(Status), utostr(Count), All.shareOf(Count)});
      OS << '\n';
    }
    writeGroups("Folder", Report.Folders, /*HasFindings=*/true);
    writeGroups("Class", Report.Classes, /*HasFindings=*/false);
  }

  void writeComparison(const Comparison &Change) {
    OS << "## Changes\n\n" << prose(Change.Summary) << "\n\n";
    header({"Access", "Before", "Now"});
    for (auto [Before, Now] :
         zip_equal(Change.Before.byStatus(), Report.Accesses.byStatus()))
      row({capitalised(Now.first), utostr(Before.second), utostr(Now.second)});
    if (!Change.Moves.empty()) {
      OS << '\n';
      header({"Typed or verified in", "Before", "Now"});
    }
    for (const ShareMove &Move : Change.Moves)
      row({text("{0} {1}", Move.Kind, groupName(Move.Name)),
           Move.Before.safeShare(), Move.After.safeShare()});
    OS << '\n';
    for (const Finding &Found : Result.Findings)
      if (Report.isNew(Found))
        OS << "- **New:** " << place(Found.Where) << ": "
           << prose(Found.Message) << '\n';
    for (const OldFinding &Found :
         concat<const OldFinding>(Change.Fixed, Change.Unchecked))
      OS << text("- **{0}:** {1}:{2}: {3}\n",
                 Found.WhyUnchecked.empty()
                     ? "Fixed"
                     : "No longer checked, as " + prose(Found.WhyUnchecked),
                 prose(Found.Id.File), Found.Line, prose(Found.Id.Message));
    OS << '\n';
  }

  void writeFindings() {
    OS << "## Findings\n\n"
       << (Result.Findings.empty()
               ? Report.none("finding")
               : counted(Result.Findings.size(), "finding") + '.')
       << "\n\n";
    for (Severity Level : {Severity::Error, Severity::Warning})
      for (const Finding &Found : Result.Findings)
        if (Found.Level == Level)
          write(Found);
  }

  void write(const Finding &Found) {
    OS << text("**{0}: {1}:** {2} ({3})\n\n", place(Found.Where),
               toString(Found.Level), prose(Found.Message), Found.Check);
    if (const SourceText *Text = Report.Files.find(Found.Where)) {
      Excerpt Line(Found.Where, *Text);
      OS << codeBlock(std::array{StringRef(Line.Before).ltrim().str() +
                                 Line.Marked + Line.After},
                      "cpp");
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
    OS << "### " << groupName(Class.Name) << "\n\n";
    if (!Class.Commands.empty())
      OS << codeBlock(Class.Commands, "sh");
    if (!Class.Declarations.empty())
      OS << codeBlock(make_first_range(Class.Declarations), "cpp");
    for (const std::string &Why : Class.Omissions)
      OS << "- No declaration for " << prose(Why) << ".\n";
    if (!Class.Omissions.empty())
      OS << '\n';
  }

  void writeModels() {
    OS << "## Models\n\n";
    for (const UnreadModel &Model : Report.Unread)
      OS << "### " << prose(Model.File) << "\n\n**It could not be used:** "
         << prose(Model.Cause) << "\n\n";
    for (const InventoryModel &Model : Report.Models)
      write(Model);
    for (const std::string &File : Result.Seen.Checkpoints)
      OS << "### " << prose(File) << "\n\nA checkpoint.\n\n";
    if (Report.Unread.empty() && Report.Models.empty() &&
        Result.Seen.Checkpoints.empty())
      OS << Report.noModel() << "\n\n";
  }

  void write(const InventoryModel &Model) {
    OS << "### " << prose(Report.Path(Symbol(Model.File))) << "\n\n"
       << describeUse(Model) << "\n\n";
    std::map<std::string, std::vector<std::string>> Others;
    bool HasTable = false;
    for (const ModelMember &Member : Model.Members) {
      const Note &Doubt = Member.Doubt;
      if (Member.Uses.empty()) {
        Others[Doubt.Message.empty()
                   ? "Unused"
                   : text("May be reached through {0}{1}", prose(Doubt.Message),
                          Doubt.Where.isValid()
                              ? " (" + place(Doubt.Where) + ")"
                              : "")]
            .push_back(prose(Member.Path));
        continue;
      }
      if (!std::exchange(HasTable, true))
        header({"Member", "Declaration", "Uses"});
      row({prose(Member.Path), prose(Member.Declaration),
           join(map_range(Member.Uses,
                          [&](const Location &Use) { return place(Use); }),
                ", ")});
    }
    if (HasTable)
      OS << '\n';
    for (const auto &[State, Paths] : Others)
      OS << State << ": " << join(Paths, ", ") << ".\n\n";
  }

  void write(const InventoryGpuPath &Path) {
    OS << "### " << prose(Path.Function.text()) << "\n\n**"
       << Report.verdictOn(Path).Sentence << "**\n\n- "
       << place(Path.Evidence.Where) << ": " << prose(Path.Evidence.Message)
       << '\n';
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
    const Completeness &Covered = Report.Covered;
    for (const std::string &Line :
         concat<const std::string>(Result.Problems, Report.Skipped))
      OS << "- " << prose(StringRef(Line).split('\n').first) << '\n';
    for (const Gap &Own :
         concat<const Gap>(Covered.OfSources, Covered.Others)) {
      OS << "- " << prose(Own.Text) << '\n';
      for (const std::string &Item : Own.Items)
        OS << "  - " << prose(Item) << '\n';
    }
    if (Covered.OfSources.empty() && Covered.Others.empty())
      OS << "Every file was analysed.\n";
    bool HasTable = false;
    for (const InventoryAccess &Access : Result.Seen.Accesses)
      if (std::string Reason = whyUnproved(Access);
          !Reason.empty() && !Access.FailsAt.isValid()) {
        if (!std::exchange(HasTable, true)) {
          OS << '\n';
          header({"Access", "Name", "Why it is not proved"});
        }
        row({place(Access.Where), prose(Access.Name),
             prose(Reason) + (Access.LostAt.isValid()
                                  ? " (lost at " + place(Access.LostAt) + ")"
                                  : "")});
      }
  }

  void writeProvenance(const Provenance &Origin) {
    auto Item = [&](StringRef Name, StringRef Value) {
      OS << "- " << Name << ": " << (Value.empty() ? "none" : prose(Value))
         << '\n';
    };
    OS << "\n## Made from\n\n";
    Item("Commit", Origin.Commit +
                       (Origin.IsModified ? ", with uncommitted changes" : ""));
    Item("Date", Origin.Date);
    Item("Version", "torch-tidy " + Origin.Version);
    Item("Options", join(Origin.Options, " "));
    Item("Configuration", join(Origin.Configurations, ", "));
    Item("Models", join(Origin.Models, ", "));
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
