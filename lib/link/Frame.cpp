#include "lib/link/Frame.h"
#include "lib/link/Boundary.h"
#include "lib/link/Coarse.h"
#include "lib/link/Losing.h"
#include "lib/link/Members.h"
#include "lib/link/Shape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

constexpr size_t MostAlternatives = 32;
/// To test a value takes a new variable for each unknown that it may be, above
/// those that choose among them. In that order a diagram doubles with each.
constexpr unsigned MostUnknowns = 4;

Frame::Frame(const Program &Code, const Rules &Meanings, Members &Stored,
             Activation &Log, Boundary *Caller)
    : Code(Code), Meanings(Meanings), Memory(Here, *this), Log(Log),
      Stored(Stored), Caller(Caller) {
  Identity Globals{Symbol(), /*IsRecord=*/true, true, nullptr, madeByProject()};
  if (Caller)
    Memory.adopt(Globals);
  else
    Memory.create(Globals);
}

const Cause *Frame::madeByProject() {
  static const Cause Kept{
      Cause::Lost, {}, Symbol("its object is not followed")};
  return &Kept;
}

Bounds boundsOf(const CppType &T) {
  return is_contained({CppType::Bool, CppType::Character, CppType::Integer,
                       CppType::Enum},
                      T.Is)
             ? Bounds{T.Low, T.High}
             : Bounds{};
}

Value Frame::mergeUnknowns(const Value &Item, unsigned Most) {
  auto IsOpen = [](const Alternative &Next) {
    return Next.Is.is<Unknown>() || Next.Is.is<Prefixed>();
  };
  if (Item.size() <= Most || count_if(Item, IsOpen) <= Most)
    return Item;
  const Cause *Why = lostHere("it can have too many values");
  for (const Alternative &Next : make_filter_range(Item, IsOpen))
    Why = Cause::worse(Why, causeOf(Next.Is));
  Datum Any = Symbols.fresh(Why);
  Value Result;
  for (const Alternative &Next : Item)
    Result.add(Next.When, IsOpen(Next) ? Any : Next.Is, Next.Given);
  return Result;
}

Value Frame::bounded(Value Item) {
  if (Item.size() > MostUnknowns)
    Item = mergeUnknowns(Item, MostUnknowns);
  if (Item.size() <= (IsCoarse ? MostUnknowns : MostAlternatives))
    return Item;
  const Cause *Why = lostHere("it can have too many values");
  Why = Cause::worse(Why, causeOf(Item));
  const Alternative &Newest = *std::prev(Item.end());
  {
    SaveAndRestore Older(Here, ~Newest.When);
    lose(Item, Why);
  }
  return Value::choice(Newest.When, Newest.Is, Symbols.fresh(Why));
}

Value Frame::each(const Value &Subject,
                  function_ref<Value(const Datum &)> Case) {
  if (Subject.size() == 1)
    return Case(Subject.begin()->Is);
  Condition Before = Here, Ended;
  Value Result;
  for (const Alternative &Next : Subject) {
    Condition Own = Here = Before & Next.When;
    if (Own.isNever())
      continue;
    Result.add(Next.When, Case(Next.Is));
    if (Here != Own)
      Ended |= Own & ~Here;
  }
  Here = Before & ~Ended;
  return bounded(Result.size() == 1 ? Result.under(Here) : Result);
}

void Frame::when(Condition Test, function_ref<void()> Action) {
  Condition Before = Here, Own = Here &= Test;
  if (!Own.isNever())
    Action();
  Here = Here == Own ? Before : (Before & ~Test) | Here;
}

Condition Frame::truth(const Value &Item) {
  if (Item.empty())
    return Symbols.freshCondition(lostHere("it has no value"));
  Condition Holds;
  for (const Alternative &Next : Item) {
    if (const auto *Number = Next.Is.as<Integer>())
      Holds |= Number->Number ? Next.When : Condition::never();
    else if (const auto *Vacant = Next.Is.as<Unknown>())
      Holds |= Next.When & ~Symbols.equals(*Vacant, 0);
    else if (Next.Is.is<Real>())
      Holds |= Next.When & Symbols.freshCondition(lostHere("it is no integer"));
    else if (!Next.Is.is<Null>())
      Holds |= Next.When;
  }
  return Holds;
}

Value Frame::answer(const Value &Truth, const CppType &T) {
  return Value::choice(Condition::actual(), Truth,
                       unknown(T, lostHere("it asks the model", Cause::Probe)));
}

Pointer Frame::allocate(const Value &Item, Symbol Type) {
  ObjectId Cell = Memory.create({Type});
  Memory[Cell].Slots[Symbol()].Initial = Item;
  return {Cell};
}

Record Frame::create(const CppType &Class) {
  const TypeRow *Rule = Meanings.findType(Class).first;
  ObjectId Id =
      Memory.create({Class.Id, /*IsRecord=*/true, /*IsExact=*/true,
                     Rule && Rule->HasIdentity ? intern(Maker{Now}) : nullptr});
  // Its two parts would share their fields.
  if (const struct Class *Own = Code.findClass(Class.Id);
      Own && Own->RepeatsBase)
    Memory[Id].Escaped.add(Here, lostHere("its class has one base twice"));
  return {Id};
}

Value Frame::onRead(Value Held) {
  return IsCoarse ? coarsen(*this, Held) : std::move(Held);
}

Value Frame::initial(ObjectId Owner, Symbol Field) {
  Object &Whole = Memory[Owner];
  Value Found;
  if (Owner & FromCaller)
    Found = Caller->ask(SlotQuestion{Owner, Field});
  else if (Whole.Is.Unseen)
    Found = unseen(Owner, Field, Whole.Is.Unseen);
  else if (Field.text().starts_with("#")) // A domain's slot that starts empty.
    Found = Null{};
  else if (Code.findField(Field) || !Whole.Is.IsRecord)
    Found = Symbols.fresh(neverSet());
  else
    Found = unseen(Owner, Field, lostHere("a library sets it"));

  // A part of an object was lost with it, though nothing had read it then.
  Loss Forgotten = Whole.Forgotten;
  if (!Forgotten.When.isNever() && isFixed(Field) && Owner != globals()) {
    Whole.Slots[Field].Initial = Found;
    SaveAndRestore There(Here, Forgotten.When);
    lose(Found, Forgotten.Why,
         Whole.Escaped.When.isNever() ? Reach::Beyond : Reach::Forever);
  }
  return Found;
}

Value Frame::unseen(ObjectId Owner, Symbol Field, const Cause *Why) {
  Identity Is = Memory[Owner].Is;
  // The answer serves each path, and not just the one that asks first.
  SaveAndRestore Everywhere(Here, Condition::always());
  if (HasLeakedProbe && Why->Is == Cause::Lost && Why != madeByProject())
    Why = Cause::of(Cause::Probe, Why->Where, Why->Why.text());
  // A list or a tree from outside would unfold without end.
  if (const struct Field *Member = Code.findField(Field);
      Member &&
      is_contained({CppType::Pointer, CppType::Reference},
                   Code.type(Member->Type).Is) &&
      isFarInside(Owner))
    return Symbols.fresh(
        lostHere("it is behind too many pointers", Cause::Probe));
  ObjectId First = Memory.ownCount();
  Value Found = Is.IsRecord ? Stored.valueOf(*this, Field, Why)
                            : unknown(Code.type(Is.Type), Why);
  for (ObjectId New = First; New != Memory.ownCount(); ++New)
    FoundIn[New] = Owner;
  return Found;
}

/// Whether \p Inner was found in an object of its own class, or very deep.
bool Frame::isFarInside(ObjectId Inner) {
  constexpr unsigned MostDepth = 12;
  unsigned Depth = 0;
  for (auto Outer = FoundIn.find(Inner); Outer != FoundIn.end();
       Outer = FoundIn.find(Outer->second))
    if (const Identity &Is = Memory[Outer->second].Is;
        ++Depth > MostDepth ||
        (Is.IsRecord && Is.Type == Memory[Inner].Is.Type))
      return true;
  return false;
}

bool Frame::isFixed(Symbol Id) {
  const Field *Declared = Code.findField(Id);
  // A domain's slot that no code can reach is named "#!...".
  if (!Declared)
    return (Code.findGlobal(Id) && Code.findGlobal(Id)->IsConst) ||
           Id.text().starts_with("#!");
  const CppType &T = Code.type(Declared->Type);
  return Declared->IsConst || T.Is == CppType::Reference ||
         Meanings.isRecord(T);
}

Value Frame::partOf(const Value &Address, int32_t Index) {
  Value Result;
  for (const Alternative &Next : Address) {
    Datum Part = Next.Is;
    if (const auto *Whole = Next.Is.as<Pointer>()) {
      Pointer Inner = *Whole;
      Inner.Path.push_back(Index);
      Part = Inner;
    }
    Result.add(Next.When, Part);
  }
  return Result;
}

/// \p Item on all paths, as if those that it has no alternative for had one.
static Value covering(const Value &Item) {
  Condition Covered;
  for (const Alternative &Next : Item)
    Covered |= Next.When;
  Value Result;
  Condition Rest = Condition::always();
  for (const Alternative &Next : Item) {
    Condition When =
        &Next + 1 == Item.end() ? Rest : Rest & Next.When.given(Covered);
    Result.add(When, Next.Is, Next.Given);
    Rest &= ~When;
  }
  return Result;
}

Value Frame::loadAt(const Pointer &Address, const CppType *T) {
  const CppType &Type = T ? *T : Code.type(Symbol());
  Value Held = Memory.read(Address.Object, Address.Field);
  for (int32_t Index : Address.Path)
    Held = each(Held, [&](const Datum &Whole) -> Value {
      const auto *Items = Whole.as<List>();
      if (Items && Items->IsOpen)
        return instantiate(*this, shapeOf(*this, Whole.parts()[0]), T,
                           lostHere("it is in a list of unknown length"));
      if (Index >= 0 && size_t(Index) < Whole.parts().size())
        return Whole.parts()[Index].under(Here);
      static const Symbol At("at");
      if (Whole.is<Unknown>() && Index >= 0)
        return derive(Address.Path.size() == 1 ? Type : Code.type(Symbol()), At,
                      {Whole, Integer{Index}});
      const Cause *Why = lostHere("which item it is, is not known");
      Value Any = Symbols.fresh(Cause::worse(causeOf(Whole), Why));
      if (causeOf(Any)->Is < Cause::Lost)
        Any = Symbols.fresh(Why);
      // What could be written through it may be behind any of the items.
      for (const Value &Part : Whole.parts())
        lose(Part, Why);
      return Any;
    });
  return Held;
}

Value Frame::load(const Value &Address, const CppType *T) {
  const CppType &Type = T ? *T : Code.type(Symbol());
  bool HasNull = false;
  Value Held = each(Address, [&](const Datum &Target) -> Value {
    if (const auto *Place = Target.as<Pointer>())
      return loadAt(*Place, T);
    HasNull |= Target.is<Null>();
    if (Target.is<Null>())
      return {};
    // A string is its own address, and so is a function or a closure.
    if (!Target.is<Unknown>() && Type.Is != CppType::Character)
      return Target;
    static const Symbol Dereference("*");
    return derive(Type, Dereference, Target);
  });
  if (Held.empty())
    return unknown(Type, lostHere("it is read through a null pointer"));
  if (HasNull)
    Held = covering(Held);
  // A string's first character is at its address.
  if (Type.Is == CppType::Character)
    return each(Held, [&](const Datum &One) -> Value {
      if (const auto *Text = One.as<String>())
        return Integer{Text->Text.empty() ? 0 : Text->Text.text().front()};
      return One.is<Term>() ? derive(Type, Symbol("*"), One) : Value(One);
    });
  // What was lost where its type was not known takes its form now.
  const TypeRow *Rule = Meanings.findType(Type).first;
  if ((!Meanings.isRecord(Type) && !(Rule && Rule->MakeUnknown)) ||
      none_of(Held,
              [](const Alternative &Next) { return Next.Is.is<Unknown>(); }))
    return Held;
  return each(Held, [&](const Datum &One) -> Value {
    const auto *Vacant = One.as<Unknown>();
    if (!Vacant)
      return One;
    const Cause *Why = Symbols.causeOf(*Vacant);
    return unknown(Type, Why->Is == Cause::Input
                             ? lostHere("it is part of an input")
                             : Why);
  });
}

Value Frame::replacePart(const Value &Whole, ArrayRef<int32_t> Path,
                         const Value &Item) {
  if (Path.empty())
    return Item;
  return each(Whole, [&](const Datum &One) -> Value {
    const auto *Items = One.as<List>();
    bool IsOpen = Items && Items->IsOpen;
    size_t Index = IsOpen ? 0 : Path[0];
    if (Index >= One.parts().size()) {
      const Cause *Why = lostHere("a part of it is written");
      Why = Cause::worse(Why, Cause::worse(causeOf(One), causeOf(Item)));
      lose(One, Why);
      lose(Item, Why);
      return Symbols.fresh(Why);
    }
    std::vector<Value> Parts = One.parts();
    Value Part = replacePart(Parts[Index].under(Here), Path.drop_front(), Item);
    if (IsOpen) {
      const Cause *Why = lostHere("it is in a list of unknown length");
      lose(Item, Why);
      Part =
          bounded(Value::choice(Symbols.freshCondition(Why), Part, Parts[0]));
    }
    Parts[Index] = Part;
    return One.withParts(std::move(Parts));
  });
}

void Frame::storeAt(const Pointer &Address, const Value &Item,
                    bool IsInitializer) {
  auto [Owner, Field, Path] = Address;
  Value Whole = Path.empty()
                    ? Item.under(Here)
                    : replacePart(Memory.read(Owner, Field), Path, Item);
  if (IsCoarse)
    writeCoarsely(*this, Owner, Field, Whole);
  else
    Memory.write(Owner, Field, Whole);
  if (Memory[Owner].Slots[Field].Written.size() > MostUnknowns) {
    Value Fewer = bounded(Memory[Owner].Slots[Field].Written);
    Memory[Owner].Slots[Field].Written = std::move(Fewer);
  }
  // What is put where other code can read it is that code's too.
  Loss Exposed = Memory[Owner].Slots[Field].Escaped;
  Exposed.add(Memory[Owner].Escaped.When, Memory[Owner].Escaped.Why);
  if (!isFixed(Field))
    when(Exposed.When, [&] { lose(Item, Exposed.Why); });

  if (!Code.findField(Field) && !Code.findGlobal(Field))
    return;
  Value Shape = shapeOf(*this, Whole);
  if (!IsReplaying)
    record(Assigned{Field, Shape, IsInitializer});
  if (!(Owner & FromCaller))
    record(Held{Field, std::move(Shape)});
}

void Frame::store(const Value &Address, const Value &Item, bool IsInitializer) {
  each(Address, [&](const Datum &Target) -> Value {
    if (const auto *Place = Target.as<Pointer>())
      storeAt(*Place, Item, IsInitializer);
    else if (!Target.is<Null>()) {
      const Cause *Own = Cause::worse(causeOf(Item), Symbols.causeOf(Here));
      HasLeakedProbe |= Own && Own->Is == Cause::Probe;
      lose(Item,
           lostHere("it is stored through a pointer that is not followed"));
    }
    return {};
  });
}

void Frame::copyFields(Record From, Record To, Symbol Class, bool IsNew) {
  auto Copy = [&](Symbol Field, const CppType &T) {
    Value Item = load(Pointer{From.Object, Field}, &T);
    if (IsNew)
      store(Pointer{To.Object, Field}, copy(Item), /*IsInitializer=*/true);
    else
      assign(Pointer{To.Object, Field}, Item, T);
  };
  for (const CppType *Part : Code.withBases(Class)) {
    if (const struct Class *Own = Code.findClass(Part->Id))
      for (const Field &Member : Own->Fields)
        Copy(Member.Id, Code.type(Member.Type));
    else if (Meanings.findType(*Part).second == Part &&
             !Meanings.isRecord(*Part))
      Copy(Part->Id, *Part);
  }
  if (any_of(Code.withBases(Class), [&](const CppType *Part) {
        return Code.findClass(Part->Id) && Code.findClass(Part->Id)->HasOwnCopy;
      }))
    Memory.forget(To.Object,
                  lostHere("its class copies it in a way of its own"));
}

void Frame::assign(const Value &Address, const Value &Item, const CppType &T) {
  if (!Meanings.isRecord(T))
    return store(Address, copy(Item));
  each(load(Address, &T), [&](const Datum &Old) {
    return each(Item, [&](const Datum &New) -> Value {
      if (Old.is<Record>() && New.is<Record>() &&
          !identityOf(*Old.as<Record>()).Made) {
        copyFields(*New.as<Record>(), *Old.as<Record>(), T.Id, /*IsNew=*/false);
      } else {
        lose(Old, Cause::worse(lostHere("it is assigned to"), causeOf(New)),
             Reach::Beyond);
        lose(New, lostHere("it is assigned to something that is not followed"));
      }
      return {};
    });
  });
}

static bool holdsRecord(const Value &Item) {
  return any_of(Item, [](const Alternative &Next) {
    return Next.Is.is<Record>() || any_of(Next.Is.parts(), holdsRecord);
  });
}

Value Frame::copy(const Value &Item, const CppType *As) {
  if (!holdsRecord(Item))
    return Item;
  return each(Item, [&](const Datum &One) -> Value {
    if (const auto *From = One.as<Record>()) {
      Symbol Class =
          As && Meanings.isRecord(*As) ? As->Id : identityOf(*From).Type;
      Record To = create(Code.type(Class));
      // A copy holds what its original registered, and is known by its maker.
      Memory[To.Object].Is.Made = identityOf(*From).Made;
      copyFields(*From, To, Class, /*IsNew=*/true);
      return To;
    }
    if (One.parts().empty())
      return One;
    std::vector<Value> Parts;
    for (const Value &Part : One.parts())
      Parts.push_back(copy(Part));
    return One.withParts(std::move(Parts));
  });
}

const Cause *Frame::lostHere(const Twine &What, Cause::Kind Is) const {
  return Cause::of(Is, Now.where(), What);
}

/// Whether a pointer to \p Target is a value of its own, as a C string is.
static bool isOpaqueTarget(const CppType &Target) {
  return is_contained(
      {CppType::Character, CppType::Void, CppType::Function, CppType::Other},
      Target.Is);
}

Value Frame::unknown(const CppType &T, const Cause *Why) {
  if (T.Is == CppType::Void || T.Is == CppType::Null)
    return Null{};
  const CppType &Target = Code.argument(T);
  if (T.Is == CppType::Reference ||
      (T.Is == CppType::Pointer && !isOpaqueTarget(Target))) {
    Pointer Address{Memory.create({Target.Id, false, true, nullptr, Why})};
    // Whoever made the pointer may write through it too.
    if (Why->Is != Cause::Input && Why->Is != Cause::Failed &&
        Target.Is != CppType::Record && T.Is == CppType::Pointer)
      Memory[Address.Object].Slots[Symbol()].Escaped.add(Condition::always(),
                                                         Why);
    return T.Is == CppType::Reference
               ? Address
               : Value::choice(Symbols.freshCondition(Why), Address, Null{});
  }
  if (Meanings.isRecord(T))
    return Record{Memory.create(
        {T.Id, /*IsRecord=*/true, /*IsExact=*/false, nullptr, Why})};
  if (auto [Rule, Base] = Meanings.findType(T); Rule && Rule->MakeUnknown)
    return Rule->MakeUnknown(*this, *Base, Why);
  // An input could not have the values that lie between the enumerators.
  if (T.HasGaps && Why->Is == Cause::Input)
    Why = lostHere("its enumerators are not consecutive");
  return Symbols.fresh(Why, boundsOf(T));
}

Value Frame::derive(const CppType &T, Symbol Operation,
                    ArrayRef<Datum> Operands) {
  const Cause *Why = nullptr;
  for (const Datum &Operand : Operands)
    Why = Cause::worse(Why, causeOf(Operand));
  bool IsPlain = T.Is != CppType::Reference && !Meanings.isRecord(T) &&
                 (T.Is != CppType::Pointer || isOpaqueTarget(Code.argument(T)));
  const TypeRow *Rule = Meanings.findType(T).first;
  IsPlain &= !Rule || !Rule->MakeUnknown;
  // Two results that are made apart could disagree, so neither is an input.
  bool CanAgree =
      IsPlain && !T.HasGaps && all_of(Operands, [](const Datum &One) {
        return !One.is<Pointer>() && !One.is<Record>() && One.parts().empty();
      });
  if (!Why || (Why->Is == Cause::Input && !CanAgree))
    Why = lostHere("it is the result of '" + Operation.text() + "'");
  if (!IsPlain)
    return unknown(T, Why);
  return Symbols.derive(Operation, Operands, Why, boundsOf(T));
}

const Cause *Frame::causeOf(const Value &Item, unsigned Depth) {
  constexpr unsigned MaxDepth = 3;
  const Cause *Why = nullptr;
  for (const Alternative &Next : Item) {
    if (Item.size() > 1 && !Next.When.meets(Here))
      continue;
    Why = Cause::worse(Why, Symbols.causeOf(Next.When.given(Here)));
    if (const auto *Vacant = Next.Is.as<Unknown>())
      Why = Cause::worse(Why, Symbols.causeOf(*Vacant));
    else if (const auto *Whole = Next.Is.as<Term>();
             Whole && (Whole->Head->isAboutModel() ||
                       (Next.Is.is<List>() && Next.Is.as<List>()->Source)))
      Why = Cause::worse(Why, lostHere("it comes from a module", Cause::Probe));
    else if (const auto *Whole = Next.Is.as<Record>()) {
      // Whatever is asked of a module may tell what it holds.
      const CppType &Class = Code.type(identityOf(*Whole).Type);
      const TypeRow *Rule = Meanings.findType(Class).first;
      if (Rule && Rule->HasIdentity)
        Why =
            Cause::worse(Why, lostHere("it comes from a module", Cause::Probe));
    } else if (Next.Is.is<Pointer>() && Depth < MaxDepth)
      Why = Cause::worse(Why, causeOf(load(Next.Is), Depth + 1));
    for (const Value &Part : Next.Is.parts())
      Why = Cause::worse(Why, causeOf(Part, Depth));
  }
  return Why;
}

void Frame::lose(const Value &Item, const Cause *Why, Reach How,
                 std::vector<Datum> *Callables) {
  loseBehind(*this, Item, Why, How, Callables);
}

void Frame::doubt(const Cause *Why) {
  record(Checked{Why});
  // If it throws, a handler makes a probe of it.
  ++UnseenThrows;
  if (auto Kind = handlerFor(Symbol()); Kind == node::Handler::Recovers)
    when(Symbols.freshCondition(lostHere("this may throw", Cause::Probe)),
         [&] { raise(Symbol()); });
}

std::optional<node::Handler::Kind> Frame::handlerFor(Symbol Class) {
  for (const node::Try *Block : reverse(Handlers))
    for (const node::Handler &Next : Block->Handlers)
      if (Meanings.catches(Next.Type, Class)) {
        if (Next.Is != node::Handler::Rethrows)
          return Next.Is;
        Class = Symbol();
        break;
      }
  if (!Caller)
    return std::nullopt;
  auto [Known, IsNew] = CallersHandlers.try_emplace(Class);
  if (IsNew)
    Known->second = Caller->ask(HandlerQuestion{Class});
  if (const auto *Kind = Known->second.only<Integer>())
    return node::Handler::Kind(Kind->Number);
  return std::nullopt;
}

/// An assertion about a model may be as wrong as an access.
static const Cause *refusedAnswer(Frame &Run) {
  if (Run.Here.isConstant() || !Run.Here.isPossible())
    return nullptr;
  const Cause *Why = Run.Symbols.causeOf(Run.Here.top());
  return Why->IfRefused ? Why : nullptr;
}

void Frame::insist() {
  if (const Cause *Why = refusedAnswer(*this))
    require({Why->RefusedAt, Why->IfRefused, Here});
}

void Frame::raise(Symbol Class) {
  if (refusedAnswer(*this) && handlerFor(Class) != node::Handler::Recovers)
    insist();
  Left.Thrown[Class] |= std::exchange(Here, Condition::never());
}

void Frame::require(Failure Wrong) {
  // That the program's own assertions passed is no part of the condition.
  Condition Ended = Left.Aborted;
  for (auto [Class, When] : Left.Thrown)
    if (!When.isNever() && handlerFor(Class) != node::Handler::Recovers)
      Ended |= When;
  if (!Ended.isNever()) {
    Condition Simpler = Wrong.When.given(~Ended);
    const Cause *Worst = Symbols.causeOf(Wrong.When);
    if (Worst && Worst->Is >= Cause::Probe)
      Simpler &= Wrong.When.forSome([&](VariableId Variable) {
        return Variable >= WorldVariables &&
               Symbols.causeOf(Variable)->Is < Cause::Probe;
      });
    Wrong.When = Simpler;
  }
  if (!Wrong.When.isPossible())
    return;

  Fingerprint Key;
  Key(Failure{Wrong.At,
              Wrong.Why,
              {},
              Wrong.Given,
              Wrong.SuitsAnother,
              Wrong.IsOfItem,
              Wrong.IsReported,
              Wrong.IsSupposed,
              nullptr,
              Wrong.Blamed});
  auto [Known, IsNew] = FailureIndex.try_emplace(Key.bytes(), Failures.size());
  if (IsNew)
    Failures.push_back(Wrong);
  else
    Failures[Known->second].When |= Wrong.When;
}

Value Frame::fail(Failure Wrong, const CppType &Result) {
  Symbol Class = Wrong.Why->Throws;
  std::optional<node::Handler::Kind> Handler;
  if (!Class.empty())
    Handler = handlerFor(Class);
  if (Handler == node::Handler::Recovers) {
    suits();
    Condition Own = Here;
    Left.Thrown[Class] |= Own;
    Here = Condition::never();
    return {};
  }
  Wrong.When = Here;
  Wrong.IsReported = Handler == node::Handler::Reports;
  require(Wrong);
  // The paths go on, so that one fault does not hide the next.
  if (Wrong.IsReported)
    when(Symbols.freshCondition(lostHere("this throws")), [&] {
      Left.Thrown[Class] |= std::exchange(Here, Condition::never());
    });
  return unknown(Result,
                 lostHere("this access fails",
                          Here.isPossible() ? Cause::Failed : Cause::Probe));
}

} // namespace torch_tidy
