#include "tool/report/Formats.h"

using namespace llvm;

namespace torch_tidy {

void writeAttributes(json::OStream &JSON, const Location &Where,
                     const PathStyle &Path) {
  JSON.attribute("file", Where.isValid() ? utf8(Path(Where.File)) : "");
  JSON.attribute("line", Where.Line);
  JSON.attribute("column", Where.Column);
}

static void writeFix(json::OStream &JSON, const Fix &Repair,
                     const PathStyle &Path) {
  JSON.attribute("description", utf8(Repair.Description));
  JSON.attribute("safe", Repair.IsSafe);
  writeObjects(JSON, "edits", Repair.Edits, [&](const Edit &E) {
    writeAttributes(JSON, E.Range, Path);
    JSON.attribute("offset", E.Range.Offset);
    JSON.attribute("length", E.Range.Length);
    JSON.attribute("text", utf8(E.Text));
  });
}

void writeAttributes(json::OStream &JSON, const Finding &Found,
                     const PathStyle &Path) {
  JSON.attribute("check", Found.Check.text());
  JSON.attribute("severity", toString(Found.Level));
  writeAttributes(JSON, Found.Where, Path);
  JSON.attribute("message", utf8(Found.Message));
  JSON.attribute("scope", utf8(Found.Scope.text()));
  if (Found.Blamed)
    JSON.attributeObject("caller", [&] {
      JSON.attribute("function", utf8(Found.Blamed->Function.text()));
      writeAttributes(JSON, Found.Blamed->Where, Path);
    });
  writeObjects(JSON, "notes", Found.Notes, [&](const Note &Next) {
    writeAttributes(JSON, Next.Where.isValid() ? Next.Where : Found.Where,
                    Path);
    JSON.attribute("message", utf8(Next.Message));
    JSON.attribute("step", Next.IsStep);
  });
  if (Found.Repair)
    JSON.attributeObject("fix", [&] { writeFix(JSON, *Found.Repair, Path); });
}

void writeAttributes(json::OStream &JSON, const AccessCounts &Counts) {
  JSON.attribute("typed", Counts.Typed);
  JSON.attribute("verified", Counts.Verified);
  JSON.attribute("unverified", Counts.Unverified);
  JSON.attribute("computed", Counts.Computed);
}

static void writeBaseline(json::OStream &JSON, const RunReport &Run,
                          const PathStyle &Path) {
  JSON.attribute("known", Run.KnownFindings);
  writeObjects(JSON, "fixed", Run.NoLongerFound, [&](const auto &Entry) {
    JSON.attribute("check", Entry.first.Check);
    JSON.attribute("file", utf8(Path(Symbol(Entry.first.File))));
    JSON.attribute("scope", Entry.first.Scope);
    JSON.attribute("message", Entry.first.Message);
    if (Entry.first.blamesCaller())
      JSON.attribute("caller", Entry.first.Caller);
    JSON.attribute("count", Entry.second);
  });
}

void printJson(raw_ostream &OS, const RunReport &Run) {
  PathStyle Path = PathStyle::fromWorkingDirectory(Run.Root);
  json::OStream JSON(OS, 2);
  JSON.object([&] {
    JSON.attribute("version", 1);
    writeObjects(JSON, "findings", Run.Findings,
                 [&](const ReportedFinding &Found) {
                   writeAttributes(JSON, Found, Path);
                   JSON.attribute("fingerprint", Found.Fingerprint);
                   JSON.attribute("fixed", Found.State == FixState::Applied);
                 });
    JSON.attribute("problems", json::Array(map_range(Run.Problems, utf8)));
    JSON.attribute("boundByPath", json::Array(map_range(Run.FoundFiles, utf8)));
    JSON.attribute("warnings", json::Array(map_range(Run.Warnings, utf8)));
    JSON.attribute("files", Run.MainFiles.size());
    JSON.attributeObject("accesses",
                         [&] { writeAttributes(JSON, Run.Accesses); });
    if (Run.HasBaseline)
      JSON.attributeObject("baseline", [&] { writeBaseline(JSON, Run, Path); });
  });
  OS << '\n';
}

} // namespace torch_tidy
