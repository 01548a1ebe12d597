#include "lib/support/Text.h"
#include "tool/driver/Progress.h"
#include "tool/driver/running/Analysis.h"
#include "tool/driver/running/Changes.h"
#include "tool/driver/running/IdleSettings.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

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

/// Joins the entries for one model, and in those the entries for one member.
static void mergeModels(std::vector<InventoryModel> &Models) {
  std::map<std::string, std::map<std::string, ModelMember>> ByFile;
  for (InventoryModel &Model : Models) {
    auto &ByPath = ByFile[Model.File];
    for (ModelMember &Member : Model.Members)
      if (auto [Known, IsNew] = ByPath.try_emplace(Member.Path, Member); !IsNew)
        append_range(Known->second.Uses, Member.Uses);
  }
  Models.clear();
  for (auto &[File, ByPath] : ByFile) {
    InventoryModel &Model = Models.emplace_back(InventoryModel{File});
    for (ModelMember &Member : make_second_range(ByPath)) {
      sort(Member.Uses);
      Member.Uses.erase(llvm::unique(Member.Uses), Member.Uses.end());
      Model.Members.push_back(std::move(Member));
    }
  }
}

void keepFiles(Outcome &Result, function_ref<bool(Symbol)> Keeps) {
  auto Drops = [&](const auto &Item) { return !Keeps(Item.Where.File); };
  erase_if(Result.Findings, Drops);
  erase_if(Result.UnusedSuppressions, Drops);
  erase_if(Result.Suppressed, Drops);
  erase_if(Result.Seen.Accesses, Drops);
  erase_if(Result.Seen.Failures, Drops);
  erase_if(Result.Seen.CommHooks, Drops);
  erase_if(Result.Seen.GpuPaths,
           [&](const InventoryGpuPath &Path) { return Drops(Path.Evidence); });
}

static Outcome joinOutcomes(std::vector<Outcome> Parts) {
  if (Parts.size() == 1)
    return std::move(Parts.front());
  Outcome All;
  auto Take = [](auto &Into, auto &From) {
    move(From, std::back_inserter(Into));
  };
  for (Outcome &Part : Parts) {
    Take(All.Findings, Part.Findings);
    Take(All.UnusedSuppressions, Part.UnusedSuppressions);
    Take(All.Suppressed, Part.Suppressed);
    Take(All.Problems, Part.Problems);
    Take(All.Warnings, Part.Warnings);
    Take(All.FoundFiles, Part.FoundFiles);
    Take(All.Seen.Accesses, Part.Seen.Accesses);
    Take(All.Seen.CommHooks, Part.Seen.CommHooks);
    Take(All.Seen.Uses, Part.Seen.Uses);
    Take(All.Seen.Failures, Part.Seen.Failures);
    Take(All.Seen.Unread, Part.Seen.Unread);
    Take(All.Seen.Checkpoints, Part.Seen.Checkpoints);
    Take(All.Seen.Models, Part.Seen.Models);
    Take(All.Seen.GpuPaths, Part.Seen.GpuPaths);
  }
  auto ByPlace = [](const auto &A, const auto &B) { return A.Where < B.Where; };
  stable_sort(All.Findings, ByPlace);
  stable_sort(All.UnusedSuppressions, ByPlace);
  stable_sort(All.Suppressed, ByPlace);
  stable_sort(All.Seen.Accesses, ByPlace);
  stable_sort(All.Seen.Failures, ByPlace);
  stable_sort(All.Seen.CommHooks, ByPlace);
  stable_sort(All.Seen.GpuPaths,
              [](const InventoryGpuPath &A, const InventoryGpuPath &B) {
                return A.Evidence.Where < B.Evidence.Where;
              });
  mergeModels(All.Seen.Models);
  return All;
}

namespace {

/// Configurations that link alike, so that one decision serves them all.
struct Group {
  /// The first of them. Each binding's DeclaredAt is a mark and its index.
  Config Shared;
  /// For each of them, its counterpart of each binding in Shared.
  std::vector<std::vector<const ModelBinding *>> Bindings;
};

} // namespace

constexpr llvm::StringLiteral BindingMark = "\1";

/// Gives each member of \p Alike its own copy of a problem with a binding.
static std::vector<std::string> spellProblems(ArrayRef<std::string> Problems,
                                              const Group &Alike) {
  std::vector<std::string> Spelt;
  for (StringRef Problem : Problems) {
    size_t Index = 0;
    if (!Problem.consume_front(BindingMark) ||
        Problem.consumeInteger(10, Index))
      Spelt.push_back(Problem.str());
    else
      for (const auto &Own : Alike.Bindings)
        Spelt.push_back(Own[Index]->DeclaredAt + Problem.str());
  }
  return Spelt;
}

/// Adds \p Settings to the group that it links like, and returns that one's
/// index.
static size_t addToGroup(const Config &Settings,
                         function_ref<void(Config &)> Adjust,
                         StringMap<size_t> &Indexes,
                         std::vector<Group> &Groups) {
  Config Marked = Settings;
  for (auto [Index, Model] : enumerate(Marked.Models))
    Model.DeclaredAt = utostr(Index);
  if (Adjust)
    Adjust(Marked);
  std::vector<const ModelBinding *> Own;
  for (auto [Index, Model] : enumerate(Marked.Models)) {
    Own.push_back(&Settings.Models[std::stoul(Model.DeclaredAt)]);
    Model.DeclaredAt = (BindingMark + Twine(Index)).str();
  }
  auto [Entry, IsNew] = Indexes.try_emplace(linkedUnder(Marked), Groups.size());
  if (IsNew)
    Groups.push_back({std::move(Marked)});
  Groups[Entry->second].Bindings.push_back(std::move(Own));
  return Entry->second;
}

/// Stands for all that a decision rests on, but its group and its models.
static std::string
keyOfSources(const Analysis &Run, ArrayRef<const Config *> InUse,
             function_ref<const Config &(Symbol)> SettingsOf) {
  std::string All = encode(Run.Root.directory()) + encode(Run.Covered);
  for (const Config *Settings : InUse)
    All += digest(encode(*Settings));
  for (const Unit &Parsed : Run.Units) {
    All += Parsed.Digest;
    for (const SourceFile &File : Parsed.Contents.Files)
      All += encode(SettingsOf(File.Path).File);
  }
  return digest(All);
}

static Outcome recall(const Analysis &Run, StringRef Key,
                      function_ref<Outcome()> Decide) {
  if (std::optional<Outcome> Known = Run.Store.load<Outcome>(Key)) {
    if (Run.Allowed.IsVerbose)
      errs() << "torch-tidy: nothing that linking reads has changed\n";
    return std::move(*Known);
  }
  Outcome Made = Decide();
  Run.Store.store(Key, Made);
  Run.Store.prune();
  return Made;
}

Decision decideEach(const Analysis &Run, const Configurations &Configs,
                    function_ref<void(Config &)> Adjust) {
  SetVector<const Config *> InUse;
  for (const Unit &Parsed : Run.Units)
    InUse.insert(&Configs.of(Parsed.Contents.MainFile.text()));
  std::vector<Group> Groups;
  StringMap<size_t> Indexes;
  DenseMap<const Config *, size_t> GroupOf;
  for (const Config *Settings : InUse)
    GroupOf[Settings] = addToGroup(*Settings, Adjust, Indexes, Groups);

  std::vector<const Summary *> Summaries = Run.summaries();
  Owners Owner = InUse.size() > 1 ? findOwners(Summaries, Configs) : Owners();
  auto SettingsOf = [&](Symbol File) -> const Config & {
    const Config *Own = Owner.lookup(File);
    return *(Own ? Own : InUse.front());
  };

  if (Run.Allowed.IsVerbose && InUse.size() > 1)
    errs() << text("torch-tidy: linking {0} in {1}\n",
                   counted(InUse.size(), "configuration"),
                   counted(Groups.size(), "pass"));
  std::string Sources = Run.Store.isEnabled()
                            ? keyOfSources(Run, InUse.getArrayRef(), SettingsOf)
                            : "";
  Decision Made;
  std::vector<Outcome> Parts(Groups.size());
  Workers Pool(Run.Allowed);
  for (size_t Index = 0; Index < Groups.size(); ++Index) {
    // Each group sees every summary, as calls cross their borders.
    auto Work = [&, Index] {
      const Config &Shared = Groups[Index].Shared;
      auto Recall = [&](StringRef Models, function_ref<Outcome()> Decide) {
        return recall(Run, Cache::key(Sources, Shared, Models.str()), Decide);
      };
      Outcome Part =
          decide(Summaries, Shared, Run.Root, Run.Covered, SettingsOf,
                 Run.Store.isEnabled() ? Memo(Recall) : nullptr);
      keepFiles(Part, [&](Symbol File) {
        return GroupOf.at(&SettingsOf(File)) == Index;
      });
      // Its bindings may have been used only in the files of other groups.
      if (Groups.size() > 1 &&
          none_of(Part.Seen.Accesses, std::mem_fn(&InventoryAccess::IsBound)))
        Part.UsedBindings.clear();
      return Part;
    };
    Pool.add(Work, [&, Index](Expected<Outcome> Done) {
      Outcome &Part = Parts[Index];
      if (Error Problem = std::move(Done).moveInto(Part)) {
        Made.IsComplete = false;
        Part.Problems = {
            text("linking did not finish, so findings are missing: {0}",
                 toString(std::move(Problem)))};
      }
      Part.Problems = spellProblems(Part.Problems, Groups[Index]);
      for (unsigned Used : std::exchange(Part.UsedBindings, {}))
        for (const auto &Own : Groups[Index].Bindings)
          Made.Used.insert(Own[Used]);
    });
  }
  Pool.run();
  Made.Result = joinOutcomes(std::move(Parts));
  return Made;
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
                            const Configurations &Configs, bool IsWholeDatabase,
                            const Limits &Allowed, const Cache &Store) {
  Analysis Run{Root, Allowed, Store};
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
  Decision Made = decideEach(Run, Configs);
  Run.Result = std::move(Made.Result);
  Run.IsLinked = Made.IsComplete;
  if (Made.IsComplete)
    reportIdleSettings(Run, Configs, Made.Used);
  for (std::vector<std::string> *Lines :
       {&Run.Result.Problems, &Run.Result.Warnings, &Run.Result.FoundFiles,
        &Run.Result.Seen.Checkpoints}) {
    sort(*Lines);
    Lines->erase(llvm::unique(*Lines), Lines->end());
  }
  for (const std::string &Warning : Run.Result.Warnings)
    warn(Warning);
  if (Error Problem = keepChanged(Run, Configs))
    return Problem;

  std::vector<std::string> Problems = reportUnanalysed(Run.Unanalysed);
  append_range(Problems, Run.Result.Problems);
  Run.Result.Problems = std::move(Problems);
  return Run;
}

} // namespace torch_tidy
