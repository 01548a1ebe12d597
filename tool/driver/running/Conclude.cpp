#include "lib/support/Text.h"
#include "tool/driver/Progress.h"
#include "tool/driver/running/Analysis.h"
#include "tool/driver/running/Changes.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace torch_tidy {

/// Which configuration decides the findings in each file.
using Owners = DenseMap<Symbol, const Config *>;

/// A source obeys its own configuration. So does a header, if some source that
/// includes it does too; otherwise it obeys the first of those, as it would
/// inside clang-tidy.
static Owners findOwners(ArrayRef<const Summary *> Summaries,
                         const Configurations &Configs) {
  Owners Result;
  for (const Summary *Unit : Summaries) {
    const Config &Settings = Configs.of(Unit->MainFile.text());
    for (const SourceFile &File : Unit->Files) {
      const Config *&Owner = Result[File.Path];
      if (!Owner ||
          (Owner != &Settings && Configs.isNearest(Settings, File.Path.text())))
        Owner = &Settings;
    }
    Result[Unit->MainFile] = &Settings;
  }
  return Result;
}

static void addModels(std::vector<InventoryModel> &All,
                      std::vector<InventoryModel> More) {
  for (InventoryModel &Model : More) {
    auto Same = find_if(All, [&](const InventoryModel &Known) {
      return Known.File == Model.File;
    });
    if (Same == All.end()) {
      All.push_back(std::move(Model));
      continue;
    }
    for (ModelMember &Member : Model.Members) {
      auto Known = find_if(Same->Members, [&](const ModelMember &Other) {
        return Other.Path == Member.Path;
      });
      if (Known == Same->Members.end()) {
        Same->Members.push_back(std::move(Member));
        continue;
      }
      append_range(Known->Uses, Member.Uses);
      sort(Known->Uses);
      Known->Uses.erase(llvm::unique(Known->Uses), Known->Uses.end());
    }
  }
}

void keepFiles(Outcome &Result, function_ref<bool(Symbol)> Keeps) {
  auto Drops = [&](const auto &Item) { return !Keeps(Item.Where.File); };
  erase_if(Result.Findings, Drops);
  erase_if(Result.UnusedSuppressions, Drops);
  erase_if(Result.Seen.Accesses, Drops);
  erase_if(Result.Seen.GpuPaths,
           [&](const InventoryGpuPath &Path) { return Drops(Path.Evidence); });
}

static void addOutcome(Outcome &All, Outcome Part) {
  auto Merge = [](auto &Into, auto &From, auto Less) {
    move(From, std::back_inserter(Into));
    stable_sort(Into, Less);
  };
  auto ByPlace = [](const auto &A, const auto &B) { return A.Where < B.Where; };
  Merge(All.Findings, Part.Findings, ByPlace);
  Merge(All.UnusedSuppressions, Part.UnusedSuppressions, ByPlace);
  Merge(All.Seen.Accesses, Part.Seen.Accesses, ByPlace);
  Merge(All.Seen.GpuPaths, Part.Seen.GpuPaths,
        [](const InventoryGpuPath &A, const InventoryGpuPath &B) {
          return A.Evidence.Where < B.Evidence.Where;
        });
  addModels(All.Seen.Models, std::move(Part.Seen.Models));
  for (std::string &Problem : Part.Problems)
    if (!is_contained(All.Problems, Problem))
      All.Problems.push_back(std::move(Problem));
}

Outcome decideEach(const Analysis &Run, const Configurations &Configs,
                   function_ref<void(Config &)> Adjust) {
  SetVector<const Config *> InUse;
  for (const Unit &Parsed : Run.Units)
    InUse.insert(&Configs.of(Parsed.Contents.MainFile.text()));
  auto Decide = [&](Config Settings) {
    if (Adjust)
      Adjust(Settings);
    return decide(Run.summaries(), Settings, Run.Root, Run.Covered);
  };
  if (InUse.size() == 1)
    return Decide(*InUse.front());

  // Each configuration sees every summary, as calls cross their borders.
  Owners Owner = findOwners(Run.summaries(), Configs);
  Outcome All;
  for (const Config *Settings : InUse) {
    Outcome Part = Decide(*Settings);
    keepFiles(Part, [&](Symbol File) {
      const Config *Own = Owner.lookup(File);
      return (Own ? Own : InUse.front()) == Settings;
    });
    addOutcome(All, std::move(Part));
  }
  return All;
}

std::vector<const Summary *> Analysis::summaries() const {
  std::vector<const Summary *> Summaries;
  Summaries.reserve(Units.size());
  for (const Unit &Parsed : Units)
    Summaries.push_back(&Parsed.Contents);
  return Summaries;
}

std::vector<UnanalysedFile> findUnanalysed(ArrayRef<Unit> Units,
                                           const Configurations &Configs) {
  std::vector<UnanalysedFile> Files;
  for (const Unit &Next : Units) {
    Symbol File = Next.Contents.MainFile;
    if (!Next.Failure.empty())
      Files.push_back({File, Next.Failure, !Configs.excludes(File.text())});
    else if (!Next.HiddenBy.empty() && !Configs.excludes(File.text()))
      Files.push_back(
          {File,
           text("it is in effect empty, as '{0}' hides all of its code",
                Next.HiddenBy),
           /*FailsRun=*/false});
  }
  return Files;
}

std::vector<std::string> reportUnanalysed(ArrayRef<UnanalysedFile> Files) {
  std::vector<std::string> Problems;
  for (const UnanalysedFile &Item : Files) {
    std::string Message =
        text("{0} was not analysed: {1}", Item.File, Item.Reason);
    if (!Item.FailsRun)
      warn(Message);
    else if (Problems.empty() || Problems.back() != Message)
      Problems.push_back(std::move(Message));
  }
  return Problems;
}

Expected<Analysis> conclude(std::vector<Unit> Units, const ProjectRoot &Root,
                            const Configurations &Configs,
                            bool IsWholeDatabase) {
  Analysis Run{Root};
  Run.Unanalysed = findUnanalysed(Units, Configs);
  Run.Covered = IsWholeDatabase ? Coverage::WholeProject : Coverage::Partial;
  for (Unit &Next : Units) {
    const Config &Settings = Configs.of(Next.Contents.MainFile.text());
    if (Run.Settings.Directory.empty() ||
        Settings.Directory.size() < Run.Settings.Directory.size())
      Run.Settings = Settings;
    if (Next.Failure.empty())
      Run.Units.push_back(std::move(Next));
    else
      Run.Covered = Coverage::Partial;
  }
  Run.Result = decideEach(Run, Configs);
  if (StringRef Revision = Configs.overrides().ChangedSince; !Revision.empty())
    if (Error Problem = keepChanged(Run, Configs, Revision))
      return Problem;

  std::vector<std::string> Problems = reportUnanalysed(Run.Unanalysed);
  append_range(Problems, Run.Result.Problems);
  Run.Result.Problems = std::move(Problems);
  return Run;
}

} // namespace torch_tidy
