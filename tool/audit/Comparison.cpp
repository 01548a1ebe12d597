#include "lib/support/Text.h"
#include "tool/audit/Audit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

std::string codeOfExcerpt(StringRef Marked, StringRef After) {
  std::string Code = (Marked + After).str();
  erase_if(Code, isSpace);
  return Code;
}

static std::vector<FindingIdentity> identities(ArrayRef<Finding> Findings,
                                               const Audit &Now) {
  std::vector<FindingIdentity> All;
  for (const Finding &Found : Findings) {
    FindingIdentity &Id = All.emplace_back(
        FindingIdentity{utf8(Now.Path(Found.Where.File)), Found.Check.str(),
                        utf8(Found.Scope.text()), "", utf8(Found.Message)});
    Id.Offset = Found.Where.Offset;
    if (const SourceText *Text = Now.Files.find(Found.Where)) {
      Excerpt Line(Found.Where, *Text);
      Id.Code = codeOfExcerpt(Line.Marked, Line.After);
    }
    if (Found.Blamed) {
      Id.CallerFile = utf8(Now.Path(Found.Blamed->Where.File));
      Id.Caller = utf8(Found.Blamed->Function.text());
    }
  }
  return All;
}

namespace {

/// Tells a finding that is fixed from one that is no longer looked for.
class Absences {
public:
  Absences(const OldAudit &Old, const Audit &Now) : Covered(Now.Covered) {
    for (const OldModel &Model : Old.Models)
      Models.emplace_back(sys::path::filename(Model.File),
                          is_contained(Now.Origin.Models, Model.File));
    for (const InventoryAccess &Access : Now.Counted)
      if (!Access.ToBind.empty())
        Unbound.insert({Access.Where.File, Access.Scope});
    for (const HiddenLine &Line : Covered.Hidden)
      for (Symbol Name : Line.Names)
        Hiders.try_emplace({Line.Where.File, Name}, Line.Macro);
  }

  std::string whyUnchecked(const FindingIdentity &Id) const {
    Symbol File(Id.File);
    if (!Covered.IsLinked)
      return "linking did not finish";
    if (Covered.Unchecked.count(File) ||
        Covered.Unchecked.count(Symbol(Id.CallerFile)))
      return "its file was not analysed";
    if (Covered.ChecksOff.count(Id.Check))
      return "its check is turned off";
    for (auto [Model, IsBound] : Models)
      if (StringRef(Id.Message).contains(Model) &&
          (!IsBound || Unbound.contains({File, Symbol(Id.Scope)})))
        return text("{0} is not bound there, or could not be used", Model);
    for (StringRef Quoted : split(Id.Message, '\''))
      if (Symbol Macro = Hiders.lookup({File, Symbol(Quoted)}); !Macro.empty())
        return text("{0} may hide it", Macro);
    return "";
  }

private:
  const Completeness &Covered;
  std::vector<std::pair<StringRef, bool>>
      Models;                                  ///< And if each is still bound.
  DenseSet<std::pair<Symbol, Symbol>> Unbound; ///< Functions, by file and name.
  DenseMap<std::pair<Symbol, Symbol>, Symbol> Hiders;
};

} // namespace

static void addMoves(StringRef Kind, ArrayRef<OldGroup> Old,
                     ArrayRef<AccessGroup> Now, std::vector<ShareMove> &Moves) {
  std::map<std::string, std::pair<Tally, Tally>> ByName;
  for (const OldGroup &Group : Old)
    ByName[Group.Name].first = Group.Accesses;
  for (const AccessGroup &Group : Now)
    ByName[utf8(Group.Name)].second = Group.Accesses;
  for (const auto &[Name, Both] : ByName)
    if (Both.first.safeShare() != Both.second.safeShare())
      Moves.push_back({Kind, Name, Both.first, Both.second});
}

static std::string describe(const OldAudit &Old, const Audit &Now,
                            const Comparison &Change) {
  std::string Line = "Since the earlier audit";
  if (!Old.Date.empty())
    Line = "Since the audit of " + Old.Date;
  if (!Old.Commit.empty())
    Line += text(" (commit {0})", StringRef(Old.Commit).take_front(12));
  Line += text(": {0}, {1} fixed",
               counted(count(Change.IsNew, true), "new finding"),
               Change.Fixed.size());
  if (!Change.Unchecked.empty())
    Line += text(", {0} no longer checked", Change.Unchecked.size());
  Line += '.';
  if (Old.Accesses.total() && Now.Accesses.total())
    Line +=
        Old.Accesses.safeShare() == Now.Accesses.safeShare()
            ? text(" The share that is typed or verified stays at {0}.",
                   Now.Accesses.safeShare())
            : text(" The share that is typed or verified went from {0} to {1}.",
                   Old.Accesses.safeShare(), Now.Accesses.safeShare());
  if (Old.Date.empty() && any_of(Old.Findings, [](const OldFinding &Found) {
        return Found.Severity == "error";
      }))
    Line += " That audit counted failing accesses as unverified.";
  if (size_t(Old.Files) != Now.Covered.Analysed)
    Line += text(" That audit counted {0}, and this one {1}.",
                 counted(Old.Files, "file"), Now.Covered.Analysed);
  return Line;
}

Comparison::Comparison(const OldAudit &Old, const Audit &Now)
    : Before(Old.Accesses) {
  Baseline Gone;
  for (const OldFinding &Found : Old.Findings)
    ++Gone[Found.Id];
  std::vector<FindingIdentity> Present = identities(Now.Result.Findings, Now);
  IsNew = takeKnown(Gone, Present);
  IsNew.flip();
  // A warning that has given way to an error is not fixed.
  auto CodeOf = [](const FindingIdentity &Id) {
    return std::tuple(Id.File, Id.Scope, Id.Code);
  };
  std::set<decltype(CodeOf({}))> Replaced;
  for (auto [Index, Id] : enumerate(Present))
    if (IsNew[Index] && !Id.Code.empty() &&
        Now.Result.Findings[Index].Level == Severity::Error)
      Replaced.insert(CodeOf(Id));
  Baseline Unsuppressed = Gone;
  takeKnown(Unsuppressed, identities(Now.Result.Suppressed, Now));
  auto Take = [](Baseline &From, const FindingIdentity &Id) {
    auto Entry = From.find(Id);
    bool IsLeft = Entry != From.end() && Entry->second > 0;
    if (IsLeft)
      --Entry->second;
    return IsLeft;
  };
  Absences Causes(Old, Now);
  for (OldFinding Found : Old.Findings)
    if (Take(Gone, Found.Id) &&
        !(Found.Severity == "warning" && Replaced.count(CodeOf(Found.Id)))) {
      Found.WhyUnchecked = Take(Unsuppressed, Found.Id)
                               ? Causes.whyUnchecked(Found.Id)
                               : "NOLINT suppresses it";
      (Found.WhyUnchecked.empty() ? Fixed : Unchecked)
          .push_back(std::move(Found));
    }
  addMoves("folder", Old.Folders, Now.Folders, Moves);
  addMoves("class", Old.Classes, Now.Classes, Moves);
  Summary = describe(Old, Now, *this);
}

} // namespace torch_tidy
