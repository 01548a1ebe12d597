#include "tool/migrate/Migration.h"
#include "lib/codegen/CppText.h"
#include "lib/domains/model/Holders.h"
#include "lib/support/Text.h"
#include "tool/fix/Fixer.h"
#include "tool/migrate/Assembly.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;

namespace torch_tidy::migrate {
namespace {

bool holds(const Location &Outer, const Location &Inner) {
  return Outer.File == Inner.File && Outer.Offset <= Inner.Offset &&
         Inner.Offset <= Outer.Offset + Outer.Length;
}

bool addsMember(const InventoryAccess &Access) {
  return Access.Migration.size() > 1;
}

/// Each round plans, rewrites and compiles. What goes wrong is given up, as
/// narrowly as can be, and the next round does without it.
class Migrator {
public:
  Migrator(Project &Code, const Request &Asked)
      : Code(Code), Asked(Asked), Root(Code.Run.Root) {}

  Expected<Migration> run() {
    if (Error Problem = takeSurvey())
      return Problem;
    ProjectPlaces Places(Code, Seen, Asked.Places);
    if (Error Problem = Places.readBindings())
      return Problem;
    for (;;) {
      Expected<Layout> Next = plan(Code, Asked, Places, Blocked, Spreads);
      if (!Next)
        return Next.takeError();
      if (!Asked.Places.empty() && !Next->Left.empty())
        return failure("{0}", Next->Left.front());
      Next->Agreed.Untouched = Untouched;
      Next->Agreed.CatchesTorchError = Seen.CatchesTorchError;
      Expected<std::optional<Migration>> Result = attempt(*Next);
      if (!Result)
        return Result.takeError();
      if (*Result)
        return std::move(**Result);
    }
  }

private:
  template <typename T, typename Function>
  Expected<std::vector<T>> inspect(const Function &Inspect) {
    ParseOptions Options = Code.Options;
    Options.Inspect = [&](clang::ASTContext &AST,
                          ArrayRef<clang::SourceRange> Hidden) {
      return encode(Inspect(AST, Hidden));
    };
    Expected<std::vector<Unit>> Units =
        summarise(WithModels, Root, Code.Configs, Options);
    if (!Units)
      return Units.takeError();
    std::vector<T> All;
    for (const Unit &Parsed : *Units) {
      if (!Parsed.Failure.empty())
        return failure("{0} was not migrated: {1}", Parsed.Contents.MainFile,
                       Parsed.Failure);
      if (Error Problem =
              decode<T>(Parsed.Inspection).moveInto(All.emplace_back()))
        return Problem;
    }
    return All;
  }

  Error takeSurvey() {
    bool AddsMembers = any_of(Code.Run.Result.Seen.Accesses, addsMember);
    WithModels = Code.jobsWhere([&](const Unit &Parsed) {
      return !bindablePlaces(Parsed.Contents).empty() ||
             (AddsMembers && !loadableNames(Parsed.Contents).empty());
    });
    auto Parts = inspect<Survey>(
        [&](clang::ASTContext &AST, auto) { return survey(AST, Root); });
    if (!Parts)
      return Parts.takeError();
    for (const Survey &Part : *Parts) {
      append_range(Seen.Places, Part.Places);
      append_range(Seen.Flows, Part.Flows);
      append_range(Seen.Pinned, Part.Pinned);
      append_range(Seen.Defined, Part.Defined);
      append_range(Seen.Typed, Part.Typed);
      Hideable.insert(Part.Hideable.begin(), Part.Hideable.end());
      EarlyStarters.insert(Part.EarlyStarters.begin(),
                           Part.EarlyStarters.end());
      Seen.Freezes |= Part.Freezes;
      Seen.CatchesTorchError |= Part.CatchesTorchError;
    }
    return Error::success();
  }

  /// One change for each function. Those that differ between its instances, or
  /// between the files that include it, are given up.
  std::vector<Change> reconcile(std::vector<std::vector<Change>> ByUnit) {
    std::map<Location, Change> Chosen;
    for (std::vector<Change> &Changes : ByUnit)
      for (Change &Own : Changes) {
        for (const Obstacle &Each : Own.Blocked)
          Blocked.try_emplace(Each.Place, Each.Why);
        auto [Known, IsNew] = Chosen.try_emplace(Own.Extent, Own);
        Change &First = Known->second;
        if (Own.Is < First.Is)
          First = std::move(Own);
        else if (Own.Is == First.Is &&
                 encode(Own.Edits) != encode(First.Edits) &&
                 !Untouched
                      .try_emplace(Own.Extent,
                                   "its function is compiled in several ways")
                      .second)
          append_range(First.Edits, Own.Edits);
      }
    std::set<Location> Compiled;
    for (const Change &Own : make_second_range(Chosen))
      if (Own.Is != Change::OfHiddenCode) {
        for (const Edit &Each : Own.Edits)
          Compiled.insert(Each.Range);
      }
    std::vector<Change> All;
    for (Change &Own : make_second_range(Chosen))
      if (auto Inner = Compiled.lower_bound(Own.Extent);
          Own.Is != Change::OfHiddenCode || Inner == Compiled.end() ||
          !holds(Own.Extent, *Inner))
        All.push_back(std::move(Own));
    return All;
  }

  void narrow(Layout &Plan, ArrayRef<Change> Changes) const {
    std::vector<Needs> Wanted;
    Wanted.reserve(Plan.Headers.size());
    for (const Header &Own : Plan.Headers)
      Wanted.push_back(Own.Kept);
    for (const ClassRef &Class : make_second_range(Plan.Agreed.Places))
      if (!Class.Path.empty())
        Wanted[Class.Index][Class.Path];
    for (const Change &Own : Changes)
      for (const Use &Each : Own.Uses)
        Wanted[Each.Class][Each.Path].IsTested |= Each.IsTest;
    for (auto [Class, Members] : zip(Plan.Agreed.Classes, Wanted)) {
      // A frozen module has lost members, and must still be taken.
      for (auto &[Path, How] : Members)
        How.IsTested |= Seen.Freezes && Class.format() == Format::TorchScript &&
                        Path != "forward";
      Class.narrow(Members);
    }
  }

  size_t concessions() const { return Blocked.size() + Untouched.size(); }

  /// Nothing if more has been given up, so that the plan must be made anew.
  Expected<std::optional<Migration>> attempt(Layout &Plan) {
    std::vector<Change> Changes;
    size_t Before = concessions();
    // The first shows what is used, on which the names in the second depend.
    for (unsigned Round = 0; Round < 2 && !Plan.Migrated.empty(); ++Round) {
      narrow(Plan, Changes);
      auto ByUnit = inspect<std::vector<Change>>(
          [&](clang::ASTContext &AST, auto Hidden) {
            return rewrite(AST, Root, Hidden, Plan.Agreed);
          });
      if (!ByUnit)
        return ByUnit.takeError();
      Changes = reconcile(std::move(*ByUnit));
      if (concessions() != Before)
        return std::nullopt;
    }
    addRegistries(Changes);
    Migration Result;
    if (Error Problem = assemble(Code, Plan, Changes).moveInto(Result))
      return Problem;
    std::map<Symbol, std::string> Texts;
    for (const auto &[File, Own] : Result.Files)
      Texts[File] = applyEdits(Own.Old, Own.Edits);
    Expected<std::vector<std::string>> Errors = Code.errorsWith(Texts);
    if (!Errors)
      return Errors.takeError();
    if (Errors->empty())
      return Result;
    for (const std::string &Message : *Errors)
      blame(Message, Result, Changes, Plan.Agreed.Untouched);
    if (concessions() == Before && !std::exchange(Spreads, false) &&
        !std::exchange(DeclaresMembers, false))
      return failure(
          "nothing was changed, as the result would not compile: {0}",
          Errors->front());
    return std::nullopt;
  }

  std::string obstacleTo(const InventoryAccess &Access,
                         const Location &Extent) const {
    if (auto GivenUp = Untouched.find(Extent); GivenUp != Untouched.end())
      return GivenUp->second;
    if (!addsMember(Access))
      return Access.Obstacle;
    for (StringRef Name : split(Access.Name, '.'))
      if (Hideable.contains(Symbol(toIdentifier(Name))))
        return text("a member would hide the '{0}' that the class uses",
                    toIdentifier(Name));
    if (EarlyStarters.contains(Access.Class))
      return "it may be registered before a new member is constructed";
    return DeclaresMembers ? ""
                           : "the code would not compile with a new member";
  }

  /// The look-ups in nn::Module classes, for which the linker has the edits.
  void addRegistries(std::vector<Change> &Changes) const {
    for (const InventoryAccess &Access : Code.Run.Result.Seen.Accesses) {
      auto IsAsked = [&](StringRef Name) {
        return namesEntity(Name, Access.Class.text()) ||
               namesEntity(Name.str() + "Impl", Access.Class.text());
      };
      if ((Access.Migration.empty() && Access.Obstacle.empty()) ||
          (!Asked.Places.empty() && none_of(Asked.Places, IsAsked)))
        continue;
      Change &Own = Changes.emplace_back(Change{Access.Where});
      for (const Edit &Each : Access.Migration)
        if (Each.Range.Length)
          Own.Extent = Each.Range;
      if (std::string Why = obstacleTo(Access, Own.Extent); !Why.empty()) {
        Own.Unwrapped = {{Access.Where, Why}};
        continue;
      }
      Own.Edits = Access.Migration;
      Own.Uses = {{0, Access.Name, false, Access.Where}};
    }
  }

  /// Gives up the function that the compiler's \p Message is about; or if that
  /// was not enough, the places that it uses.
  void blame(StringRef Message, const Migration &Result,
             ArrayRef<Change> Changes,
             const std::map<Location, std::string> &Tried) {
    SmallVector<StringRef> Parts;
    unsigned Line = 0, Column = 0;
    if (!Regex("^(.+):([0-9]+):([0-9]+): (.*)").match(Message, &Parts) ||
        !Result.Files.count(Symbol(Parts[1])) || !to_integer(Parts[2], Line) ||
        !to_integer(Parts[3], Column))
      return;
    const FileChange &File = Result.Files.at(Symbol(Parts[1]));
    size_t New = SourceText(applyEdits(File.Old, File.Edits)).lineStart(Line) +
                 Column - 1;
    Location Where{Symbol(Parts[1]), 0, 0, unsigned(New)};
    for (const Edit &Own : File.Edits)
      if (Own.Range.Offset < Where.Offset)
        Where.Offset = Where.Offset < Own.Range.Offset + Own.Text.size()
                           ? Own.Range.Offset
                           : Where.Offset + Own.Range.Length - Own.Text.size();
    for (const Change &Own : Changes) {
      if (!holds(Own.Extent, Where))
        continue;
      if (Tried.count(Own.Extent))
        for (Symbol Id : Own.Named)
          Blocked.try_emplace(
              Id, Note{Own.Extent,
                       text("a function would not compile ({0})", Parts[4])});
      Untouched.try_emplace(
          Own.Extent,
          text("its function would not compile with typed members ({0})",
               Parts[4]));
    }
  }

  Project &Code;
  const Request &Asked;
  const ProjectRoot &Root;
  std::vector<CompileJob> WithModels;
  Survey Seen;
  std::map<Symbol, Note> Blocked;
  std::map<Location, std::string> Untouched;
  DenseSet<Symbol> Hideable, EarlyStarters;
  bool Spreads = true, DeclaresMembers = true;
};

} // namespace

Expected<Migration> prepare(Project &Code, const Request &Asked) {
  return Migrator(Code, Asked).run();
}

} // namespace torch_tidy::migrate
