#include "checks/support/CheckContext.h"
#include "lib/domains/model/Access.h"
#include "lib/domains/python/NamedAccesses.h"
#include "lib/domains/shapes/Children.h"
#include "lib/domains/shapes/Fittings.h"
#include "lib/domains/shapes/ShapeDomain.h"
#include "lib/libraries/Libraries.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

Vocabulary::Vocabulary(const Program &Code, Models &Bound,
                       const Config &Options)
    : Scripts(Code, Bound), Entries(Code, Bound), Headers(Code),
      Python(Code, Options), Modules(Code, Options), Gpu(Code, Options.Gpu),
      Meanings(Code) {
  Meanings.addDomain(Gpu);
  Meanings.addDomain(Scripts);
  Meanings.addDomain(Entries);
  Meanings.addDomain(Headers);
  Meanings.addDomain(Python);
  Meanings.addDomain(Modules);
  Meanings.add(Modules.configuredTypes());
  addLibraries(Meanings);
}

CheckContext::CheckContext(const Program &Code, Models &Bound,
                           const Config &Options)
    : Code(Code), Bound(Bound), Options(Options), Known(Code, Bound, Options),
      Linked(Code, Known.Meanings), Seen(Linked.trace()), Proofs(judge()) {
  for (const ScriptAccess &Access : Scripted.all())
    NamedAccesses.push_back(Access.Named);
  for (const ModuleLookup &Lookup : make_second_range(ModuleLookups))
    NamedAccesses.push_back(Lookup.Access);
  listPythonAccesses(Known.Python, Seen, NamedAccesses);
}

std::vector<Finding> CheckContext::runChecks() {
  for (const CheckInfo &Check : allChecks())
    if (selectsCheck(Options.Checks, Check.Name)) {
      Running = &Check;
      Check.Decide(*this);
    }
  return {std::make_move_iterator(Findings.begin()),
          std::make_move_iterator(Findings.end())};
}

Finding &CheckContext::report(const Location &Where, Symbol Scope,
                              std::string Message) {
  return Findings.emplace_back(Finding{Symbol(Running->Name), Running->Level,
                                       Where, std::move(Message), Scope});
}

bool CheckContext::isReported(const Verdict &Judged) const {
  return any_of(Judged.Faults, [&](Symbol Check) {
    return selectsCheck(Options.Checks, Check.text());
  });
}

ArrayRef<HookContract> CheckContext::commHooks() {
  if (!CommHooks)
    CommHooks = judgeCommHooks(Code, Linked, followingBuckets(Known.Meanings));
  return *CommHooks;
}

const MemberRoute *CheckContext::routeOf(const NamedAccess &Found) {
  if (Found.Is != NamedAccess::Registry)
    return nullptr;
  auto [Entry, IsNew] = Routes.try_emplace(Found.At.At);
  if (IsNew)
    Entry->second =
        findRoute(ModuleMembers, ModuleLookups.find(Found.At.At)->second);
  return Entry->second ? &*Entry->second : nullptr;
}

ArrayRef<Suggestion> CheckContext::suggestionsFor(const NamedAccess &Found) {
  if (!Suggested)
    Suggested.emplace(*this);
  return Suggested->of(Found);
}

/// Models that fail alike are named together.
static std::string wordFault(ArrayRef<const Conviction *> Alike) {
  std::vector<std::string> Subjects;
  for (const Conviction *Next : Alike)
    if (!Next->Why->Subject.empty() &&
        !is_contained(Subjects, Next->Why->Subject.text()))
      Subjects.push_back(Next->Why->Subject.str());
  const Fault &Why = *Alike.front()->Why;
  return Why.Before + (Subjects.size() > 1 ? "each of " : "") +
         listInProse(Subjects) + Why.After;
}

/// The step of a copy constructor that leads to \p Wrong, if that is a fault of
/// registration. Only the second link follows what a copy has registered.
static Site stepInCopy(const Program &Code, const Conviction &Wrong) {
  SmallVector<Site> Steps{Wrong.At};
  for (const Trail *Call = Wrong.Calls; Call; Call = Call->Inner)
    Steps.push_back(Call->Call);
  for (Site Step : Steps)
    if (const Function &F = *Step.F;
        Wrong.Why->Check.text() == "torch-invalid-registration" &&
        F.Header.Is == FunctionHeader::Constructor && F.ParameterCount == 1 &&
        Code.referred(Code.type(F.Variables[0].Type)).Id == F.Header.ThisType)
      return Step;
  return {};
}

static ShapeVerdicts judgeShapes(Linker &Linked, Vocabulary &Known) {
  ShapeDomain Shapes(Linked);
  Rules Meanings = followingTensors(Known.Meanings);
  Meanings.addDomain(Shapes);
  SaveAndRestore Listing(Known.Modules.OnChange, &listChange);
  SaveAndRestore Unloaded(Known.Scripts.KeepsUnloaded, true);
  const Linker &Again = Shapes.link(Meanings);
  Judge Second(Again);
  ShapeVerdicts All;
  for (const Conviction &Next : Second.convictions())
    if (Shapes.owns(Next.Why))
      All.Convictions.push_back(Next);
    else if (Site Step = stepInCopy(Linked.code(), Next); Step.At)
      All.Convictions.emplace_back(Next).Blamed = Step;
  for (const auto &Call : Again.trace().facts<UnprovedTensors>())
    All.Unproved.push_back(Call.At->At);
  return All;
}

/// The tensors that a package or a program is given are part of its signature.
Judge CheckContext::judge() {
  Judge First(Linked);
  if (none_of(Bound.all(), [](const BoundModel *Model) {
        return Model->Contents.hasEntries();
      }))
    return First;
  OfShapes = judgeShapes(Linked, Known);
  for (const Conviction &Next : OfShapes->Convictions)
    if (First.verdictOn(Next.At).IsReached)
      First.amend(Next.At, nullptr, Next.Why->Check);
  for (Site Call : OfShapes->Unproved)
    First.amend(Call, Cause::of(Cause::Lost, Call.where(),
                                "its tensors are not proved to suit the "
                                "package, which does not test them"));
  return First;
}

std::vector<const Conviction *> CheckContext::convictions() {
  if (!OfShapes && Running->Name != UnknownMember)
    OfShapes = judgeShapes(Linked, Known);
  std::vector<const Conviction *> Own;
  for (const Conviction &Next : allConvictions())
    if (Next.Why->Check.text() == Running->Name)
      Own.push_back(&Next);
  return Own;
}

void CheckContext::reportConvictions() {
  std::vector<const Conviction *> Own = convictions();
  stable_sort(Own, [](auto *A, auto *B) { return A->Level > B->Level; });
  using Wordings = MapVector<std::string, std::vector<const Conviction *>,
                             std::map<std::string, unsigned>>;
  MapVector<std::pair<const Node *, const Node *>, Wordings> Groups;
  DenseMap<Symbol, const Conviction *> Firsts;
  for (const Conviction *Next : Own)
    if (const Conviction *&First = Firsts[Next->Why->Root];
        !First ||
        (Next->Level == First->Level && Next->At.where() < First->At.where()))
      First = Next;
  erase_if(Own, [&](const Conviction *Next) {
    const Conviction &First = *Firsts.at(Next->Why->Root);
    return !Next->Why->Root.empty() &&
           (First.At.At != Next->At.At || First.Blamed.At != Next->Blamed.At);
  });
  for (const Conviction *Next : Own)
    Groups[{Next->At.At, Next->Blamed.At}]
          [Next->Why->Before + '\0' + Next->Why->After]
              .push_back(Next);

  for (const Wordings &Group : make_second_range(Groups)) {
    const Conviction &First = *Group.front().second.front();
    Finding &Report = report(First.At, wordFault(Group.front().second));
    Report.Level = First.Level;
    if (First.Blamed.At)
      Report.Blamed = {First.Blamed.F->Header.Name, First.Blamed.where()};
    noteCallers(Report, First.Calls);
    for (const auto &Alike : make_second_range(Group)) {
      const Fault &Why = *Alike.front()->Why;
      if (Alike.front() != &First)
        Report.note(wordFault(Alike));
      if (Why.Related.isValid())
        Report.note(Why.Related, Why.RelatedNote);
      append_range(Report.Notes, Why.Steps);
      if (!Why.Advice.empty())
        Report.note(Why.Advice);
    }
    append_range(Report.Notes, First.Reservations);
  }
}

void noteCallers(Finding &Found, const Trail *Calls) {
  // The ends of a long chain say who starts it and where it arrives.
  constexpr size_t MostAtEachEnd = 8;
  std::vector<const Trail *> Steps;
  for (; Calls; Calls = Calls->Inner)
    if (Calls->Call.where().isValid())
      Steps.push_back(Calls);
  if (Steps.size() > 2 * MostAtEachEnd)
    Steps.erase(Steps.begin() + MostAtEachEnd, Steps.end() - MostAtEachEnd);
  for (const Trail *Step : Steps) {
    const FunctionHeader &Callee = Step->Callee->Header;
    Found.Notes.push_back(
        {Step->Call.where(),
         text("'{0}' calls {1} here", Step->Call.F->Header.Name,
              Callee.Is == FunctionHeader::Lambda ? "a lambda"
                                                  : text("'{0}'", Callee.Name)),
         /*IsStep=*/true});
  }
}

} // namespace torch_tidy
