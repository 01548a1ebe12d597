#include "checks/Engine.h"
#include "checks/support/CheckContext.h"
#include "checks/support/HolderTests.h"
#include "checks/support/Suppressions.h"
#include "lib/analysis/Collector.h"
#include "lib/support/Text.h"

namespace torch_tidy {

Summary collect(clang::ASTContext &AST, const Config &Options,
                const ProjectRoot &Root) {
  UnitContext TU(AST, Options, Root);
  return summariseUnit(
      TU, [&](const clang::FunctionDecl &D) { findHolderTests(TU, D); });
}

static std::string problemAt(const Location &Where, llvm::StringRef Message) {
  return text("{0}:{1}: {2}", Where.File, Where.Line, Message);
}

Outcome decide(llvm::ArrayRef<const Summary *> Summaries, const Config &Options,
               const ProjectRoot &Root, Coverage Covered) {
  Outcome Result;
  Project Code(Summaries, Covered == Coverage::WholeProject);
  Models Bound(Options, Root, Result.Problems);
  if (Code.isWhole())
    Bound.reportUnmatched(Summaries, Result.Problems);

  CheckContext Context(Code, Bound, Options);
  Result.Findings = Context.runChecks();
  for (const Summary *Unit : Summaries)
    for (const Finding &Local : Unit->Findings)
      if (selectsCheck(Options.Checks, Local.Check.text()))
        Result.Findings.push_back(Local);
  Result.Seen = takeInventory(Context);

  llvm::DenseMap<Symbol, bool> Excluded;
  auto IsHidden = [&](const Location &Where) {
    auto [Entry, IsNew] = Excluded.try_emplace(Where.File, !Where.isValid());
    if (IsNew && Where.isValid())
      Entry->second = matchesPath(Options.Exclude, Options.Directory,
                                  Root.absolute(Where.File.text()));
    return Entry->second;
  };
  auto DropHidden = [&](auto &Items) {
    llvm::erase_if(Items,
                   [&](const auto &Item) { return IsHidden(Item.Where); });
  };
  DropHidden(Result.Findings);
  DropHidden(Result.Seen.Accesses);
  sortAndMerge(Result.Findings);
  // An excluded file is someone else's, and no fix edits it.
  for (Finding &Found : Result.Findings)
    if (Found.Repair &&
        llvm::any_of(Found.Repair->Edits, [&](const Edit &Change) {
          return IsHidden(Change.Range);
        }))
      Found.Repair.reset();
  for (Finding &Found : Result.Findings)
    if (auto Chosen = Options.Severities.find(Found.Check.str());
        Chosen != Options.Severities.end())
      Found.Level = Chosen->second;

  Suppressions Comments(Summaries);
  llvm::erase_if(Result.Findings,
                 [&](const Finding &Found) { return Comments.cover(Found); });
  Result.UnusedSuppressions = Comments.unused(Options.Checks);
  DropHidden(Result.UnusedSuppressions);

  std::vector<Note> Troubles = Comments.unmatched();
  for (const Summary *Unit : Summaries)
    llvm::append_range(Troubles, Unit->Abandoned);
  DropHidden(Troubles);
  for (const Note &Trouble : Troubles)
    Result.Problems.push_back(problemAt(Trouble.Where, Trouble.Message));
  llvm::sort(Result.Problems);
  Result.Problems.erase(llvm::unique(Result.Problems), Result.Problems.end());
  return Result;
}

} // namespace torch_tidy
