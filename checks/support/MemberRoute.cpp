#include "checks/support/MemberRoute.h"
#include "lib/codegen/CppText.h"
#include "lib/link/BuiltinLayers.h"

using namespace llvm;

namespace torch_tidy {

std::string ownMember(const Function &F, StringRef Name) {
  return (is_contained(F.Header.Locals, Symbol(Name)) ? "this->" + Name : Name)
      .str();
}

Edit insertLine(const Insertion &Point, StringRef Line) {
  return {Point.Where, text("{0}{1}{2}", Point.Before, Line, Point.After)};
}

namespace {

class RouteBuilder {
public:
  RouteBuilder(CheckContext &Context, const NamedAccess &Found)
      : Context(Context), Code(Context.Code), F(Found.F),
        Target(Found.Made.Replacement),
        Class(Target ? Target->Class : Found.Class),
        IsConst(Target && Target->OwnerIsConst) {}

  /// Whether a member, old or new, leads from here to \p Step.
  bool advance(PathStep Step);
  MemberRoute finish();

private:
  std::optional<DataMember> addMember(const PathStep &Step);
  void checkAccess(const PathStep &Step);
  void block(std::string Why) {
    if (Route.Obstacle.empty())
      Route.Obstacle = std::move(Why);
  }
  std::optional<std::string> ending();

  CheckContext &Context;
  const Project &Code;
  const Function &F;
  const std::optional<Rewrite> &Target;
  Symbol Class;
  bool IsConst;
  bool IsSafe = Target && Target->IsDirect;
  bool HasDefaultOptions = false; ///< Of the layer that was reached last.
  DataMember Last;
  MemberRoute Route;
  std::vector<Edit> Edits;
};

std::optional<DataMember> RouteBuilder::addMember(const PathStep &Step) {
  In<Registration> First = Step.Entries.front()->Source;
  const struct Class *Owner =
      First.Item ? Code.findClass(First->OwnerClass) : nullptr;
  if (!Owner || !Code.isA(Class, Owner->Id) || First->ItemType.empty())
    return std::nullopt;
  bool IsTensor = Step.Kind != MemberKind::Module;
  DataMember Added{Symbol(), Symbol(toIdentifier(Step.Name)), First->ItemType,
                   First->ItemClass};
  Added.Is = IsTensor ? DataMember::Tensor
             : First->ItemType.text().starts_with("std::shared_ptr")
                 ? DataMember::Shared
                 : DataMember::Holder;
  std::string Declaration = text("{0} {1}", Added.Type, Added.Name);
  Route.Missing.emplace_back(Declaration, Owner->Name);
  IsSafe = false;

  for (Symbol Id : Code.withDerived(Owner->Id))
    if (is_contained(Code.findClass(Id)->TakenNames, Added.Name))
      block(text("{0} already has a member called '{1}'", Code.className(Id),
                 Added.Name));
  if (!Owner->NewMember ||
      !Context.Modules.isClosed({Candidate::Object, Owner->Id}))
    block(text("not all of {0} can be seen or edited", Owner->Name));
  else
    Edits.push_back(insertLine(*Owner->NewMember,
                               Declaration + (IsTensor ? ";" : "{nullptr};")));
  for (const Registered *Entry : Step.Entries) {
    In<Registration> Made = Entry->Source;
    if (!Made.Item || !Made->Statement.isValid() ||
        Made->ItemType != Added.Type ||
        !Code.isA(Made.F->Header.Class, Owner->Id) ||
        !Context.Values.constantName(Made->Name, *Made.F)) {
      block("its registration is not a statement that a fix can assign from");
      continue;
    }
    Location Start = Made->Statement;
    Start.Length = 0;
    Edits.push_back({Start, ownMember(*Made.F, Added.Name.text()) + " = "});
  }
  return Added;
}

void RouteBuilder::checkAccess(const PathStep &Step) {
  const DataMember &Member = *Step.Member;
  Symbol From = F.Header.Class;
  bool IsInside = From == Step.MemberOwner ||
                  (Member.Visible == DataMember::Protected &&
                   Code.isA(From, Step.MemberOwner) && Code.isA(Class, From));
  if (Member.Visible != DataMember::Public && !IsInside)
    block(text("'{0}' is not public: add an accessor", Member.Name));
  for (Symbol Id : Code.withBases(Class))
    if (const struct Class *Other = Code.findClass(Id);
        Other && Id != Step.MemberOwner && Code.isA(Id, Step.MemberOwner) &&
        any_of(Other->Members, [&](auto &M) { return M.Name == Member.Name; }))
      block(text("a member of {0} hides '{1}'", Other->Name, Member.Name));
  IsSafe &= !Step.MemberIsReassigned;
}

bool RouteBuilder::advance(PathStep Step) {
  Step.Member = nullptr;
  Context.Modules.findMember(Step, Class);
  // A layer's own members are in reach only once the layer is.
  if (Step.Member && Step.MemberOwner.empty() && !Code.isA(Class, Step.Class))
    return false;
  if (Step.Member)
    checkAccess(Step);
  std::optional<DataMember> Next = Step.Member ? *Step.Member : addMember(Step);
  if (!Next)
    return false;
  // A look-up throws where a member would be null or undefined.
  IsSafe &= all_of(Step.Entries, [&](const Registered *Entry) {
    if (!Entry->Source.Item)
      return HasDefaultOptions &&
             (Step.Name == "weight" || Step.Name == "bias");
    return Entry->Source.F->Header.Is == FunctionHeader::Constructor &&
           implies(Entry->Source.F->Values, TrueValue, Entry->Source->At.Guard);
  });
  HasDefaultOptions = all_of(Step.Entries, [](const Registered *Entry) {
    return all_of(Entry->Items, [](const Candidate &Layer) {
      const BuiltinLayer *Row = findBuiltinLayer(Layer.Text.text());
      return Row && (Row->Traits & BuiltinLayer::Stateful) && Layer.Id.Made &&
             Layer.Id.Made->Number;
    });
  });
  Last = *Next;
  Route.Spelling += (Route.Spelling.empty() ? "" : "->") + Last.Name.str();
  Class = Last.ModuleClass;
  IsConst &= Last.Is != DataMember::Shared;
  return true;
}

/// What follows the last member, for the expression to keep its meaning.
std::optional<std::string> RouteBuilder::ending() {
  if (Last.Is == DataMember::Tensor) {
    IsSafe &= Target->Used != Rewrite::Mutate;
    if (IsConst && Target->Used == Rewrite::Mutate)
      return std::nullopt;
    return Target->Used == Rewrite::Object ? "." : "";
  }
  // The dictionary hands out a mutable module, even from a constant one.
  if (IsConst || (!Target->CastTo.empty() && Class != Target->CastTo))
    return std::nullopt;
  switch (Target->Used) {
  case Rewrite::Arrow:
    return "";
  case Rewrite::Object:
    return "->";
  case Rewrite::Pointer:
    return ".get()";
  case Rewrite::Read:
    IsSafe = false; // Its type is now a pointer to the derived class.
    return Last.Is == DataMember::Holder ? ".ptr()" : "";
  case Rewrite::Mutate:
    break;
  }
  return std::nullopt;
}

MemberRoute RouteBuilder::finish() {
  std::optional<std::string> End = Target ? ending() : std::nullopt;
  if (!End || !Route.Obstacle.empty())
    return Route;
  StringRef Head = StringRef(Route.Spelling).split("->").first;
  std::string Typed =
      Target->Prefix.empty()
          ? ownMember(F, Head) + Route.Spelling.substr(Head.size())
          : Target->Prefix.str() + Route.Spelling;
  Edits.push_back({Target->Range, Typed + *End});
  Route.Repair = {
      text(Route.Missing.empty() ? "use '{0}'" : "add the member and use '{0}'",
           Route.Spelling),
      IsSafe, std::move(Edits)};
  return Route;
}

} // namespace

std::optional<MemberRoute> findRoute(CheckContext &Context,
                                     const NamedAccess &Found) {
  ArrayRef<PathStep> Steps = Found.Path.Steps;
  if (Found.Path.Is != Resolution::Found ||
      Steps.size() != Found.Name->text().count('.') + 1)
    return std::nullopt;
  // A step without a member is skipped: the next may be held directly, as a
  // container's layer can be.
  RouteBuilder Builder(Context, Found);
  for (const PathStep &Step : Steps.drop_back())
    Builder.advance(Step);
  if (!Builder.advance(Steps.back()))
    return std::nullopt;
  return Builder.finish();
}

} // namespace torch_tidy
