#include "checks/Engine.h"
#include "checks/support/CheckContext.h"
#include "checks/support/Suppressions.h"
#include "lib/collect/Collector.h"
#include "lib/domains/model/Releases.h"
#include "lib/support/Codec.h"
#include "lib/support/Text.h"
#include "llvm/Support/thread.h"

namespace torch_tidy {

Summary collect(clang::ASTContext &AST, const Config &Options,
                const ProjectRoot &Root) {
  Summary Unit = summariseUnit(AST, Root);
  Unit.Traits = traitsOfLibtorch(headerOf(AST, "c10", "IValue"));
  return Unit;
}

std::vector<Symbol> placesForModels(const Summary &Unit) {
  std::vector<Symbol> Names = loadableNames(Unit);
  for (const BindablePlace &Place : bindablePlaces(Unit))
    Names.push_back(Place.Name);
  return Names;
}

/// Runs the program and the checks. \p Troubles gets what was not analysed.
static void linkAndCheck(const Program &Code, Models &Bound,
                         const Config &Options, Outcome &Result,
                         std::vector<Note> &Troubles) {
  ConditionTable Conditions;
  InternTable Records;
  CheckContext Context(Code, Bound, Options);
  Result.Findings = Context.runChecks();
  Result.Seen = takeInventory(Context, Result.Findings);
  // What such a function calls is still analysed, with lost arguments.
  for (const Activation *Run : Context.Seen.activations())
    if (Run->IsAbandoned && Context.Known.Meanings.hasCallThatMatters(*Run->F))
      Context.GivenUp.push_back(Run->F);
  for (const Function *F : Context.GivenUp)
    Troubles.push_back(
        {F->Header.Where,
         text("'{0}' was not analysed: its conditions or its jumps are too "
              "intricate to follow",
              F->Header.Name)});
}

static std::string problemAt(const Location &Where, llvm::StringRef Message) {
  return text("{0}:{1}: {2}", Where.File, Where.Line, Message);
}

static Outcome
decideWith(Models &Bound, std::vector<std::string> Problems,
           llvm::ArrayRef<const Summary *> Summaries, const Config &Options,
           const ProjectRoot &Root, Coverage Covered,
           llvm::function_ref<const Config &(Symbol File)> SettingsOf) {
  Outcome Result;
  Result.Problems = std::move(Problems);
  Program Code(Summaries, Covered == Coverage::WholeProject);
  std::vector<Note> Troubles;
  // The linker recurses as deep as the program's calls do.
  constexpr unsigned StackSize = 512 << 20;
  llvm::thread(std::optional(StackSize), [&] {
    linkAndCheck(Code, Bound, Options, Result, Troubles);
  }).join();
  for (const Summary *Unit : Summaries)
    for (const Finding &Local : Unit->Findings)
      if (selectsCheck(Options.Checks, Local.Check.text()))
        Result.Findings.push_back(Local);
  Result.UsedBindings = Bound.usedBindings();
  Result.FoundFiles = Bound.FoundFiles;
  llvm::sort(Result.FoundFiles);
  Result.Sought = Bound.Sought;
  Result.Warnings = Bound.Warnings;

  auto Owner = [&](const Location &Where) -> const Config & {
    return SettingsOf ? SettingsOf(Where.File) : Options;
  };
  llvm::DenseMap<std::pair<const Config *, Symbol>, bool> Excluded;
  auto Hides = [&](const Config &Settings, const Location &Where) {
    auto [Entry, IsNew] =
        Excluded.try_emplace({&Settings, Where.File}, !Where.isValid());
    if (IsNew && Where.isValid())
      Entry->second = matchesPath(Settings.Exclude, Settings.Directory,
                                  Root.absolute(Where.File.text()));
    return Entry->second;
  };
  auto DropHidden = [&](auto &Items) {
    llvm::erase_if(Items, [&](const auto &Item) {
      return Hides(Owner(Item.Where), Item.Where);
    });
  };
  DropHidden(Result.Findings);
  DropHidden(Result.Seen.Accesses);
  DropHidden(Result.Seen.Failures);
  sortAndMerge(Result.Findings);
  // An excluded file is someone else's, and no fix edits it.
  for (Finding &Found : Result.Findings)
    if (Found.Repair &&
        llvm::any_of(Found.Repair->Edits, [&](const Edit &Change) {
          return Hides(Owner(Found.Where), Change.Range);
        }))
      Found.Repair.reset();
  for (Finding &Found : Result.Findings) {
    const auto &Severities = Owner(Found.Where).Severities;
    if (auto Chosen = Severities.find(Found.Check.str());
        Chosen != Severities.end())
      Found.Level = Chosen->second;
  }

  Suppressions Comments(Summaries);
  for (Finding &Found : std::exchange(Result.Findings, {}))
    (Comments.cover(Found) ? Result.Suppressed : Result.Findings)
        .push_back(std::move(Found));
  Result.UnusedSuppressions = Comments.unused(Options.Checks);
  DropHidden(Result.UnusedSuppressions);

  llvm::append_range(Troubles, Comments.unmatched());
  for (const Summary *Unit : Summaries)
    llvm::append_range(Troubles, Unit->Abandoned);
  DropHidden(Troubles);
  for (const Note &Trouble : Troubles)
    Result.Problems.push_back(problemAt(Trouble.Where, Trouble.Message));
  llvm::sort(Result.Problems);
  Result.Problems.erase(llvm::unique(Result.Problems), Result.Problems.end());
  return Result;
}

Outcome decide(llvm::ArrayRef<const Summary *> Summaries, const Config &Options,
               const ProjectRoot &Root, Coverage Covered,
               llvm::function_ref<const Config &(Symbol File)> SettingsOf,
               Memo Recall) {
  std::vector<std::string> Problems;
  Models Bound(Options, Root, Problems);
  Bound.SettingsOf = SettingsOf;
  Bound.refuseMisplaced(
      [&] {
        std::vector<BindablePlace> Places;
        for (const Summary *Unit : Summaries)
          llvm::append_range(Places, bindablePlaces(*Unit));
        return Places;
      },
      Problems);
  bool Decided = false;
  auto Decide = [&] {
    Decided = true;
    return decideWith(Bound, Problems, Summaries, Options, Root, Covered,
                      SettingsOf);
  };
  if (!Recall)
    return Decide();
  std::string Read = encode(Problems);
  for (const BoundModel &Model : Bound.files())
    Read += encode(Model);
  // Only a decision shows which files the code loads, so each one that is out
  // of date leads to the key of the next.
  for (;;) {
    Outcome Known = Recall(Read, Decide);
    if (Decided ||
        llvm::all_of(Known.Sought, std::mem_fn(&SoughtFile::isCurrent)))
      return Known;
    for (const SoughtFile &File : Known.Sought)
      Read += encode(SoughtFile::at(File.Path));
  }
}

} // namespace torch_tidy
