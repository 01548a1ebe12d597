#include "tool/model/UsedBy.h"
#include "lib/domains/model/TypedMembers.h"
#include "lib/support/Text.h"
#include "tool/driver/Progress.h"
#include "tool/report/Display.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

/// The bound models that \p Files stand for: those among them, or else the only
/// one that is bound. There are none if none is bound.
static Expected<std::vector<std::string>>
chooseBound(const Analysis &Run, ArrayRef<std::string> Files) {
  std::vector<std::string> Bound, Named;
  for (const InventoryModel &Model : Run.Result.Seen.Models) {
    Bound.push_back(Model.File);
    if (any_of(Files, [&](StringRef File) {
          return Run.Root.relative(File) == Model.File;
        }))
      Named.push_back(Model.File);
  }
  if (Named.empty() && Bound.size() > 1)
    return failure("the code uses {0}, and it is not known which {1} stands "
                   "for; bind it with --model PLACE=FILE",
                   listInProse(Bound), Files.front());
  return Named.empty() ? Bound : Named;
}

/// Links again, with \p File read in the place of \p Bound. If that is empty,
/// it is bound to every module.
static Expected<Outcome> decideWith(const Project &Code,
                                    const std::string &Bound,
                                    const std::string &File) {
  // The cache does not know of substitutes.
  Analysis Run = Code.Run;
  Run.Store = {};
  ConfigOverrides Overrides = Code.Configs.overrides();
  if (Bound.empty())
    Overrides.Models.push_back({"", File});
  Configurations Configs(Overrides, Run.Root);
  for (const Unit &Parsed : Run.Units)
    if (Error Problem = Configs.load(Parsed.Contents.MainFile.text()))
      return Problem;
  Outcome Result = decideEach(Run, Configs, [&](Config &Settings) {
                     Settings.Substitutes[Bound] = canonicalPath(File);
                   }).Result;
  if (!Result.Problems.empty())
    return failure("{0}", Result.Problems.front());
  return Result;
}

Expected<Needs> findNeeds(const Project &Code, ArrayRef<std::string> Files,
                          StringRef Class) {
  if (!Code.Run.Result.Problems.empty())
    return failure("{0}", Code.Run.Result.Problems.front());
  Needs Wanted;
  addTypedNeeds(Program(Code.Run.summaries(), /*IsWhole=*/false), Class,
                Wanted);
  Expected<std::vector<std::string>> Bound = chooseBound(Code.Run, Files);
  if (!Bound && Wanted.empty())
    return Bound.takeError();
  if (!Bound) {
    consumeError(Bound.takeError());
    return Wanted;
  }
  auto Add = [&](const Outcome &Result) {
    for (const MemberUse &Use : Result.Seen.Uses)
      if (Use.Through.empty() &&
          (Bound->empty() || is_contained(*Bound, Use.File)))
        Wanted[Use.Path].IsTested |= Use.IsTest;
  };
  Add(Code.Run.Result);
  if (Bound->empty())
    for (const std::string &File : Files) {
      Expected<Outcome> Result = decideWith(Code, "", File);
      if (!Result)
        return Result.takeError();
      Add(*Result);
    }
  if (Wanted.empty())
    return failure("the code uses no member of {0} or of class {1}; bind the "
                   "model to the place that holds it",
                   listInProse(Files), Class);
  return Wanted;
}

Error warnOfErrors(Project &Code, StringRef Class, const std::string &Header) {
  Program Linked(Code.Run.summaries(), /*IsWhole=*/false);
  std::map<Symbol, std::string> Texts;
  for (const GeneratedClass *Own : Linked.generatedClasses())
    if (Linked.type(Own->Id).Name.text() == Class)
      Texts[Own->File] = Header;
  Expected<std::vector<std::string>> Errors = Code.errorsWith(Texts);
  if (!Errors)
    return Errors.takeError();
  for (const std::string &Message : *Errors)
    warn("the code does not compile with this header: " + Message);
  return Error::success();
}

/// Whether a change to the member at \p Changed bears on a use of \p Used.
static bool reaches(StringRef Used, StringRef Changed) {
  return Used.consume_front(Changed) && (Used.empty() || Used.front() == '.');
}

static std::vector<const Finding *> findingsAdded(const Outcome &Before,
                                                  const Outcome &After) {
  std::set<std::pair<Location, Symbol>> Known;
  for (const Finding &Found : Before.Findings)
    Known.emplace(Found.Where, Found.Check);
  std::vector<const Finding *> Added;
  for (const Finding &Found : After.Findings)
    // That an access is no longer verified is no break.
    if (!Known.count({Found.Where, Found.Check}) &&
        Found.Check.text() != "torch-dynamic-attribute")
      Added.push_back(&Found);
  return Added;
}

Expected<std::vector<Break>> findBreaks(const Project &Code,
                                        const std::string &Old,
                                        const std::string &New,
                                        ArrayRef<Change> Changes) {
  Expected<std::vector<std::string>> Bound = chooseBound(Code.Run, {Old, New});
  if (!Bound)
    return Bound.takeError();
  std::string File = Code.Run.Root.relative(Old),
              Replaced = Bound->empty()               ? ""
                         : is_contained(*Bound, File) ? File
                                                      : Bound->front();
  Expected<Outcome> Before = decideWith(Code, Replaced, Old);
  if (!Before)
    return Before.takeError();
  Expected<Outcome> After = decideWith(Code, Replaced, New);
  if (!After)
    return After.takeError();
  erase_if(Before->Seen.Uses, [&](const MemberUse &Use) {
    return Use.File != (Replaced.empty() ? File : Replaced);
  });
  if (Before->Seen.Uses.empty())
    return failure("the code uses no member of {0}; bind the model to the "
                   "place that holds it",
                   Old);

  std::vector<const Finding *> Added = findingsAdded(*Before, *After);
  std::map<Location, const InventoryAccess *> Unproved;
  for (const InventoryAccess &Access : After->Seen.Accesses)
    if (Access.Status >= AccessStatus::Unverified)
      Unproved[Access.Where] = &Access;
  auto Meets = [&](const MemberUse &Use, const Change &Next) {
    const InventoryAccess *Access =
        Unproved.count(Use.Where) ? Unproved.at(Use.Where) : nullptr;
    if (!Access || Use.IsTest || !reaches(Use.Path, Next.Path))
      return false;
    // Where a call is proved to fail, its findings say which keys it reads.
    return Next.Key.empty() || !Access->IsReported ||
           any_of(Added, [&](const Finding *Found) {
             return StringRef(Found->Message).contains("'" + Next.Key + "'");
           });
  };

  std::vector<Break> Breaks;
  std::set<std::pair<Symbol, unsigned>> Lines;
  for (const Change &Next : Changes) {
    std::set<Location> Places;
    for (const MemberUse &Use : Before->Seen.Uses)
      if (Next.CanBreak && Meets(Use, Next)) {
        Places.insert(Use.Where);
        Lines.emplace(Use.Where.File, Use.Where.Line);
      }
    if (!Places.empty())
      Breaks.push_back({text("{0}: {1}", Next.Path, Next.Description),
                        {Places.begin(), Places.end()}});
  }
  for (const Finding *Found : Added)
    if (!Lines.count({Found->Where.File, Found->Where.Line}))
      Breaks.push_back({Found->Message, {Found->Where}});
  return Breaks;
}

std::string printBreaks(ArrayRef<Break> Breaks, const ProjectRoot &Root) {
  PathStyle Paths = PathStyle::fromWorkingDirectory(Root);
  std::string Text;
  for (const Break &Next : Breaks) {
    Text += text("breaking: {0}\n", printable(Next.Description));
    for (const Location &Where : Next.Places)
      Text += text("  {0}\n", Paths(Where));
  }
  return Text + text("{0} that this code would meet\n",
                     counted(Breaks.size(), "break"));
}

} // namespace torch_tidy
