#include "lib/domains/registry/Slots.h"
#include "lib/domains/registry/BuiltinLayers.h"
#include "lib/domains/registry/Registry.h"
#include "lib/support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

// A slot whose name starts with '#' is Null in a new object.
static Pointer entrySlot(Record Whole, MemberKind Kind, Symbol Name) {
  return {Whole.Object, Symbol(text("#{0} {1}", toString(Kind), Name))};
}
/// 1 if each change is in the slots, and 0 if some entry may be out of date.
static Pointer followedSlot(Record Whole) {
  return {Whole.Object, Symbol("#followed")};
}
static Pointer lengthSlot(Record Whole) {
  return {Whole.Object, Symbol("#length")};
}
static Pointer changeSlot(Record Whole) {
  return {Whole.Object, Symbol("#changed")};
}

Value eachModule(Frame &Run, const Value &Address, const CppType &T,
                 function_ref<Value(ModuleRef)> Case) {
  return Run.each(Run.load(Address, &T), [&](const Datum &Held) {
    if (const auto *Whole = Held.as<Record>())
      return Case({*Whole, &T});
    Identity Lost{T.Id, /*IsRecord=*/true, /*IsExact=*/false, nullptr,
                  Cause::worse(Run.lostHere("the module is not followed"),
                               Run.causeOf(Held))};
    return Case({Record{Run.Memory.create(Lost)}, &T});
  });
}

Instance instanceOf(Frame &Run, Record Whole) {
  const Identity &Is = Run.identityOf(Whole);
  return {Is.Type, Is.IsExact, Is.Made};
}

Instance instanceOf(Frame &Run, ModuleRef Module) {
  Instance Own = instanceOf(Run, Module.Whole);
  if (!Own.IsExact && Run.Code.isA(Module.Written->Id, Own.Class))
    Own.Class = Module.Written->Id;
  return Own;
}

bool isPending(Frame &Run, Record Whole) {
  const Cause *Why = Run.identityOf(Whole).Unseen;
  return Why && Why->Is == Cause::Failed;
}

void startFollowing(Frame &Run, Record Whole) {
  // A virtual base is built before the layer that goes on to register in it.
  if (any_of(Run.Code.withBases(Run.identityOf(Whole).Type),
             [&](const CppType *Part) {
               return !Part->IsProject && !isBareModule(*Part) &&
                      isNeuralModule(Run.Code, *Part) &&
                      !isContainer(Run.Code, Part->Id);
             }))
    return;
  Run.store(followedSlot(Whole), Integer{1});
  Run.store(lengthSlot(Whole), Integer{0});
}

static Condition whereMarked(Frame &Run, Record Whole, int64_t Mark) {
  Condition Result;
  for (const Alternative &Next : Run.load(followedSlot(Whole)))
    if (const auto *Number = Next.Is.as<Integer>();
        Number && Number->Number == Mark)
      Result |= Next.When;
  return Result;
}

Condition whereFollowed(Frame &Run, Record Whole) {
  return whereMarked(Run, Whole, 1);
}

Value entryOf(Frame &Run, Record Whole, MemberKind Kind, Symbol Name) {
  return Run.load(entrySlot(Whole, Kind, Name));
}

std::vector<Value> entriesInSight(Frame &Run, Record Whole) {
  SmallVector<Symbol> Fields(make_first_range(Run.Memory[Whole.Object].Slots));
  std::vector<Value> Found;
  for (Symbol Field : Fields)
    if (Field.text().starts_with("#"))
      if (Value Held = Run.load(Pointer{Whole.Object, Field});
          any_of(Held, [](const Alternative &Next) {
            return Next.Is.is<ModuleEntry>();
          }))
        Found.push_back(std::move(Held));
  return Found;
}

Value lengthOf(Frame &Run, Record Whole) { return Run.load(lengthSlot(Whole)); }

void loseLength(Frame &Run, Record Whole) {
  Run.store(lengthSlot(Whole),
            Run.Symbols.fresh(Run.lostHere("it is added to", Cause::Probe)));
}

Value lastChangeOf(Frame &Run, Record Whole) {
  return Run.load(changeSlot(Whole));
}

Presence presenceOf(Frame &Run, MemberKind Kind, const Datum &Item) {
  if (Kind == MemberKind::Module || Kind == MemberKind::Element)
    return Presence::Always;
  if (Item.is<Null>())
    return Presence::Never;
  if (const auto *Tensor = Item.as<Unknown>())
    return Run.Symbols.causeOf(*Tensor)->Is == Cause::Data ? Presence::Always
                                                           : Presence::Maybe;
  if (!Item.is<RegisteredTensor>())
    return Presence::Always;
  const Value &Inner = Item.parts()[0];
  return Inner.size() == 1 ? presenceOf(Run, Kind, Inner.begin()->Is)
                           : Presence::Maybe;
}

static void failRegistration(Frame &Run, Fault Why, uint32_t Given) {
  Why.Check = Symbol("torch-invalid-registration");
  Why.Throws = Symbol("c10::Error");
  Run.fail(std::move(Why), Run.Code.type(Symbol()), Given);
}

/// Whether \p Made has a name that libtorch accepts.
static bool checkName(Frame &Run, const Registered &Made, uint32_t Given) {
  bool IsWhole = Made.Named == Registered::Exact;
  Fault Why;
  if (IsWhole && Made.Name.empty()) {
    Why.Before = text("a {0}'s name must not be empty, so this throws",
                      toString(Made.Kind));
    Why.Advice = "give it a name";
  } else if (Made.Name.text().contains('.')) {
    Why.Before =
        text("a {0}'s name must not hold a dot, so registering '{1}{2}' throws",
             toString(Made.Kind), Made.Name, IsWhole ? "" : "...");
    Why.Advice = "dots separate the levels of a path: use '_', or nest it in a "
                 "ModuleList or a module of its own";
  } else {
    return true;
  }
  failRegistration(Run, std::move(Why), Given);
  return false;
}

static void checkIsNew(Frame &Run, Record Whole, const Registered &Made,
                       uint32_t Given) {
  for (const Alternative &Next : entryOf(Run, Whole, Made.Kind, Made.Name)) {
    const auto *First = Next.Is.as<ModuleEntry>();
    if (!First)
      continue;
    // A loop that is not unrolled forgets which of its turns have been taken.
    const Cause *Chooser = Run.Symbols.causeOf(Next.When.given(Run.Here));
    if (Chooser && Chooser->Is != Cause::Input) {
      if (First->At == Run.Now && Run.LoopDepth)
        Run.record(RegisteredAgain{Made.Name});
      continue;
    }
    Fault Why;
    Why.Before =
        text("a {0} called '{1}' is already registered, so this throws",
             toString(Made.Kind), Made.Name);
    Why.Advice = Made.Kind == MemberKind::Module
                     ? "choose another name, or use replace_module"
                     : "choose another name";
    Why.Related = First->At.where();
    Why.RelatedNote = "it is first registered here";
    Why.IsRepeat = First->At == Run.Now;
    Run.when(Next.When & ~whereMarked(Run, Whole, 0),
             [&] { failRegistration(Run, Why, Given); });
  }
}

/// Makes the change in the slots, if its name is known, and records it.
static void apply(Frame &Run, ModuleRef Module, Registered Made,
                  const Value &Item) {
  Record Whole = Module.Whole;
  if (Run.Here.isNever() || isPending(Run, Whole))
    return;
  Made.IsFollowed = Made.Named == Registered::Exact &&
                    Run.Here.implies(whereFollowed(Run, Whole));
  if (Made.Named == Registered::Exact)
    Run.store(
        entrySlot(Whole, Made.Kind, Made.Name),
        Made.Is == Registered::Remove
            ? Datum(Null{})
            : makeTerm(ModuleEntry{Run.Now, Made.Kind, Made.Name, Made.HeldAs},
                       {Item}));
  else if (Made.Is == Registered::Remove)
    Run.store(followedSlot(Whole), Integer{0});
  Run.store(changeSlot(Whole),
            Run.Symbols.fresh(Run.lostHere("the module is changed")));

  if (auto *Watch = Run.domain<Registry>().OnChange)
    Watch(Run, Whole, Made, Item);

  // What a method of a class does, it may do for any class derived from that.
  Made.Owner = Run.Code.findClass(Module.Written->Id)
                   ? Instance{Module.Written->Id, /*IsExact=*/false, nullptr}
                   : instanceOf(Run, Module);
  Made.Item = shapeOf(Run, Item);
  Run.record(std::move(Made));
}

void changeEntry(Frame &Run, ModuleRef Module, Registered::Change How,
                 MemberKind Kind, const Value &Name, const Value &Item,
                 bool NeedsName) {
  Run.each(Name, [&](const Datum &Key) -> Value {
    Registered Made{How, Kind};
    Made.NeedsName = NeedsName;
    if (const auto *Whole = Key.as<String>()) {
      Made.Name = Whole->Text;
    } else if (const Cause *Why = Run.causeOf(Key);
               Why && Why->Is == Cause::Failed) {
      return {};
    } else {
      Made.Named = Registered::Prefix;
      Made.Name = Key.is<Prefixed>() ? Key.as<Prefixed>()->Start : Symbol();
    }
    if (How == Registered::Add && checkName(Run, Made, Name.given()) &&
        Made.Named == Registered::Exact)
      checkIsNew(Run, Module.Whole, Made, Name.given());
    apply(Run, Module, Made, Item);
    return {};
  });
}

void appendElement(Frame &Run, ModuleRef List, const Value *Name,
                   const Value &Item, Symbol HeldAs) {
  if (Name)
    changeEntry(Run, List, Registered::Add, MemberKind::Module, *Name, Item);
  Run.each(lengthOf(Run, List.Whole), [&](const Datum &Length) -> Value {
    Registered Made{Registered::Add, MemberKind::Module};
    if (const auto *Index = Length.as<Integer>()) {
      Made.Name = Symbol(itostr(Index->Number));
      Run.store(lengthSlot(List.Whole), Integer{Index->Number + 1});
    } else {
      Made.Named = Registered::Index;
    }
    if (!Name)
      apply(Run, List, Made, Item);
    Made.Kind = MemberKind::Element;
    Made.HeldAs = HeldAs;
    apply(Run, List, Made, Item);
    return {};
  });
}

void rearrange(Frame &Run, ModuleRef Container, MemberKind Kind,
               const Value &Item) {
  for (MemberKind Moved : {Kind, MemberKind::Element})
    apply(Run, Container,
          {Registered::Replace, Moved, {}, false, Registered::Prefix}, Item);
  loseLength(Run, Container.Whole);
}

void forgetEntries(Frame &Run, ModuleRef Module, MemberKind Kind) {
  Value Any = Run.Symbols.fresh(
      Run.lostHere("the module is changed in place", Cause::Probe));
  for (Registered::Change How : {Registered::Replace, Registered::Remove})
    apply(Run, Module, {How, Kind, {}, false, Registered::Prefix}, Any);
}

void exposeChildren(Frame &Run, Record Whole, const Cause *Why) {
  const Program &Code = Run.Code;
  SmallSetVector<ObjectId, 8> Modules;
  Modules.insert(Whole.Object);
  auto Add = [&](const Value &Handle) {
    for (const Alternative &Next : Handle)
      if (Next.Is.is<Pointer>())
        for (const Alternative &Child : Run.load(Next.Is))
          // All that is known of one that was never in sight is the project's.
          if (const auto *Inner = Child.Is.as<Record>();
              Inner && Run.identityOf(*Inner).Made)
            Modules.insert(Inner->Object);
  };
  for (size_t Index = 0; Index < Modules.size(); ++Index) {
    Record Own{Modules[Index]};
    Symbol Type = Run.identityOf(Own).Type;
    // A caller's slots come into sight as they are read.
    if (!Code.findClass(Type))
      for (const Alternative &Length : lengthOf(Run, Own))
        for (int64_t At = 0;
             Length.Is.is<Integer>() && At < Length.Is.as<Integer>()->Number;
             ++At)
          entryOf(Run, Own, MemberKind::Element, Symbol(itostr(At)));
    for (const Value &Slot : entriesInSight(Run, Own))
      for (const Alternative &Next : Slot)
        if (Next.Is.is<ModuleEntry>())
          Add(Next.Is.parts()[0]);
    for (const CppType *Part : Code.withBases(Type))
      if (const Class *Declared = Code.findClass(Part->Id))
        for (const Field &Member : Declared->Fields) {
          ModuleForm Form = formOf(Code, Code.type(Member.Type));
          if (Form.Is == ModuleForm::Holder || Form.Is == ModuleForm::Shared)
            Add(Run.load(Pointer{Own.Object, Member.Id}));
          else if (Form.Is == ModuleForm::None && Index > 0)
            Run.lose(Pointer{Own.Object, Member.Id}, Why);
        }
  }
}

} // namespace torch_tidy
