/// \file
/// Makes passes over each declaration of a translation unit, until one needs no
/// more concessions.

#include "lib/migrate/HiddenCode.h"
#include "lib/migrate/Pass.h"
#include "lib/migrate/Places.h"
#include "lib/support/Text.h"

using namespace clang;

namespace torch_tidy::migrate {

static std::optional<Typed> visit(Pass &P, const Expr *E,
                                  const std::string *Untouched) {
  if (std::optional<Typed> Module = visitModule(P, E))
    return Module;
  std::optional<MemberCall> Call = MemberCall::of(E);
  if (P.Conceded.Stopped.contains(E))
    return std::nullopt;
  if (!Call)
    return visitLocal(P, E);
  const Typed *Object = P.typed(Call->Object);
  if (!Object || Object->Is == Typed::Final ||
      (Object->Is == Typed::Module && Call->Member &&
       !Call->Member->isArrow() && !formatOf(bare(Call->Object)->getType())))
    return std::nullopt;
  if (Untouched) {
    P.stop(E, *Untouched);
    return std::nullopt;
  }
  std::optional<Typed> Result = Object->Is <= Typed::MaybeMethod
                                    ? visitAccess(P, *Call, *Object)
                                    : visitPart(P, *Call, *Object);
  if (Result)
    P.take(Call->Object);
  return Result;
}

static void makePass(Pass &P, const DeclaratorDecl &Owner,
                     const std::string *Untouched) {
  std::vector<const Expr *> Visited;
  size_t Before = P.Conceded.size();
  for (const Stmt *S : P.Code.Nodes) {
    const auto *E = dyn_cast<Expr>(S);
    std::optional<Typed> Own =
        E && bare(E) == E ? visit(P, E, Untouched) : std::nullopt;
    if (P.Text.takeFailure())
      P.stop(E, "a macro or a directive is in the way");
    if (!Own)
      continue;
    Visited.push_back(E);
    keepInLocal(P, E, P.Values[E] = std::move(*Own));
  }
  // What is conceded now may be all that the rest needs.
  if (P.Conceded.size() != Before)
    return;
  checkStacks(P);
  retypeLocals(P);
  fillPlaces(P);
  for (const Expr *E : Visited) {
    if (P.Taken.contains(E))
      continue;
    if (const Typed &Own = P.Values.at(E); Own.Is == Typed::Module)
      unwrap(P, E);
    else
      settle(P, E, Own);
    if (P.Text.takeFailure())
      P.stop(E, "a macro is in the way");
  }
  retypePlaces(P, Owner);
  for (const std::function<void()> &Move : P.Deferred)
    Move();
}

/// From the name of \p D, which is where each of its instances is too.
static Location extentOf(const Decl &D, SourceMap &Sources) {
  const SourceManager &SM = D.getASTContext().getSourceManager();
  Location Extent = Sources.locate(SM.getExpansionLoc(D.getLocation())),
           End = Sources.locate(SM.getExpansionRange(D.getEndLoc()).getEnd());
  Extent.Length =
      std::max(End.Offset + End.Length, Extent.Offset) - Extent.Offset;
  return Extent;
}

static void notePlacesInSight(Pass &P, const DeclaratorDecl &Owner,
                              HiddenCode &Hidden) {
  SmallVector<const ValueDecl *> Places;
  llvm::append_range(Places, placesOf(Owner, P.Code));
  const auto *Class = dyn_cast<CXXRecordDecl>(Owner.getDeclContext());
  if (Class && isa<FunctionDecl>(Owner))
    llvm::append_range(Places, Class->fields());
  for (const Expr *E : llvm::make_first_range(P.Values))
    if (const ValueDecl *Named = namedBy(E); Named && P.classOfPlace(*Named)) {
      Places.push_back(Named);
      P.Result.Named.push_back(idOfPlace(*Named, P.Sources));
    }
  for (const ValueDecl *Each : Places)
    if (P.classOfPlace(*Each))
      Hidden.notePlace(
          *Each, extentOf(isa<FieldDecl>(Owner) ? *cast<Decl>(Class) : Owner,
                          P.Sources));
}

std::vector<Change> rewrite(ASTContext &AST, const ProjectRoot &Root,
                            ArrayRef<SourceRange> Skipped, const Plan &Agreed) {
  SourceMap Sources(AST, Root);
  HiddenCode Hidden(AST, Sources, Skipped);
  std::vector<Change> All;
  forEachDeclaration(AST, Sources, [&](const DeclaratorDecl &Owner) {
    Body Code(Owner);
    Location Extent = extentOf(Owner, Sources);
    std::optional<std::string> Untouched;
    if (auto Known = Agreed.Untouched.find(Extent);
        Known != Agreed.Untouched.end())
      Untouched = Known->second;
    else if (Owner.isTemplated())
      Untouched = "its template has no instance";
    llvm::StringSet<> Names = Hidden.read(Code, Extent);
    for (Concessions Conceded;;) {
      size_t Before = Conceded.size();
      Pass P(Agreed, Sources, Code, Conceded, Names);
      makePass(P, Owner, Untouched ? &*Untouched : nullptr);
      if (Conceded.size() != Before)
        continue;
      std::optional<std::vector<Edit>> Edits = P.Text.finish();
      if (!Edits && !Untouched) {
        Untouched = "the edits to its function overlap";
        continue;
      }
      notePlacesInSight(P, Owner, Hidden);
      P.Result.Extent = Extent;
      P.Result.Is = Owner.isTemplated() ? Change::OfPattern : Change::Ordinary;
      P.Result.Edits = Edits.value_or(std::vector<Edit>());
      if (!P.Values.empty() || !P.Result.Edits.empty() ||
          !P.Result.Blocked.empty())
        All.push_back(std::move(P.Result));
      break;
    }
  });
  llvm::append_range(All, Hidden.unwrapUses());
  return All;
}

} // namespace torch_tidy::migrate
