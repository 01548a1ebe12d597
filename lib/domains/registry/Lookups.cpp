#include "lib/domains/registry/Lookups.h"
#include "lib/domains/registry/Registry.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static const CppType &anyType(Frame &Run) { return Run.Code.type(Symbol()); }

static Fault faultOf(StringRef Check, OnMiss Miss, std::string Message,
                     std::string Advice) {
  Fault Why{Symbol(Check), Symbol(Miss == OnMiss::Throws ? "c10::Error" : "")};
  Why.Before = std::move(Message);
  Why.Advice = std::move(Advice);
  Why.IsRisk = Miss == OnMiss::MayCrash;
  return Why;
}

OnMiss useOfPointer(Frame &Run) {
  const NodeUses &Uses = Run.domain<Registry>().Uses;
  return Uses.dereferenceOf(Run.Now).By.At ? OnMiss::Crashes
         : Uses.isKeptUntested(Run.Now)    ? OnMiss::MayCrash
                                           : OnMiss::Copes;
}

static std::string switchesOf(const LayerNames &Row) {
  std::vector<std::string> Switches;
  for (StringRef Name : split(Row.Options, ' '))
    if (!Name.empty())
      Switches.push_back(text("{0}()", Name));
  if (Row.Is == LayerNames::Numbered)
    Switches.insert(Switches.end(), {"num_layers()", "bidirectional()"});
  return listInProse(Switches);
}

namespace {

/// In the place of an entry: the name at Depth of the path is not in Module.
struct Missing {
  Instance Module;
  unsigned Depth;
};

/// One walk down a path. It gives a ModuleEntry, a Missing or an Unknown.
class Walk {
public:
  Walk(Frame &Run, const Layouts &Known, MemberKind Kind, StringRef Path,
       bool Recurses)
      : Run(Run), Known(Known), Kind(Kind), Path(Path) {
    if (Recurses)
      Path.split(Names, '.');
    else
      Names = {Path};
  }

  Value from(ModuleRef Module, unsigned Depth = 0) {
    // Its constructor takes keys with dots in them.
    if (Depth + 1 < Names.size() && Kind == MemberKind::Parameter &&
        Run.Code.findBase(Run.Code.type(instanceOf(Run, Module).Class),
                          "torch::nn::ParameterDictImpl"))
      return Run.Symbols.fresh(
          Run.lostHere("a ParameterDict's key may hold a dot", Cause::Probe));
    Value Found = step(Module, Depth);
    if (Depth + 1 == Names.size())
      return Found;
    return Run.each(Found, [&](const Datum &Entry) -> Value {
      if (!Entry.is<ModuleEntry>())
        return Entry;
      return eachModule(
          Run, Entry.parts()[0], anyType(Run),
          [&](ModuleRef Child) { return from(Child, Depth + 1); });
    });
  }

  std::string advise(const Missing &Gap) const {
    StringRef Name = Names[Gap.Depth];
    StringRef Before = Path.take_front(Name.data() - Path.data());
    StringRef After = Path.substr(Before.size() + Name.size());
    MemberKind Wanted = kindAt(Gap.Depth);
    std::vector<std::string> Others = Known.namesOf(Gap.Module, Wanted);
    if (Wanted == MemberKind::Element)
      return text("it has {0}, counted from 0",
                  counted(Others.size(), "element"));
    if (const LayerNames *Row =
            Known.find(Gap.Module, Wanted, Symbol(Name)).Builtin)
      return text("the options of this {0} leave '{1}' out: see {2}",
                  className(Run.Code, Gap.Module.Class), Name,
                  switchesOf(*Row));
    if (is_contained(Others, Name))
      return text("'{0}{1}' is registered elsewhere, but not on the way here",
                  Before, Name);
    for (MemberKind Other :
         {MemberKind::Parameter, MemberKind::Buffer, MemberKind::Module})
      if (is_contained(Known.namesOf(Gap.Module, Other), Name))
        return text("'{0}{1}' is a {2}, not a {3}", Before, Name,
                    toString(Other), toString(Wanted));
    if (std::optional<std::string> Nearest = nearestName(Name, Others))
      return text("did you mean '{0}{1}{2}'?", Before, *Nearest, After);
    return text("{0} registers {1}", className(Run.Code, Gap.Module.Class),
                Others.empty() ? text("no {0} of that name", toString(Wanted))
                               : text("only these {0}s: {1}", toString(Wanted),
                                      listInProse(Others)));
  }

private:
  MemberKind kindAt(unsigned Depth) const {
    return Depth + 1 == Names.size() ? Kind : MemberKind::Module;
  }

  /// \p Entry where the name is there. Each test of one name of one module
  /// gives the same answer, so that a probe guards a look-up.
  Value perhaps(const Datum &Anchor, unsigned Depth, const Datum &Entry,
                const Cause *Why) {
    static const Symbol Has("has");
    StringRef Upto = Path.take_front(Names[Depth].end() - Path.begin());
    Unknown IsThere = Run.Symbols.derive(
        Has, {Anchor, String{Symbol(Upto)}, Integer{int64_t(kindAt(Depth))}},
        Why, Boolean);
    return Value::choice(Run.truth(IsThere), Entry, Run.Symbols.fresh(Why));
  }

  Value step(ModuleRef Module, unsigned Depth) {
    if (isPending(Run, Module.Whole))
      return Run.Symbols.fresh(Run.identityOf(Module.Whole).Unseen);
    Instance Own = instanceOf(Run, Module);
    MemberKind Wanted = kindAt(Depth);
    Symbol Name(Names[Depth]);
    Datum Absent = makeTerm(Missing{Own, Depth});
    return Run.each(
        entryOf(Run, Module.Whole, Wanted, Name),
        [&](const Datum &Slot) -> Value {
          // A child that the layouts supply is another object each time.
          if (!Anchor || !IsInLayouts)
            Anchor = Slot.is<Unknown>() ? Slot : Integer{Module.Whole.Object};
          bool IsThere = Slot.is<ModuleEntry>();
          if (Slot.is<Unknown>() ||
              Known.mayChangeUnseen(Own, Wanted, Name, IsThere))
            return fromLayouts(Own, Depth, /*MayBeCertain=*/!Slot.is<Null>());
          if (!IsThere)
            return Run.each(Value::truthOf(whereFollowed(Run, Module.Whole)),
                            [&](const Datum &IsFollowed) {
                              return IsFollowed.as<Integer>()->Number
                                         ? Value(Absent)
                                         : fromLayouts(Own, Depth, true);
                            });
          if (Wanted != MemberKind::Parameter && Wanted != MemberKind::Buffer)
            return Slot;
          return Run.each(Slot.parts()[0], [&](const Datum &Tensor) -> Value {
            Presence Is = presenceOf(Run, Wanted, Tensor);
            if (Is != Presence::Maybe)
              return Is == Presence::Always || isContainer(Run.Code, Own.Class)
                         ? Slot
                         : Absent;
            return perhaps(
                *Anchor, Depth, Slot,
                Cause::of(Cause::Probe, Slot.as<ModuleEntry>()->At.where(),
                          "the tensor that is registered may be undefined"));
          });
        });
  }

  Value fromLayouts(const Instance &Module, unsigned Depth, bool MayBeCertain) {
    MemberKind Wanted = kindAt(Depth);
    Symbol Name(Names[Depth]);
    Holding Found = Known.find(Module, Wanted, Name);
    if (Found.Is == Presence::Never)
      return makeTerm(Missing{Module, Depth});
    IsInLayouts = true;
    Value Item;
    if (Wanted == MemberKind::Parameter || Wanted == MemberKind::Buffer)
      Item = Run.Symbols.fresh(
          Run.lostHere("it is computed from tensors", Cause::Data));
    else if (const Cause *Why =
                 Run.lostHere("it comes from a module", Cause::Probe);
             Found.Item.empty())
      Item = Run.Symbols.fresh(Why);
    else
      Item = instantiate(Run, Found.Item, nullptr, Why);
    Datum Entry = makeTerm(ModuleEntry{{}, Wanted, Name, Found.HeldAs}, {Item});
    if (Found.Is == Presence::Always && (MayBeCertain || Found.Builtin))
      return Entry;
    return perhaps(*Anchor, Depth, Entry, whyUncertain(Found, Name));
  }

  const Cause *whyUncertain(const Holding &Found, Symbol Name) const {
    if (!Found.Sources.empty())
      return Cause::of(
          Cause::Probe, Found.Sources[0]->At.where(),
          text("'{0}' is not proved to be registered on every path", Name));
    return Run.lostHere(
        Found.Builtin
            ? text("the layer's options decide whether it has '{0}'", Name)
            : "not all that the class registers is known",
        Cause::Probe);
  }

  Frame &Run;
  const Layouts &Known;
  MemberKind Kind;
  StringRef Path;
  SmallVector<StringRef> Names;
  std::optional<Datum> Anchor;
  bool IsInLayouts = false;
};

} // namespace

/// The lost value that decides whether the name is missing, if one does. What
/// built the module may agree with what looks into it, in a way that was lost.
static const Cause *lostInBuilding(Frame &Run, const Value &Entries) {
  Condition IsMissing;
  for (const Alternative &Next : Entries)
    if (Next.Is.is<Missing>())
      IsMissing |= Next.When;
  const Cause *Why = Run.Symbols.causeOf(IsMissing.given(Run.Here).inFact());
  return Why && Why->Is == Cause::Lost ? Why : nullptr;
}

Value lookUp(Frame &Run, ModuleRef Module, const ModuleDictionary &In,
             const Value &Key, OnMiss Miss, Lookup As) {
  const Layouts *Known = Run.domain<Registry>().consult(Run);
  Instance Own = instanceOf(Run, Module);
  bool IsIndex = In.Kind == MemberKind::Element;
  auto NotKnown = [&](const Cause *Why) -> Value {
    if (Miss != OnMiss::Copes)
      Run.doubt(Why);
    return Run.Symbols.fresh(Cause::of(std::max(Why->Is, Cause::Probe),
                                       Why->Where, Why->Why.text()));
  };
  return Run.each(Key, [&](const Datum &One) -> Value {
    std::optional<Symbol> Name;
    if (const auto *Index = One.as<Integer>(); Index && IsIndex)
      Name = Symbol(itostr(Index->Number));
    else if (One.is<String>())
      Name = One.as<String>()->Text;
    bool LacksPrefix = false;
    if (StringRef Rest = Name ? Name->text() : ""; Name && !In.Prefix.empty()) {
      LacksPrefix =
          !Rest.consume_front(In.Prefix.text()) ||
          (!Rest.empty() && (!Rest.consume_front(".") || Rest.empty()));
      Name = LacksPrefix ? *Name : Symbol(Rest);
    }
    if (!IsIndex && As != Lookup::ToChange)
      Run.record(
          LookedUp{&In, Own, Name, Key.given() != 0, Miss == OnMiss::Copes});
    if (!Known)
      return NotKnown(Run.lostHere("it is not known yet", Cause::Failed));
    if (!Name)
      return NotKnown(
          Cause::worse(Run.causeOf(One), Run.lostHere("its name is computed")));
    if (LacksPrefix && Miss == OnMiss::Copes)
      return Null{};
    if (LacksPrefix)
      return Run.fail(
          faultOf("torch-unknown-member", Miss,
                  text("this dictionary has no submodule '{0}'", *Name),
                  text("each of its names starts with '{0}.'", In.Prefix)),
          anyType(Run), Key.given());
    // named_modules() has the module itself under the empty name.
    if (Name->empty() && In.Recurses && In.Kind == MemberKind::Module)
      return NotKnown(Run.lostHere("its name is empty"));
    if (As == Lookup::Stale)
      return NotKnown(Cause::of(
          Cause::Probe, In.Source.where(),
          "the module may have changed since this dictionary was made"));

    Walk Path(Run, *Known, In.Kind, Name->text(), In.Recurses);
    Value Entries = Path.from(Module);
    const Cause *Builder = lostInBuilding(Run, Entries);
    return Run.each(Entries, [&](const Datum &Found) -> Value {
      if (const auto *Vacant = Found.as<Unknown>())
        return NotKnown(Run.Symbols.causeOf(*Vacant));
      const auto *Gap = Found.as<Missing>();
      if (!Gap || Miss == OnMiss::Copes) {
        Run.suits();
        return Gap ? Datum(Null{}) : Found;
      }
      if (Builder)
        return NotKnown(Builder);
      StringRef Class = className(Run.Code, Own.Class);
      return Run.fail(
          faultOf(IsIndex ? "torch-result-mismatch" : "torch-unknown-member",
                  Miss,
                  IsIndex ? text("this {0} has no element {1}", Class, *Name)
                          : text("{0} has no {1} '{2}'", Class,
                                 toString(In.Kind), *Name),
                  Path.advise(*Gap)),
          anyType(Run), Key.given());
    });
  });
}

/// Whether \p Whole, whose class is not known, is a \p Wanted.
static Condition turnsOutToBe(Frame &Run, Record Whole, const CppType &Wanted,
                              const Cause *Why) {
  static const Symbol Is("is"), Class("#class");
  Value Anchor = Run.load(Pointer{Whole.Object, Class});
  if (!Anchor.only<Unknown>())
    return Run.Symbols.freshCondition(Why);
  return Run.truth(Run.Symbols.derive(
      Is, {*Anchor.only<Unknown>(), String{Wanted.Id}}, Why, Boolean));
}

Value castDown(Frame &Run, const Value &Address, const CppType &From,
               const CppType &Wanted, StringRef Spelling, OnMiss Miss) {
  const Program &Code = Run.Code;
  bool IsOfModule = isNeuralModule(Code, From) || isNeuralModule(Code, Wanted);
  bool IsAccess = IsOfModule && Miss != OnMiss::Copes;
  const Cause *Why =
      Run.lostHere("the class of the object is not known", Cause::Probe);
  return Run.each(Address, [&](const Datum &Target) -> Value {
    if (Target.is<Null>())
      return Target;
    return Run.each(Run.load(Target, &From), [&](const Datum &Held) -> Value {
      const auto *Whole = Held.as<Record>();
      Instance Own =
          Whole ? instanceOf(Run, *Whole) : Instance{From.Id, false, nullptr};
      if (Own.Class == Wanted.Id || Code.isA(Own.Class, Wanted.Id) ||
          Wanted.Is == CppType::Void) {
        if (IsAccess)
          Run.suits();
        return Target;
      }
      // The bases of a class that no summary mentions are not known.
      if (!Own.IsExact ||
          (Code.type(Own.Class).Id.empty() && !Wanted.IsProject &&
           !findBuiltinLayer(Code, Wanted.Id))) {
        const Cause *Unsure = Whole && isPending(Run, *Whole)
                                  ? Run.identityOf(*Whole).Unseen
                                  : Why;
        Condition Suits = Whole ? turnsOutToBe(Run, *Whole, Wanted, Unsure)
                                : Run.Symbols.freshCondition(Unsure);
        if (IsAccess)
          Run.when(~Suits, [&] { Run.doubt(Unsure); });
        return IsAccess ? Value(Target) : Value::choice(Suits, Target, Null{});
      }
      if (!IsAccess)
        return Null{};
      StringRef Actual = className(Code, Own.Class);
      Fault Wrong = faultOf(
          "torch-result-mismatch", Miss,
          text(
              "this module is a {0}, so {1}<{2}> fails, and its result is used",
              Actual, Spelling, Wanted.Name),
          text("ask for {0}", Actual));
      if (Miss == OnMiss::Throws && Spelling == "dynamic_cast")
        Wrong.Throws = Symbol("std::bad_cast");
      return Run.allocate(Run.fail(std::move(Wrong), Wanted, Address.given()),
                          Wanted.Id);
    });
  });
}

Value castExactly(Frame &Run, const Value &Address, Symbol HeldAs,
                  const CppType &Wanted, StringRef Spelling) {
  if (HeldAs.empty()) {
    Run.doubt(Run.lostHere("the class that it was stored as is not known",
                           Cause::Probe));
    return Address;
  }
  if (HeldAs == Wanted.Id) {
    Run.suits();
    return Address;
  }
  StringRef Actual = className(Run.Code, HeldAs);
  Fault Wrong = faultOf("torch-result-mismatch", OnMiss::Throws,
                        text("this module is a {0}, so {1}<{2}> throws", Actual,
                             Spelling, Wanted.Name),
                        Run.Code.isA(HeldAs, Wanted.Id)
                            ? text("it takes no base class: ask for {0}, or "
                                   "use ptr(index)->as<{1}>()",
                                   Actual, Wanted.Name)
                            : text("ask for {0}", Actual));
  return Run.allocate(Run.fail(std::move(Wrong), Wanted, Address.given()),
                      Wanted.Id);
}

} // namespace torch_tidy
