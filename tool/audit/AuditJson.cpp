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
    JSON.attribute("project", utf8(Report.Project));
    JSON.attribute("files", Report.FileCount);
    write("accesses", Report.Accesses);
    write("folders", Report.Folders);
    write("classes", Report.Classes);
    write("findings", Result.Findings);
    write("models", Result.Seen.Models);
    write("gpuPaths", Result.Seen.GpuPaths);
    write("commHooks", Result.Seen.CommHooks);
    write("inventory", Result.Seen.Accesses);
    JSON.attribute("problems", json::Array(map_range(Result.Problems, utf8)));
    JSON.attribute("skipped", json::Array(map_range(Report.Skipped, utf8)));
    JSON.objectEnd();
  }

private:
  template <typename T> void write(StringRef Key, const std::vector<T> &Items) {
    writeObjects(JSON, Key, Items, [&](const T &Item) { write(Item); });
  }

  void write(StringRef Key, const AccessCounts &Counts) {
    JSON.attributeObject(Key, [&] { writeAttributes(JSON, Counts); });
  }

  void write(const Location &Where) {
    writeAttributes(JSON, Where, Report.Path);
  }

  void write(const AccessGroup &Group) {
    JSON.attribute("name", utf8(Group.Name));
    write("accesses", Group.Accesses);
    if (!Group.Declarations.empty())
      writeObjects(JSON, "declarations", Group.Declarations,
                   [&](const auto &Entry) {
                     JSON.attribute("text", utf8(Entry.first));
                     JSON.attribute("uses", Entry.second);
                   });
  }

  void write(const Finding &Found) {
    writeAttributes(JSON, Found, Report.Path);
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
    JSON.attribute("file", utf8(Report.Path(Symbol(Model.File))));
    write("members", Model.Members);
  }

  void write(const ModelMember &Member) {
    JSON.attribute("path", utf8(Member.Path));
    JSON.attribute("declaration", utf8(Member.Declaration));
    write("uses", Member.Uses);
  }

  void write(const InventoryGpuPath &Path) {
    JSON.attribute("function", utf8(Path.Function.text()));
    write(Path.Evidence.Where);
    JSON.attribute("evidence", utf8(Path.Evidence.Message));
    JSON.attribute("verdict", verdictOn(Path).Name);
    JSON.attribute("explanation", verdictOn(Path).Sentence);
    write("hooks", Path.Hooks);
  }

  void write(const InventoryHook &Hook) {
    JSON.attribute("name", utf8(Hook.Name));
    write(Hook.Where);
    JSON.attribute("form", formOf(Hook));
  }

  void write(const InventoryCommHook &Hook) {
    JSON.attribute("name", utf8(Hook.Name.text()));
    write(Hook.Where);
    JSON.attribute("contract", toString(Hook.Is));
    JSON.attribute("explanation", utf8(Hook.Reason.Message));
    if (Hook.Reason.Where.isValid())
      JSON.attributeObject("at", [&] { write(Hook.Reason.Where); });
  }

  void write(const InventoryAccess &Access) {
    write(Access.Where);
    JSON.attribute("status", toString(Access.Status));
    JSON.attribute("class", utf8(Access.Class.text()));
    JSON.attribute("name", utf8(Access.Name));
    if (std::string Reason = whyUnproved(Access); !Reason.empty())
      JSON.attribute("reason", utf8(Reason));
    JSON.attribute("bound", Access.IsBound);
    if (Access.LostAt.isValid())
      JSON.attributeObject("lostAt", [&] { write(Access.LostAt); });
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
