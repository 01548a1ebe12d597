/// \file
/// The audit as JSON, and the page that carries that JSON and draws it.

#include "tool/audit/Audit.h"

using namespace llvm;

namespace torch_tidy {

constexpr StringLiteral Page =
#include "Page.inc"
    ;

namespace {

class JsonWriter {
public:
  JsonWriter(raw_ostream &OS, unsigned Indent, const Audit &Report)
      : JSON(OS, Indent), Report(Report) {}

  void write() {
    const Outcome &Result = Report.Result;
    JSON.objectBegin();
    JSON.attribute("version", 1);
    say("project", Report.Project);
    JSON.attribute("files", Report.Covered.Analysed);
    say("headline", Report.headline());
    writeOne("provenance", Report.Origin);
    if (!Report.Link.pattern().empty())
      say("sourceUrl", Report.Link.pattern());
    writeOne("coverage", Report.Covered);
    write("failures", Result.Seen.Failures);
    write("actions", Report.Actions);
    writeOne("accesses", Report.Accesses);
    if (Report.Compared)
      writeOne("comparison", *Report.Compared);
    write("folders", Report.Folders);
    write("classes", Report.Classes);
    write("findings", Result.Findings);
    write("models", Report.Models);
    write("unreadModels", Report.Unread);
    sayEach("checkpoints", Result.Seen.Checkpoints);
    write("gpuPaths", Result.Seen.GpuPaths);
    write("commHooks", Result.Seen.CommHooks);
    write("inventory", Report.Counted);
    writeObjects(
        JSON, "uncountedDoubts",
        make_filter_range(Result.Seen.Accesses, isUncountedDoubt),
        [&](const InventoryAccess &Access) { writeAccess(Access, true); });
    sayEach("problems", Result.Problems);
    sayEach("skipped", Report.Skipped);
    JSON.attributeObject("none", [&] {
      say("findings", Report.none("finding"));
      say("classes", Report.none("module class"));
      say("models", Report.noModel());
      say("gpuPaths", Report.none("GPU path"));
      say("commHooks", Report.none("comm hook"));
    });
    JSON.objectEnd();
  }

private:
  void say(StringRef Key, StringRef Text) { JSON.attribute(Key, utf8(Text)); }

  template <typename Range> void sayEach(StringRef Key, const Range &Texts) {
    JSON.attribute(Key, json::Array(map_range(Texts, utf8)));
  }

  template <typename T> void writeOne(StringRef Key, const T &Item) {
    JSON.attributeObject(Key, [&] { write(Item); });
  }

  template <typename T> void write(StringRef Key, const std::vector<T> &Items) {
    writeObjects(JSON, Key, Items, [&](const T &Item) { write(Item); });
  }

  void write(const Tally &Counts) {
    writeAttributes(JSON, Counts.Others);
    JSON.attribute("failed", Counts.Failed);
  }

  void write(const Location &Where) {
    writeAttributes(JSON, Where, Report.Path);
  }

  void write(const Provenance &Origin) {
    say("version", Origin.Version);
    say("date", Origin.Date);
    say("commit", Origin.Commit);
    JSON.attribute("modified", Origin.IsModified);
    sayEach("options", Origin.Options);
    sayEach("configurations", Origin.Configurations);
    sayEach("models", Origin.Models);
  }

  void write(const Completeness &Covered) {
    say("summary", Covered.summary());
    JSON.attribute("total", Covered.Total);
    write("sources", Covered.OfSources);
    write("others", Covered.Others);
  }

  void write(const Gap &Own) {
    say("kind", Own.Kind);
    JSON.attribute("count", Own.Count);
    say("text", Own.Text);
    sayEach("items", Own.Items);
  }

  void write(const ProvedFailure &Failure) {
    write(Failure.Where);
    say("class", Failure.Class.text());
    say("message", Failure.Message);
  }

  void write(const Action &Next) {
    say("kind", Next.Kind);
    say("title", Next.Title);
    say("gain", Next.Gain);
    if (!Next.Code.empty())
      say("code", Next.Code);
  }

  void write(const Comparison &Change) {
    say("summary", Change.Summary);
    writeOne("before", Change.Before);
    JSON.attribute("new", count(Change.IsNew, true));
    write("fixed", Change.Fixed);
    write("unchecked", Change.Unchecked);
    write("moves", Change.Moves);
  }

  void write(const OldFinding &Found) {
    say("check", Found.Id.Check);
    say("severity", Found.Severity);
    say("file", Found.Id.File);
    JSON.attribute("line", Found.Line);
    say("message", Found.Id.Message);
    if (!Found.WhyUnchecked.empty())
      say("reason", Found.WhyUnchecked);
  }

  void write(const ShareMove &Move) {
    say("kind", Move.Kind);
    say("name", Move.Name);
    writeOne("before", Move.Before);
    writeOne("after", Move.After);
  }

  void write(const AccessGroup &Group) {
    say("name", Group.Name);
    writeOne("accesses", Group.Accesses);
    if (Group.Findings)
      JSON.attribute("findings", Group.Findings);
    if (!Group.Declarations.empty())
      writeObjects(JSON, "declarations", Group.Declarations,
                   [&](const auto &Entry) {
                     say("text", Entry.first);
                     JSON.attribute("uses", Entry.second);
                   });
    if (!Group.Omissions.empty())
      sayEach("omitted", Group.Omissions);
    if (!Group.Commands.empty())
      sayEach("commands", Group.Commands);
  }

  void write(const Finding &Found) {
    writeAttributes(JSON, Found, Report.Path);
    if (Report.Compared)
      JSON.attribute("new", Report.isNew(Found));
    const SourceText *Text = Report.Files.find(Found.Where);
    if (!Text)
      return;
    Excerpt Line(Found.Where, *Text);
    JSON.attributeObject("source", [&] {
      JSON.attribute("before", Line.Before);
      JSON.attribute("marked", Line.Marked);
      JSON.attribute("after", Line.After);
    });
  }

  void write(const InventoryModel &Model) {
    say("file", Report.Path(Symbol(Model.File)));
    say("summary", describeUse(Model));
    write("members", Model.Members);
  }

  void write(const UnreadModel &Model) {
    say("file", Model.File);
    say("cause", Model.Cause);
  }

  void write(const ModelMember &Member) {
    say("path", Member.Path);
    say("declaration", Member.Declaration);
    write("uses", Member.Uses);
    say("state", stateOf(Member));
    if (stateOf(Member) != "unknown")
      return;
    say("reason", Member.Doubt.Message);
    if (Member.Doubt.Where.isValid())
      writeOne("at", Member.Doubt.Where);
  }

  void write(const InventoryGpuPath &Path) {
    say("function", Path.Function.text());
    write(Path.Evidence.Where);
    say("evidence", Path.Evidence.Message);
    JSON.attribute("verdict", Report.verdictOn(Path).Name);
    JSON.attribute("explanation", Report.verdictOn(Path).Sentence);
    write("hooks", Path.Hooks);
  }

  void write(const InventoryHook &Hook) {
    say("name", Hook.Name);
    write(Hook.Where);
    JSON.attribute("form", formOf(Hook));
  }

  void write(const InventoryCommHook &Hook) {
    say("name", Hook.Name.text());
    write(Hook.Where);
    JSON.attribute("contract", toString(Hook.Is));
    say("explanation", Hook.Reason.Message);
    if (Hook.Reason.Where.isValid())
      writeOne("at", Hook.Reason.Where);
  }

  void write(const InventoryAccess &Access) {
    JSON.attribute("status", statusOf(Access));
    writeAccess(Access, !isUncountedDoubt(Access));
  }

  void writeAccess(const InventoryAccess &Access, bool Explains) {
    write(Access.Where);
    say("class", Access.Class.text());
    say("name", Access.Name);
    if (std::string Reason = whyUnproved(Access); Explains && !Reason.empty())
      say("reason", Reason);
    JSON.attribute("bound", Access.IsBound);
    if (Explains && Access.LostAt.isValid())
      writeOne("lostAt", Access.LostAt);
  }

  json::OStream JSON;
  const Audit &Report;
};

} // namespace

static std::string serialise(const Audit &Report, unsigned Indent) {
  std::string Text;
  raw_string_ostream OS(Text);
  JsonWriter(OS, Indent, Report).write();
  return Text;
}

std::string toJson(const Audit &Report) { return serialise(Report, 2) + '\n'; }

std::string toHtml(const Audit &Report) {
  auto [Head, Tail] = Page.split("{{audit}}");
  std::string Html = Head.str();
  // With no '<' in the data, nothing in it can end its script element.
  for (char C : serialise(Report, 0))
    if (C == '<')
      Html += "\\u003c";
    else
      Html += C;
  return Html += Tail;
}

} // namespace torch_tidy
