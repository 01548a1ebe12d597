#include "lib/link/Members.h"
#include "lib/link/Frame.h"
#include "lib/link/Losing.h"
#include "lib/link/Shape.h"
#include "lib/link/Trace.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace torch_tidy {

/// After this many passes, a member that still grows is lost.
constexpr unsigned MostMemberPasses = 5;

static const Cause *pending() {
  static const Cause NotYet{Cause::Failed, {}, Symbol("it is not known yet")};
  return &NotYet;
}

/// Whether it holds only what a user of the class could as well have put there.
static bool isPlain(const Value &Shape) {
  return all_of(Shape, [](const Alternative &Next) {
    const Datum &Is = Next.Is;
    return (!Is.is<Term>() && !Is.is<Callee>()) ||
           ((Is.is<Vague>() || Is.is<Real>() || Is.is<List>() ||
             Is.is<Prefixed>() || Is.is<PointerTo>()) &&
            all_of(Is.parts(), isPlain));
  });
}

static bool isUnset(const Value &Shape) {
  return all_of(Shape, [](const Alternative &Next) {
    return Next.Is.is<Null>() ||
           (Next.Is.is<PointerTo>() && isUnset(Next.Is.parts()[0]));
  });
}

/// Whether it is one of several objects that a domain tells apart. Which it is
/// says what can be asked of it, as the answer to a probe does.
static bool hasSeveralMakers(const Value &Shape) {
  SmallPtrSet<const Maker *, 2> Makers;
  forEachInside(Shape, [&](const Datum &Part) {
    if (const auto *Object = Part.as<Instance>(); Object && Object->Made)
      Makers.insert(Object->Made);
  });
  return Makers.size() > 1;
}

static bool hasCallersChoice(const Rules &Meanings, const Value &Shape) {
  bool Found = false;
  forEachInside(Shape, [&](const Datum &Part) {
    for (Domain *Subject : Meanings.domains())
      Found |= Subject->isCallersChoice(Part);
  });
  return Found;
}

Value Members::valueOf(Frame &Run, Symbol Id, const Cause *Why) {
  const Field *Member = Code.findField(Id);
  const Global *Variable = Code.findGlobal(Id);
  if (!Member && !Variable)
    return Run.unknown(Code.type(Id), Why);
  const CppType &T = Code.type(Member ? Member->Type : Variable->Type);
  Run.consult();
  Wanted.insert(Id);
  Knowledge Own = Known.lookup(Id);
  if (!Settled.contains(Id) || Own.IsPending) {
    GavePending = true;
    return Run.unknown(T, pending());
  }

  Location Where = Member ? Member->Where : Location();
  StringRef Name = (Member ? Member->Name : Variable->Name).text();
  bool IsInput = Why->Is == Cause::Input;
  bool IsConst = Member ? Member->IsConst : Variable->IsConst;
  bool SeesAll = Member ? Code.seesAllOf(*Code.ownerOf(Id))
                        : Code.isWhole() || !Variable->IsExternal ||
                              (IsConst && !Own.Shape.empty());
  const Cause *Unseen = Cause::of(Cause::Probe, Where,
                                  "code out of sight may set '" + Name + "'");
  if (isUnset(Own.Shape)) {
    if (IsInput && SeesAll)
      return Run.unknown(T, Why);
    Cause Unset = SeesAll && Why != Frame::madeByProject() ? *Why : *Unseen;
    Unset.IsUnset = true;
    return Run.unknown(T, intern(Unset));
  }

  const Cause *Several = nullptr;
  if ((IsInput || !Code.isWhole()) &&
      hasCallersChoice(Run.Meanings, Own.Shape)) {
    Several =
        Cause::of(Cause::Probe, Where,
                  "another caller may load another file into '" + Name + "'");
    Own.Shape = join(Own.Shape, makeTerm(Vague{Several}));
  }

  bool AboutModel = isAboutModel(Own.Shape);
  bool IsOpen = Member && Member->Visible == Visibility::Public && !IsConst &&
                Why != Frame::madeByProject();
  if (IsOpen && !AboutModel && isPlain(Own.Shape))
    return Run.unknown(T, Why);
  if (!SeesAll && !(IsConst && Member))
    Own.Shape = join(Own.Shape, makeTerm(Vague{Unseen}));
  else if (IsOpen && !IsInput && !Run.Meanings.isRecord(T))
    Own.Shape = join(Own.Shape, makeTerm(Vague{Why}));

  // A user of the class chooses its state, by the methods that they call. But
  // its members need not vary apart, so all are views of one input.
  bool MayGuard = AboutModel || !SeesAll || hasSeveralMakers(Own.Shape);
  if (!Several)
    Several = Cause::of(MayGuard ? Cause::Probe : Cause::Lost, Where,
                        "'" + Name + "' is given several values");
  unsigned Views = 0;
  auto StateOf = [&](Bounds Range) {
    static const Symbol State("state");
    Datum Parts[] = {Run.Symbols.derive(State, {}, Cause::input()),
                     Run.Symbols.fresh(Cause::input()), Integer{Views++}};
    return Run.Symbols.derive(Id, Parts, Cause::input(), Range);
  };
  IsInput &= Several->Is == Cause::Lost;
  return instantiate(
      Run, Own.Shape, &T,
      [&](const Datum &Option) {
        bool IsSwitch = Option.is<Null>() || Option.is<Integer>();
        return IsInput && IsSwitch ? ~Run.Symbols.less(StateOf(Boolean), 1)
                                   : Run.Symbols.freshCondition(Several);
      },
      [&](const Cause *Source, const CppType *Type) -> Value {
        if (Source->Is == Cause::Input && !IsInput && Type &&
            Type->Is != CppType::Record && Type->Is != CppType::Pointer &&
            Type->Is != CppType::Reference)
          Source = Several;
        if (Source->Is == Cause::Input && Type && Type->Is != CppType::Record &&
            Type->Is != CppType::Pointer && Type->Is != CppType::Reference &&
            !Type->HasGaps)
          return StateOf(boundsOf(*Type));
        return Run.unknown(Type ? *Type : Code.type(Symbol()), Source);
      });
}

/// \p Shape in the worlds \p When, less what came from members not yet known.
/// If none was \p Pending, such a part came from a failure, and is lost.
static Value settledPart(const Value &Shape, Condition When, bool Pending) {
  Value Result;
  for (const Alternative &Next : Shape) {
    if (const auto *Vacant = Next.Is.as<Vague>();
        Vacant && Vacant->Why->Is == Cause::Failed) {
      if (!Pending)
        Result.add(Next.When & When,
                   makeTerm(Vague{Cause::of(Cause::Probe, Vacant->Why->Where,
                                            Vacant->Why->Why.text())}));
      continue;
    }
    // To use a member that was never set is undefined, so no correct path does.
    if (Next.Is.is<Vague>() && Next.Is.as<Vague>()->Why == neverSet())
      continue;
    std::vector<Value> Parts;
    for (const Value &Part : Next.Is.parts())
      Parts.push_back(settledPart(Part, Condition::always(), Pending));
    if (Parts.empty())
      Result.add(Next.When & When, Next.Is);
    else if (none_of(Parts, std::mem_fn(&Value::empty)))
      Result.add(Next.When & When, Next.Is.withParts(std::move(Parts)));
  }
  return Result;
}

bool Members::learnRefusals(const Trace &Seen) {
  bool Changed = false;
  for (const Activation *Run : Seen.activations()) {
    if (!Run->F || Run->IsAbandoned || Run->Returns.isNever())
      continue;
    Condition Refused = ~Run->Returns.may().inFact();
    Condition &Known = Refusals[Run->F->Header.Class];
    if (!Run->F->Header.Class.empty() && !Refused.implies(Known) &&
        all_of(Refused.variables(),
               [](VariableId World) { return World < ModelVariables; })) {
      Known |= Refused;
      Changed = true;
    }
  }
  return Changed;
}

bool Members::learn(const Trace &Seen) {
  EverSet.clear();
  for (const Found<Assigned> &Store : Seen.facts<Assigned>(Trace::Unguarded))
    if (!Store->Item.only<Null>())
      EverSet.insert(Store->Field);
  // On the first pass, the domains know nothing either.
  bool Pending = ++Passes == 1 || GavePending;
  GavePending = false;
  MapVector<Symbol, Knowledge> Found;
  for (const auto &Store : Seen.facts<Held>(Trace::Unguarded)) {
    Value Shape = settledPart(Store->Item, Store.At->When.may(), Pending);
    // A value that is stored under a probe remembers its answer.
    if (Condition When = Store.At->When;
        !Shape.empty() &&
        When.given(Condition::actual()) != When.given(~Condition::actual()))
      Shape.add(~Condition::actual(),
                makeTerm(Vague{
                    Cause::of(Cause::Probe, {}, "it is set under a probe")}));
    Knowledge &Own = Found[Store->Field];
    Own.IsPending |= Shape.empty() && Pending;
    Own.Shape = join(Own.Shape, Shape);
  }

  // A run that was given up has no facts, and may have set what it names.
  DenseSet<const Function *> GivenUp;
  for (const Activation *Run : Seen.activations())
    if (Run->IsAbandoned && Run->F && GivenUp.insert(Run->F).second)
      for (const Node &Next : Run->F->Nodes) {
        const auto *Member = Next.as<node::Member>();
        const auto *Variable = Next.as<node::Global>();
        if (Variable || (Member && !Member->IsOnlyRead)) {
          Value &Shape = Found[Member ? Member->Id : Variable->Id].Shape;
          Shape =
              join(Shape,
                   makeTerm(Vague{Cause::of(
                       Cause::Probe, Next.Where,
                       "a function that is too large to follow may set it")}));
        }
      }

  bool Grew = false;
  SmallVector<Symbol> Stuck;
  for (auto &[Id, New] : Found) {
    Knowledge &Old = Known[Id];
    bool IsUsed = Wanted.contains(Id);
    Value Shape = join(Old.Shape, New.Shape, /*Widens=*/Passes > 2);
    if (Shape != Old.Shape && Passes > MostMemberPasses)
      Shape = join(makeTerm(Vague{Cause::of(Cause::Probe, {},
                                            "its values do not settle")}),
                   Old.Shape);
    bool WasSettled = Old.Shape.size() && Old.Shape.begin()->Is.is<Vague>() &&
                      Passes > MostMemberPasses + 1;
    Grew |= IsUsed && Shape != Old.Shape && !WasSettled;
    Old = {Shape, New.IsPending && isUnset(Shape)};
    if (Old.IsPending && IsUsed)
      Stuck.push_back(Id);
  }
  for (Symbol Id : Wanted)
    Grew |= Settled.insert(Id).second;
  if (!Grew || Passes > MostMemberPasses)
    for (Symbol Id : Stuck) {
      Known[Id] = {makeTerm(
          Vague{Cause::of(Cause::Probe, {},
                          "it is set from something that fails or is lost")})};
      Grew = true;
    }
  return learnRefusals(Seen) || Grew;
}

} // namespace torch_tidy
