#include "tool/driver/running/Changes.h"
#include "lib/support/Text.h"
#include "tool/driver/Git.h"
#include "tool/driver/Progress.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

static Expected<std::string> askGit(const ProjectRoot &Root,
                                    ArrayRef<StringRef> Arguments) {
  Expected<std::string> Printed = git(Root, Arguments);
  if (!Printed)
    return failure("--changed-since: {0}", toString(Printed.takeError()));
  return Printed;
}

Error checkRevision(StringRef Revision, const ProjectRoot &Root) {
  if (Error Problem = askGit(Root, {"rev-parse", "--git-dir"}).takeError())
    return Problem;
  if (errorToBool(askGit(Root, {"rev-parse", "--verify", "--end-of-options",
                                Revision.str() + "^{commit}"})
                      .takeError()))
    return failure("--changed-since: {0} has no commit '{1}'; a shallow clone "
                   "must fetch it first",
                   Root.directory(), Revision);
  return Error::success();
}

namespace {

/// The files that differ from a commit, whether or not git tracks them yet.
class ChangedFiles {
public:
  static Expected<ChangedFiles> since(StringRef Revision,
                                      const ProjectRoot &Root) {
    if (Error Problem = checkRevision(Revision, Root))
      return Problem;
    ChangedFiles Result;
    for (const std::vector<StringRef> &Query :
         {std::vector<StringRef>{"diff", "--name-only", "--no-renames",
                                 "--relative", "-z", Revision, "--"},
          {"ls-files", "--others", "--exclude-standard", "-z"}}) {
      Expected<std::string> Listed = askGit(Root, Query);
      if (!Listed)
        return Listed.takeError();
      for (StringRef File : split(*Listed, '\0'))
        if (!File.empty())
          Result.Paths.insert(Root.relative(Root.absolute(File)));
    }
    return Result;
  }

  /// Warns of each of \p Files that no source of \p Run reads.
  static ChangedFiles among(ArrayRef<std::string> Files, const Analysis &Run) {
    DenseSet<Symbol> Read;
    for (const Unit &Parsed : Run.Units)
      for (const FileVersion &File : Parsed.Files)
        Read.insert(File.Path);
    for (const UnanalysedFile &File : Run.Unanalysed)
      Read.insert(File.File);
    ChangedFiles Result;
    for (const std::string &File : Files) {
      std::string Own = Run.Root.relative(File);
      Result.Paths.insert(Own);
      if (languageOf(Own) != Language::Other && !Read.contains(Symbol(Own)))
        warn(Own +
             " was not checked: no source that the build compiles reads it");
    }
    return Result;
  }

  /// git lists a submodule, and not the files in it.
  bool contains(StringRef File) const {
    for (; !File.empty(); File = sys::path::parent_path(File))
      if (Paths.contains(File))
        return true;
    return false;
  }

  /// Whether a configuration changed, came or went in a folder above \p File.
  bool reconfigures(StringRef File) const {
    return any_of(ConfigNames, [&](StringRef Name) {
      for (StringRef Folder = File;
           !(Folder = sys::path::parent_path(Folder)).empty();)
        if (Paths.contains((Folder + "/" + Name).str()))
          return true;
      return Paths.contains(Name);
    });
  }

private:
  StringSet<> Paths;
};

} // namespace

/// Adds the file of each item that only one of \p A and \p B has.
template <typename T>
static void addDifferences(const std::vector<T> &A, const std::vector<T> &B,
                           DenseSet<Symbol> &Files) {
  for (auto [These, Those] : {std::pair(&A, &B), std::pair(&B, &A)}) {
    StringSet<> Others;
    for (const T &Item : *Those)
      Others.insert(encode(Item));
    for (const T &Item : *These)
      if (!Others.contains(encode(Item)))
        Files.insert(Item.Where.File);
  }
}

/// The unchanged files whose results rest on a change: a model's, or that of a
/// file which a finding's notes lead to.
static DenseSet<Symbol> dependentFiles(Analysis &Run,
                                       const Configurations &Configs,
                                       const ChangedFiles &Changed) {
  DenseSet<Symbol> Files;
  for (const Finding &Found : Run.Result.Findings)
    if ((Found.Blamed && Changed.contains(Found.Blamed->Where.File.text())) ||
        any_of(Found.Notes, [&](const Note &Step) {
          return Changed.contains(Step.Where.File.text());
        }))
      Files.insert(Found.Where.File);
  for (const InventoryAccess &Access : Run.Result.Seen.Accesses)
    if (Changed.contains(Access.LostAt.File.text()))
      Files.insert(Access.Where.File);

  auto IsChanged = [&](const ModelBinding &Model) {
    return Changed.contains(Run.Root.relative(Model.File));
  };
  if (any_of(Run.Units, [&](const Unit &Parsed) {
        return any_of(Configs.of(Parsed.Contents.MainFile.text()).Models,
                      IsChanged);
      })) {
    Decision Again = decideEach(Run, Configs, [&](Config &Settings) {
      erase_if(Settings.Models, IsChanged);
    });
    const Outcome &Without = Again.Result;
    if (!Again.IsComplete)
      for (const std::string &Problem : Without.Problems)
        if (!is_contained(Run.Result.Problems, Problem))
          Run.Result.Problems.push_back(Problem);
    addDifferences(Run.Result.Findings, Without.Findings, Files);
    addDifferences(Run.Result.Seen.Accesses, Without.Seen.Accesses, Files);
  }
  return Files;
}

Error keepChanged(Analysis &Run, const Configurations &Configs) {
  const ConfigOverrides &Given = Configs.overrides();
  if (Given.ChangedSince.empty() && Given.Changed.empty())
    return Error::success();
  Expected<ChangedFiles> Changed =
      Given.Changed.empty() ? ChangedFiles::since(Given.ChangedSince, Run.Root)
                            : ChangedFiles::among(Given.Changed, Run);
  if (!Changed)
    return Changed.takeError();
  DenseSet<Symbol> Dependent = dependentFiles(Run, Configs, *Changed);
  size_t Total = Run.Units.size();
  erase_if(Run.Units, [&](const Unit &Parsed) {
    const Config &Settings = Configs.of(Parsed.Contents.MainFile.text());
    bool IsUnaffected =
        !Changed->reconfigures(Parsed.Contents.MainFile.text()) &&
        (Settings.File.empty() ||
         !Changed->contains(Run.Root.relative(Settings.File))) &&
        none_of(Parsed.Files, [&](const FileVersion &File) {
          return Changed->contains(File.Path.text()) ||
                 Dependent.contains(File.Path);
        });
    if (IsUnaffected)
      for (const FileVersion &File : Parsed.Files)
        Run.Unaffected.insert(File.Path);
    return IsUnaffected;
  });
  if (Run.Units.size() == Total)
    return Error::success();

  DenseSet<Symbol> Kept;
  for (const Unit &Parsed : Run.Units)
    for (const SourceFile &File : Parsed.Contents.Files)
      Kept.insert(File.Path);
  keepFiles(Run.Result, [&](Symbol File) { return Kept.contains(File); });
  erase_if(Run.Unanalysed, [&](const UnanalysedFile &Item) {
    return !Item.FailsRun && !Kept.contains(Item.File);
  });
  // A baseline must not take what is left out for fixed.
  Run.Covered = Coverage::Partial;
  return Error::success();
}

} // namespace torch_tidy
