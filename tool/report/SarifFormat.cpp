#include "checks/Catalogue.h"
#include "lib/support/Text.h"
#include "tool/report/Formats.h"
#include "tool/report/Unverified.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace torch_tidy {

/// In a SARIF message braces are placeholders, and "[text](target)" is a link.
static std::string escape(StringRef Text, bool IsInLink = false) {
  bool GuardsBrackets = IsInLink || Text.contains("](");
  std::string Escaped;
  for (char C : printable(Text)) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (GuardsBrackets && StringRef("[]\\").contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

static Object message(StringRef Text) { return Object{{"text", escape(Text)}}; }

static std::string toUri(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (unsigned char C : Path.bytes())
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += text("%{0:X-2}", unsigned{C});
  return Uri;
}

static Object rule(StringRef Name, StringRef Headline, StringRef Page,
                   Severity Level) {
  return Object{{"id", Name},
                {"shortDescription", Object{{"text", Headline}}},
                {"fullDescription", Object{{"text", Headline}}},
                {"help", Object{{"text", Page}, {"markdown", Page}}},
                {"defaultConfiguration", Object{{"level", toString(Level)}}}};
}

namespace {

class SarifBuilder {
public:
  explicit SarifBuilder(const RunReport &Run)
      : Run(Run), Path(PathStyle::fromRepository(Run.Root)) {}

  Object run() {
    for (const CheckInfo &Check : allChecks())
      addRule(Check.Name, Check.Headline,
              Check.Page.empty() ? Check.Headline : Check.Page, Check.Level);
    Array Results;
    for (const ReportedFinding &Found : Run.Findings)
      Results.push_back(result(Found));
    Object Driver{{"name", "torch-tidy"},
                  {"semanticVersion", TORCH_TIDY_VERSION},
                  {"rules", std::move(Rules)}};
    return Object{{"tool", Object{{"driver", std::move(Driver)}}},
                  {"invocations", Array{invocation()}},
                  {"columnKind", "utf16CodeUnits"},
                  {"results", std::move(Results)}};
  }

private:
  size_t addRule(StringRef Name, StringRef Headline, StringRef Page,
                 Severity Level) {
    auto [Entry, IsNew] = RuleIndices.try_emplace(Name, Rules.size());
    if (IsNew)
      Rules.push_back(rule(Name, Headline, Page, Level));
    return Entry->second;
  }

  Object invocation() const {
    Array Notifications;
    for (StringRef Problem : Run.Problems)
      Notifications.push_back(
          Object{{"level", "error"}, {"message", message(Problem)}});
    return Object{{"executionSuccessful", Run.Problems.empty()},
                  {"toolExecutionNotifications", std::move(Notifications)}};
  }

  Object artifact(Symbol File) const {
    return Object{{"uri", toUri(Path(File))}};
  }

  Object region(const Location &Where) const {
    Region At = regionOf(Where, Run.Files);
    return Object{{"startLine", At.Line},
                  {"startColumn", At.Column},
                  {"endLine", At.EndLine},
                  {"endColumn", At.EndColumn}};
  }

  Object location(const Location &Where, StringRef Message = "") const {
    Object Result;
    if (Where.isValid())
      Result["physicalLocation"] =
          Object{{"artifactLocation", artifact(Where.File)},
                 {"region", region(Where)}};
    if (!Message.empty())
      Result["message"] = message(Message);
    return Result;
  }

  Object fix(const Fix &Repair) const {
    std::map<Symbol, Array> Replacements;
    for (const Edit &E : Repair.Edits)
      Replacements[E.Range.File].push_back(Object{
          {"deletedRegion", Run.Files.find(E.Range)
                                ? region(E.Range)
                                : Object{{"byteOffset", E.Range.Offset},
                                         {"byteLength", E.Range.Length}}},
          {"insertedContent", Object{{"text", utf8(E.Text)}}}});
    Array Changes;
    for (auto &[File, InFile] : Replacements)
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(InFile)}});
    return Object{{"description", message(describe(Repair))},
                  {"artifactChanges", std::move(Changes)},
                  {"properties", Object{{"safe", Repair.IsSafe}}}};
  }

  /// Adds the message too: GitHub shows only the notes that it links to.
  void addNotes(Object &Result, const Finding &Found) const {
    std::string Text = escape(Found.Message);
    Array Related, Steps;
    for (const Note &Next : Found.Notes) {
      Location Where = Next.Where.isValid() ? Next.Where : Found.Where;
      Object Place = location(Where, Next.Message);
      if (Next.IsStep)
        Steps.push_back(Object{{"location", Object(Place)}});
      Place["id"] = Related.size() + 1;
      Related.push_back(std::move(Place));
      if (Where == Found.Where)
        Text += "\n" + escape(Next.Message);
      else if (!Next.IsStep)
        Text += text("\n[{0}]({1})", escape(Next.Message, /*IsInLink=*/true),
                     Related.size());
    }
    Result["message"] = Object{{"text", std::move(Text)}};
    if (!Related.empty())
      Result["relatedLocations"] = std::move(Related);
    if (Steps.empty())
      return;
    Steps.push_back(Object{{"location", location(Found.Where, Found.Message)}});
    Result["codeFlows"] = Array{Object{
        {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}}};
  }

  Object result(const ReportedFinding &Found) {
    // These two are reported under names that are no check's.
    StringRef Unlisted =
        Found.Check.text() == UnverifiedCheck
            ? "An access to a bound model that is not proved right"
            : "A NOLINT comment that suppresses nothing";
    Object Result{
        {"ruleId", Found.Check.text()},
        {"ruleIndex",
         addRule(Found.Check.text(), Unlisted, Unlisted, Severity::Warning)},
        {"level", toString(Found.Level)},
        {"locations", Array{location(Found.Where)}},
        {"partialFingerprints", Object{{"torchTidy/v1", Found.Fingerprint}}}};
    addNotes(Result, Found);
    if (Found.Repair && !Found.Repair->Edits.empty())
      Result["fixes"] = Array{fix(*Found.Repair)};
    return Result;
  }

  const RunReport &Run;
  PathStyle Path;
  Array Rules;
  StringMap<size_t> RuleIndices;
};

} // namespace

void printSarif(raw_ostream &OS, const RunReport &Run) {
  json::OStream(OS, 2).value(
      Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{SarifBuilder(Run).run()}}});
  OS << '\n';
}

} // namespace torch_tidy
