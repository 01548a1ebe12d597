#include "tool/audit/Completeness.h"
#include "checks/Catalogue.h"
#include "lib/domains/model/Holders.h"
#include "lib/support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace torch_tidy {

/// "A, B and 3 others".
static std::string firstFew(std::vector<std::string> Names) {
  constexpr size_t Most = 4;
  if (size_t Count = Names.size(); Count > Most) {
    Names.resize(Most - 1);
    Names.push_back(text("{0} others", Count - Names.size()));
  }
  return listInProse(Names);
}

static std::vector<HiddenLine> hiddenEverywhere(const Analysis &Run) {
  DenseMap<Symbol, unsigned> Readers;
  std::map<Location, std::pair<const HiddenLine *, unsigned>> Skips;
  for (const Unit &Parsed : Run.Units) {
    for (const FileVersion &File : Parsed.Files)
      ++Readers[File.Path];
    for (const HiddenLine &Line : Parsed.Hidden)
      ++Skips.try_emplace(Line.Where, &Line, 0).first->second.second;
  }
  std::vector<HiddenLine> All;
  for (auto [Line, Count] : make_second_range(Skips))
    if (Count == Readers[Line->Where.File])
      All.push_back(*Line);
  return All;
}

namespace {

class Surveyor {
public:
  explicit Surveyor(Project &Code) : Code(Code), Run(Code.Run) {}

  Completeness survey() {
    Result.IsLinked = Run.IsLinked;
    Result.Hidden = hiddenEverywhere(Run);
    if (!Result.Hidden.empty() && !Run.Result.Seen.Models.empty())
      for (const Summary *Unit : Run.summaries())
        for (const BindablePlace &Place : bindablePlaces(*Unit))
          Result.Holders.insert(unqualified(Place.Name.text()));
    findFiles();
    sortFiles();
    addHiddenLines();
    addChecks();
    addProblems();
    return std::move(Result);
  }

private:
  bool isExcluded(Symbol File) {
    // A folder that is not in the run may have any configuration.
    return !errorToBool(Code.Configs.load(File.text())) &&
           Code.Configs.excludes(File.text());
  }

  bool isGenerated(Symbol File) const {
    auto Text = MemoryBuffer::getFile(Run.Root.absolute(File.text()));
    return Text && isGeneratedHeader((*Text)->getBuffer());
  }

  void add(StringRef Kind, std::string Text, std::vector<std::string> Items) {
    if (!Items.empty())
      Result.Others.push_back(
          {Kind, Items.size(), std::move(Text), std::move(Items)});
  }

  void findFiles();
  void sortFiles();
  void addHiddenLines();
  void addChecks();
  void addProblems();

  Project &Code;
  const Analysis &Run;
  Completeness Result;
  std::set<Symbol> All, InBuild, Compiled, Failed;
  std::map<Symbol, std::string> Empty; ///< With what hides all of its code.
};

} // namespace

void Surveyor::findFiles() {
  auto Named = [&](StringRef Path) { return Symbol(Run.Root.relative(Path)); };
  std::vector<std::string> OnDisk;
  listFiles(Run.Root.directory(), OnDisk);
  for (const std::string &Path : OnDisk)
    if (languageOf(Path) != Language::Other)
      All.insert(Named(Path));
  for (const std::string &Path : Code.Listed)
    InBuild.insert(Named(Path));
  for (const CompileJob &Job : Code.Jobs)
    InBuild.insert(Named(Job.File));
  All.insert(InBuild.begin(), InBuild.end());
  for (const UnanalysedFile &File : Run.Unanalysed)
    if (File.FailsRun)
      Failed.insert(File.File);
  for (const Unit &Parsed : Run.Units) {
    Symbol Main = Parsed.Contents.MainFile;
    for (const FileVersion &File : Parsed.Files)
      Result.Read.insert(File.Path);
    if (Parsed.HiddenBy.empty()) {
      Compiled.insert(Main);
      continue;
    }
    Empty[Main] = Parsed.HiddenBy;
    // The last, as any #includes before the code may have their own.
    for (const HiddenLine &Line : Parsed.Hidden)
      if (Line.Where.File == Main)
        Empty[Main] = Line.Macro.str();
  }
}

void Surveyor::sortFiles() {
  MapVector<std::pair<StringRef, Symbol>, std::vector<std::string>> Sources;
  std::vector<std::string> UnreadHeaders, ExcludedHeaders, UnaffectedHeaders;
  for (Symbol File : All) {
    bool IsSource = InBuild.count(File) || !isHeader(File.text());
    auto Leave = [&](StringRef Kind, StringRef Words) {
      Sources[{Kind, Symbol(Words)}].push_back(File.str());
    };
    Result.Total += IsSource;
    bool IsExcluded = isExcluded(File);
    if (!IsExcluded && (Compiled.count(File) ||
                        (Result.Read.count(File) && !InBuild.count(File)))) {
      Result.Analysed += IsSource;
      continue;
    }
    if (!IsSource && isGenerated(File))
      continue;
    Result.Unchecked.insert(File);
    bool IsUnaffected = !IsExcluded && Run.Unaffected.contains(File);
    if (IsUnaffected && IsSource)
      Leave("left-out", "left out, as unaffected by the changes");
    else if (IsUnaffected)
      UnaffectedHeaders.push_back(File.str());
    else if (!IsSource)
      (IsExcluded ? ExcludedHeaders : UnreadHeaders).push_back(File.str());
    else if (IsExcluded)
      Leave("excluded", "excluded");
    else if (Empty.count(File))
      Leave("hidden", "hidden by " + Empty[File]);
    else if (Failed.count(File))
      Leave("failed", "could not be parsed");
    else if (!sys::fs::exists(Run.Root.absolute(File.text())))
      Leave("missing", "missing");
    else if (InBuild.count(File) || Code.Listed.empty())
      Leave("left-out", "left out of this run");
    else
      Leave("not-in-database", "not in the compile database");
    if (!IsExcluded && !Empty.count(File))
      Result.Unparsed.push_back(File);
  }
  for (auto &[Why, Files] : Sources)
    Result.OfSources.push_back({Why.first, Files.size(),
                                text("{0} {1}", Files.size(), Why.second),
                                Files});
  add("unread-headers",
      counted(UnreadHeaders.size(), "header") +
          " not analysed: included by no analysed source, or only as a "
          "library's",
      UnreadHeaders);
  add("left-out-headers",
      counted(UnaffectedHeaders.size(), "header") +
          " left out, as unaffected by the changes",
      UnaffectedHeaders);
  add("excluded-headers",
      counted(ExcludedHeaders.size(), "header") + " excluded", ExcludedHeaders);
}

void Surveyor::addHiddenLines() {
  std::set<Symbol> Files;
  SetVector<Symbol> Macros;
  size_t Lines = 0, Accesses = 0;
  // For each file and macro: its first line, and its accesses.
  MapVector<std::pair<Symbol, Symbol>, std::pair<unsigned, unsigned>> Stretches;
  for (const HiddenLine &Line : Result.Hidden)
    if (!Result.Unchecked.count(Line.Where.File)) {
      ++Lines;
      Accesses += Line.Accesses;
      Files.insert(Line.Where.File);
      Macros.insert(Line.Macro);
      Stretches.insert({{Line.Where.File, Line.Macro}, {Line.Where.Line, 0}})
          .first->second.second += Line.Accesses;
    }
  if (!Lines)
    return;
  std::vector<std::string> Items, Names;
  for (const auto &[Where, Own] : Stretches)
    Items.push_back(
        text("{0}:{1}: {2}{3}", Where.first, Own.first, Where.second,
             Own.second ? ", with " + counted(Own.second, "access") : ""));
  for (Symbol Macro : Macros)
    Names.push_back(Macro.str());
  Result.Others.push_back(
      {"hidden-lines", Lines,
       text("{0}{1} of {2} hidden by {3}",
            Accesses ? counted(Accesses, "access") + " by name in " : "",
            counted(Lines, "line"), counted(Files.size(), "analysed file"),
            firstFew(Names)),
       Items});
}

void Surveyor::addChecks() {
  std::set<const Config *> InUse;
  for (const Unit &Parsed : Run.Units)
    InUse.insert(&Code.Configs.of(Parsed.Contents.MainFile.text()));
  std::vector<std::string> Items;
  for (const std::string &Check : checkNames())
    if (size_t Off = count_if(InUse, [&](const Config *Settings) {
          return !selectsCheck(Settings->Checks, Check);
        })) {
      Result.ChecksOff.insert(Check);
      Items.push_back(Check + (Off < InUse.size() ? " (in some files)" : ""));
    }
  add("checks-off",
      text("{0} of {1} checks turned off: {2}", Items.size(),
           checkNames().size(), firstFew(Items)),
      Items);

  Items.clear();
  for (const Finding &Found : Run.Result.Suppressed)
    Items.push_back(
        text("{0}:{1}: {2}", Found.Where.File, Found.Where.Line, Found.Check));
  add("suppressed", counted(Items.size(), "finding") + " suppressed by NOLINT",
      Items);
}

void Surveyor::addProblems() {
  std::set<std::string> Models;
  std::vector<std::string> Explained, Items;
  for (const UnreadModel &Model : Run.Result.Seen.Unread) {
    Models.insert(Model.File);
    Explained.push_back(Model.Cause);
  }
  Items.assign(Models.begin(), Models.end());
  add("unread-models",
      text("{0} could not be used: {1}", counted(Items.size(), "model"),
           firstFew(Items)),
      Items);

  Items.clear();
  for (StringRef Problem : Run.Result.Problems)
    if (!Result.Unchecked.count(
            Symbol(Problem.split(" was not analysed: ").first)) &&
        none_of(Explained,
                [&](StringRef Cause) { return Problem.ends_with(Cause); }))
      Items.push_back(Problem.split('\n').first.str());
  Result.HasBlindSpot = !Items.empty();
  add("problems",
      Run.IsLinked
          ? counted(Items.size(), "problem") + " left the analysis incomplete"
          : "Linking did not finish, so findings and accesses are missing",
      Items);
}

Completeness Completeness::of(Project &Code) { return Surveyor(Code).survey(); }

std::string Completeness::summary() const {
  std::string Line =
      text("{0} of {1} analysed", Analysed, counted(Total, "file"));
  for (const Gap &Next : OfSources)
    Line += "; " + Next.Text;
  return Line;
}

} // namespace torch_tidy
