#include "lib/rewrite/MemberRoute.h"
#include "lib/codegen/CppText.h"
#include "lib/rewrite/Edits.h"
#include "lib/rewrite/LookupText.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// A data member on the route.
struct Stop {
  Symbol Name;
  ModuleForm Form;
};

class RouteBuilder {
public:
  RouteBuilder(const MemberHistory &History, const ModuleLookup &Lookup)
      : History(History), Code(History.Code), F(*Lookup.Access.At.F),
        Target(findLookupText(History.Modules, Lookup)),
        Class(Target ? Target->Class : Lookup.Access.Class),
        IsConst(Target && Target->OwnerIsConst),
        IsSafe(Target && Target->IsDirect && Lookup.Access.Judged.isVerified()),
        MayBeWhileBuilding(Lookup.MayBeWhileBuilding) {
    IsSafe &= !MayBeWhileBuilding || !Target || Target->Container.empty();
    if (Target && !Target->Container.empty())
      IsSafe &= History.isSettled(Target->Container,
                                  Lookup.Path.front().Held.Builder);
  }

  /// Whether a member, old or new, leads from here to \p Step.
  bool advance(const PathStep &Step);
  MemberRoute finish();

private:
  const Field *findMember(const PathStep &Step) const;
  std::optional<Stop> useMember(const PathStep &Step);
  std::optional<Stop> addMember(const PathStep &Step);
  void checkAccess(const Field &Member);
  void block(std::string Why) {
    if (Route.Obstacle.empty())
      Route.Obstacle = std::move(Why);
  }
  std::optional<std::string> ending();

  const MemberHistory &History;
  const Program &Code;
  const Function &F;
  std::optional<LookupText> Target;
  Symbol Class;
  bool IsConst;
  bool IsSafe;
  /// Until its constructor ends, a member may not hold what is registered.
  bool MayBeWhileBuilding;
  Stop Last;
  MemberRoute Route;
  std::vector<Edit> Edits;
};

/// The member of the current class that holds \p Step. A namesake is preferred.
const Field *RouteBuilder::findMember(const PathStep &Step) const {
  auto Best = [&](ArrayRef<Symbol> Ids) {
    const Field *Found = nullptr;
    for (Symbol Id : Ids)
      if (const Field *Member = Code.findField(Id);
          Code.isA(Class, Code.ownerOf(Id)->Id) &&
          formOf(Code, Code.type(Member->Type)).isHandle() &&
          (!Found || Member->Name == Step.Name))
        Found = Member;
    return Found;
  };
  if (const KeptName *Kept = Step.Held.Kept)
    for (ArrayRef<Symbol> Ids :
         {ArrayRef(Kept->AlwaysIn), ArrayRef(Kept->SometimesIn)})
      if (const Field *Member = Best(Ids))
        return Member;
  SmallVector<Symbol> Ids;
  for (const Registration *Made : Step.Held.Sources)
    append_range(Ids, History.fieldsHolding(*Made));
  return Best(Ids);
}

std::optional<Stop> RouteBuilder::useMember(const PathStep &Step) {
  if (const Field *Member = findMember(Step)) {
    checkAccess(*Member);
    IsSafe &= !MayBeWhileBuilding && Step.Held.Kept &&
              is_contained(Step.Held.Kept->AlwaysIn, Member->Id) &&
              History.isSettled(Member->Id, Step.Held.Builder) &&
              History.Known.isClosed({Class, /*IsExact=*/false, nullptr});
    // clone() registers anew, with reset() and not with a constructor.
    IsSafe &=
        Step.Held.Sources.size() < 2 ||
        all_of(
            Step.Held.Sources,
            [&](const Registration *Made) {
              return is_contained(History.fieldsHolding(*Made), Member->Id);
            });
    return Stop{Member->Name, formOf(Code, Code.type(Member->Type))};
  }
  // A layer's own members are in reach only once the layer is.
  if (!Step.Held.Builtin || Step.Held.Builtin->Is != LayerNames::AsMember ||
      (Class != Step.Owner.Class && !Code.isA(Class, Step.Owner.Class)))
    return std::nullopt;
  IsSafe &= History.isLayerMemberSettled(Step.Name) &&
            (!MayBeWhileBuilding || !Route.Missing.empty());
  SmallVector<Instance, 1> Child = modulesIn(Code, Step.Held.Item);
  return Stop{Step.Name, Child.empty()
                             ? ModuleForm{ModuleForm::Tensor}
                             : ModuleForm{ModuleForm::Holder, Child[0].Class}};
}

/// The statement that \p Made is, if a fix can put an assignment before it.
Location assignableStatement(const Registration &Made) {
  const Function &F = *Made.At.F;
  const auto *Call = Made.At.At->as<node::Call>();
  if (!Call || !Call->Written.IsDiscarded || !Call->Object ||
      Call->Arguments.empty() ||
      !asWritten(F, Call->Object->Item).At->as<node::This>())
    return {};
  // The same statement must not register other names too.
  for (SmallVector<NodeId> Pending{Call->Arguments[0].Item};
       !Pending.empty();) {
    const Node &Next = F[Pending.pop_back_val()];
    if (Next.as<node::Local>() || Next.as<node::This>() ||
        (Next.as<node::Call>() && !Next.as<node::Call>()->Function.empty()))
      return {};
    Next.forEachOperand([&](NodeId Part) {
      if (Part)
        Pending.push_back(Part);
    });
  }
  return Call->Written.Range;
}

std::optional<Stop> RouteBuilder::addMember(const PathStep &Step) {
  if (Step.Held.Sources.empty())
    return std::nullopt;
  const Registration &First = *Step.Held.Sources.front();
  const struct Class *Owner = Code.findClass(First.Owner.Class);
  const CppType &Type = memberTypeFor(Code, First);
  if (!Owner || !Code.isA(Class, Owner->Id) || Type.Id.empty())
    return std::nullopt;
  Stop Added{Symbol(toIdentifier(Step.Name.text())), formOf(Code, Type)};
  bool IsTensor = Added.Form.Is == ModuleForm::Tensor;
  Declaration Member{IsTensor ? "torch::Tensor" : Type.Spelling.str(),
                     Added.Name.str(), IsTensor ? "" : "{nullptr}", Type.Id};
  Route.Missing.emplace_back(Member, Owner->Id);

  for (Symbol Id : Code.withDerived(Owner->Id))
    if (is_contained(Code.findClass(Id)->TakenNames, Added.Name))
      block(text("{0} already has a member called '{1}'", className(Code, Id),
                 Added.Name));
  if (!Owner->NewMember ||
      !History.Known.isClosed({Owner->Id, /*IsExact=*/false, nullptr}))
    block(text("not all of {0} can be seen or edited", Owner->Name));
  else
    Edits.push_back(insertLine(*Owner->NewMember, Member.spelling() + ";"));
  for (const Registration *Made : Step.Held.Sources) {
    Location Start = assignableStatement(*Made);
    if (!Start.isValid() ||
        (!IsTensor && memberTypeFor(Code, *Made).Id != Type.Id) ||
        !Code.isA(Made->At.F->Header.Class, Owner->Id)) {
      block("its registration is not a statement that a fix can assign from");
      continue;
    }
    Start.Length = 0;
    if (none_of(Edits, [&](const Edit &Known) { return Known.Range == Start; }))
      Edits.push_back(
          {Start, ownMember(Code, *Made->At.F, Added.Name.text()) + " = "});
  }
  return Added;
}

void RouteBuilder::checkAccess(const Field &Member) {
  Symbol From = F.Header.Class, Owner = Code.ownerOf(Member.Id)->Id;
  bool IsInside =
      From == Owner || (Member.Visible == Visibility::Protected &&
                        Code.isA(From, Owner) && Code.isA(Class, From));
  if (Member.Visible != Visibility::Public && !IsInside)
    block(text("'{0}' is not public: add an accessor", Member.Name));
  for (const CppType *Part : Code.withBases(Class))
    if (const struct Class *Other = Code.findClass(Part->Id);
        Other && Other->Id != Owner && Code.isA(Other->Id, Owner) &&
        any_of(Other->Fields,
               [&](const Field &Own) { return Own.Name == Member.Name; }))
      block(text("a member of {0} hides '{1}'", Other->Name, Member.Name));
}

bool RouteBuilder::advance(const PathStep &Step) {
  // A look-up throws where a member would be null or undefined.
  IsSafe &= Step.Held.Is == Presence::Always && !Step.Held.IsChanged;
  std::optional<Stop> Next = useMember(Step);
  if (!Next && !Step.Held.Builtin)
    Next = addMember(Step);
  if (!Next)
    return false;
  Last = *Next;
  Route.Spelling += (Route.Spelling.empty() ? "" : "->") + Last.Name.str();
  Class = Last.Form.Class;
  IsConst &= Last.Form.Is != ModuleForm::Shared;
  return true;
}

/// What follows the last member, for the expression to keep its meaning.
std::optional<std::string> RouteBuilder::ending() {
  if (Last.Form.Is == ModuleForm::Tensor) {
    IsSafe &= Target->Used != LookupText::Mutate;
    if (IsConst && Target->Used == LookupText::Mutate)
      return std::nullopt;
    return Target->Used == LookupText::Object ? "." : "";
  }
  // The dictionary hands out a mutable module, even from a constant one.
  if (IsConst || (!Target->CastTo.empty() && Class != Target->CastTo))
    return std::nullopt;
  // A method of the class may hide the one of nn::Module that was called.
  if (Target->CastTo.empty())
    for (const CppType *Part : Code.withBases(Class))
      if (const struct Class *Own = Code.findClass(Part->Id))
        IsSafe &= none_of(Own->Methods, [&](const MethodDeclaration &Method) {
          return Method.Name == Target->Method;
        });
  switch (Target->Used) {
  case LookupText::Arrow:
    return "";
  case LookupText::Object:
    return "->";
  case LookupText::Pointer:
    return ".get()";
  case LookupText::Read:
    IsSafe = false; // Its type is now a pointer to the derived class.
    return Last.Form.Is == ModuleForm::Holder ? ".ptr()" : "";
  case LookupText::Mutate:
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
          ? ownMember(Code, F, Head) + Route.Spelling.substr(Head.size())
          : Target->Prefix + Route.Spelling;
  Edits.push_back({Target->Range, Typed + *End});
  Route.Repair = {
      text(Route.Missing.empty() ? "use '{0}'" : "add the member and use '{0}'",
           Route.Spelling),
      IsSafe && Route.Missing.empty(), std::move(Edits)};
  Route.KeepsBehaviour = IsSafe;
  return Route;
}

} // namespace

std::optional<MemberRoute> findRoute(const MemberHistory &History,
                                     const ModuleLookup &Lookup) {
  if (!Lookup.IsFound)
    return std::nullopt;
  // A step without a member is skipped: the next may be held directly, as a
  // container's layer can be.
  RouteBuilder Builder(History, Lookup);
  for (const PathStep &Step : ArrayRef(Lookup.Path).drop_back())
    Builder.advance(Step);
  if (!Builder.advance(Lookup.Path.back()))
    return std::nullopt;
  return Builder.finish();
}

} // namespace torch_tidy
