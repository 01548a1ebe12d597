/// \file
/// Sequential, ModuleList, ModuleDict, ParameterDict and AnyModule.

#include "lib/domains/model/Releases.h"
#include "lib/domains/registry/Registry.h"
#include "lib/libraries/NeuralModules.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

constexpr char Sequential[] = "torch::nn::SequentialImpl";
constexpr char ModuleDict[] = "torch::nn::ModuleDictImpl";
constexpr char ParameterDict[] = "torch::nn::ParameterDictImpl";
constexpr char OrderedDict[] = "torch::OrderedDict";
constexpr char AnyModule[] = "torch::nn::AnyModule";
constexpr char NamedAnyModule[] = "torch::nn::NamedAnyModule";

static MemberKind keyKind(const Program &Code, const CppType &Container) {
  return Code.findBase(Container, ParameterDict) ? MemberKind::Parameter
         : Code.findBase(Container, ModuleDict)  ? MemberKind::Module
                                                 : MemberKind::Element;
}

static Value notKnown(Frame &Run) {
  return Run.Symbols.fresh(
      Run.lostHere("it comes from a module", Cause::Probe));
}

/// \p Item, of type \p T, as an AnyModule would hold it. With no type, it is
/// one.
static Value erased(Frame &Run, const Value &Item, const CppType &T) {
  if (T.Id.empty() || T.Name.text() == AnyModule)
    return Item;
  if (isNeuralModule(Run.Code, T))
    return makeTerm(ErasedModule{T.Id},
                    {Run.allocate(Run.copy(Item, &T), T.Id)});
  return makeTerm(ErasedModule{formOf(Run.Code, T).Class}, {Item});
}

/// A ModuleDict keeps the child that it drops registered, so this slot says
/// which keys are gone.
static Pointer droppedSlot(Record Whole) {
  return {Whole.Object, Symbol("#dropped")};
}

namespace {

struct Dropped {
  Site At;
  std::optional<Symbol> Key; ///< Absent for all.
};

/// Puts the arguments of one call in a container, in their order.
class Filler {
public:
  /// \p Call is the name of the method, if it is no constructor.
  Filler(Frame &Run, ModuleRef Container, StringRef Call)
      : Run(Run), Container(Container),
        Kind(keyKind(Run.Code, *Container.Written)), Call(Call) {}

  void addOne(const Value *Name, const Value &Item, const CppType &T) {
    if (Kind == MemberKind::Parameter)
      return addParameter(*Name, Item);
    Run.each(erased(Run, Item, T), [&](const Datum &Held) -> Value {
      const auto *Known = Held.as<ErasedModule>();
      Value Module = Known ? Held.parts()[0] : Held;
      if (Kind == MemberKind::Element)
        appendElement(Run, Container, Name, Module,
                      Known ? Known->HeldAs : Symbol());
      else
        addKey(*Name, Module);
      return {};
    });
  }

  void addAll(const Value &Items, const CppType &T) {
    // An OrderedDict's type gives that of its keys and values, as a pair's
    // does.
    bool IsOrdered = T.Name.text() == OrderedDict;
    const CppType &Item = IsOrdered ? T : Run.Code.argument(T);
    bool IsPair = IsOrdered || Item.Name.text() == "std::pair" ||
                  Item.Name.text() == NamedAnyModule;
    Run.each(Items, [&](const Datum &Whole) -> Value {
      std::optional<ArrayRef<Value>> Known = itemsOf(Whole);
      if (Whole.is<Record>() && Kind == MemberKind::Parameter)
        requireKeysOf(*Whole.as<Record>());
      if (!Known || (!IsPair && Kind != MemberKind::Element))
        addUnknown(Whole);
      else
        for (const Value &Next : *Known)
          IsPair ? addPair(Next, Item) : addOne(nullptr, Next, Item);
      return {};
    });
  }

  void addPair(const Value &Pair, const CppType &T) {
    Run.each(Pair, [&](const Datum &One) -> Value {
      if (auto Parts = itemsOf(One); Parts && Parts->size() == 2)
        addOne(&Parts->front(), Parts->back(), Run.Code.argument(T, 1));
      else
        addUnknown(One);
      return {};
    });
  }

private:
  /// Only insert() registers. The constructor takes any key, and update() only
  /// those that are there.
  void addParameter(const Value &Name, const Value &Tensor) {
    if (Call == "update")
      requireEntry(Run, Container, Kind, Name);
    std::optional<Symbol> Key = onlyString(Name);
    bool IsPlain = Key && !Key->empty() && !Key->text().contains('.');
    changeEntry(Run, Container,
                Call == "insert" || (Call != "update" && IsPlain)
                    ? Registered::Add
                    : Registered::Replace,
                Kind, Name, Tensor, /*NeedsName=*/Call == "update");
  }

  void requireKeysOf(Record Other) {
    for (const Value &Slot : entriesInSight(Run, Other))
      Run.when(whereFollowed(Run, Other), [&] {
        Run.each(Slot, [&](const Datum &Entry) -> Value {
          if (const auto *Known = Entry.as<ModuleEntry>();
              Known && Known->Kind == Kind)
            requireEntry(Run, Container, Kind, String{Known->Name});
          return {};
        });
      });
  }

  /// A ModuleDict replaces what it has under a key.
  void addKey(const Value &Name, const Value &Module) {
    std::optional<Symbol> Key = onlyString(Name);
    bool IsNew = Key && Run.Here.implies(whereFollowed(Run, Container.Whole)) &&
                 entryOf(Run, Container.Whole, Kind, *Key).only<Null>();
    changeEntry(Run, Container, IsNew ? Registered::Add : Registered::Replace,
                Kind, Name, Module);
  }

  void addUnknown(const Value &Items) {
    if (Kind == MemberKind::Parameter && Call == "update")
      return addParameter(notKnown(Run), notKnown(Run));
    if (Kind != MemberKind::Element)
      return rearrange(Run, Container, Kind, Items);
    loseLength(Run, Container.Whole);
    Value Name = notKnown(Run);
    appendElement(Run, Container, &Name, Items, Symbol());
  }

  Frame &Run;
  ModuleRef Container;
  MemberKind Kind;
  StringRef Call;
};

} // namespace

void fillContainer(LibraryCall &C, ModuleRef Container) {
  const Program &Code = C.Run.Code;
  Filler Into(C.Run, Container, C.name());
  bool IsWhole = C.name() == "extend" || C.name() == "update";
  std::optional<Value> Name;
  for (const Argument &Given : C.arguments()) {
    const CppType &T = *Given.Type;
    ModuleForm Form = formOf(Code, T);
    Value Item = C.Dispatch.read(Given);
    if (T.Name.text() == "std::basic_string" ||
        Code.argument(T).Is == CppType::Character)
      Name = T.Is == CppType::Array ? Given.Item : Item;
    else if (T.Name.text() == NamedAnyModule)
      Into.addPair(Item, T);
    else if (!IsWhole &&
             (Name ||
              keyKind(Code, *Container.Written) == MemberKind::Element) &&
             (Form.isHandle() || Form.Is == ModuleForm::Erased ||
              isNeuralModule(Code, T)))
      Into.addOne(Name ? &*Name : nullptr, Item, T);
    else
      Into.addAll(Item, T);
  }
}

static Ruling add(LibraryCall &C) {
  eachSubject(C, [&](ModuleRef Own) -> Value {
    C.Run.store(droppedSlot(Own.Whole), Null{});
    fillContainer(C, Own);
    return {};
  });
  return C.result().Is == CppType::Void ? Value(Null{}) : C.read(C.size() - 1);
}

static Ruling insertAt(LibraryCall &C) {
  return eachSubject(C, [&](ModuleRef Own) -> Value {
    rearrange(C.Run, Own, MemberKind::Module,
              erased(C.Run, C.read(2), C.type(2)));
    return Null{};
  });
}

static Value keyOf(LibraryCall &C) {
  return C.type(1).Is == CppType::Array ? C[1].Item : C.read(1);
}

/// What \p Otherwise gives, unless the key is one that \p Own has dropped.
static Value unlessDropped(LibraryCall &C, ModuleRef Own, OnMiss Miss,
                           function_ref<Value()> Otherwise) {
  if (keyKind(C.Run.Code, *Own.Written) != MemberKind::Module)
    return Otherwise();
  Value Key = keyOf(C);
  std::optional<Symbol> Name = onlyString(Key);
  return C.Run.each(
      C.Run.load(droppedSlot(Own.Whole)), [&](const Datum &Mark) -> Value {
        const auto *Gone = Mark.as<Dropped>();
        if (!Gone || !Name || (Gone->Key && Gone->Key != Name))
          return Otherwise();
        if (Miss == OnMiss::Copes)
          return Null{};
        Fault Why{Symbol("torch-unknown-member"), Symbol("c10::Error")};
        Why.Before = text("this ModuleDict no longer has the key '{0}'", *Name);
        Why.Related = Gone->At.where();
        Why.RelatedNote = "it is dropped here";
        return C.Run.fail(std::move(Why), C.Run.Code.type(Symbol()),
                          Key.given());
      });
}

/// The entry that the call's argument names.
static Value entryAt(LibraryCall &C, OnMiss Miss) {
  return eachSubject(C, [&](ModuleRef Own) {
    return unlessDropped(C, Own, Miss, [&] {
      ModuleDictionary In{
          {}, Own.Written->Id, keyKind(C.Run.Code, *Own.Written), false};
      return lookUp(C.Run, Own, *intern(In), keyOf(C), Miss);
    });
  });
}

static Ruling drop(LibraryCall &C) {
  bool IsOne = C.name() == "pop";
  eachSubject(C, [&](ModuleRef Own) -> Value {
    MemberKind Kind = keyKind(C.Run.Code, *Own.Written);
    std::optional<Symbol> Key = IsOne ? onlyString(keyOf(C)) : std::nullopt;
    if (IsOne)
      unlessDropped(C, Own, OnMiss::Throws,
                    [&] { return requireEntry(C.Run, Own, Kind, keyOf(C)); });
    // What a ModuleDict has dropped is in one of its two tables, so neither is
    // known afterwards.
    changeEntry(C.Run, Own, Registered::Remove, Kind,
                IsOne && Kind == MemberKind::Parameter ? keyOf(C)
                                                       : notKnown(C.Run),
                Null{});
    if (Kind == MemberKind::Module && (Key || !IsOne))
      C.Run.store(droppedSlot(Own.Whole), makeTerm(Dropped{C.Run.Now, Key}));
    return {};
  });
  return handOutChildren(C);
}

static Ruling contains(LibraryCall &C) {
  return isFound(C, entryAt(C, OnMiss::Copes));
}

static Ruling at(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  const CppType &Wanted = wantedModule(C),
                &Any = Code.type(Symbol("torch::nn::Module"));
  Value Found = entryAt(C, OnMiss::Throws);
  if (C.Run.Here.isNever())
    return Value();
  bool IsDiscarded = C.written() && C.written()->Written.IsDiscarded;
  if (isTensorType(Code, C.result()) && C.written() && !IsDiscarded &&
      C[0].How == Passing::ByReference &&
      C.Run.domain<Registry>().Uses.mayRebind(C.Run.Now))
    eachSubject(C, [&](ModuleRef Own) -> Value {
      changeEntry(C.Run, Own, Registered::Replace, MemberKind::Parameter,
                  keyOf(C), notKnown(C.Run), /*NeedsName=*/true);
      return {};
    });
  if (C.name() == "operator[]" || !isNeuralModule(Code, Wanted))
    return itemOf(C, Found, C.result());
  Value Address = C.Run.each(Found, [&](const Datum &One) -> Value {
    const auto *Entry = One.as<ModuleEntry>();
    if (!Entry)
      return C.Run.allocate(C.Run.unknown(Wanted, C.Run.causeOf(One)),
                            Wanted.Id);
    if (C.isA(0, Sequential))
      return castExactly(C.Run, One.parts()[0], Entry->HeldAs, Wanted,
                         C.name());
    return castDown(C.Run, One.parts()[0], Any, Wanted, C.name(),
                    C.name() != "at"                ? useOfPointer(C.Run)
                    : Code.hasTrait(TestsItemClass) ? OnMiss::Throws
                    : IsDiscarded                   ? OnMiss::Copes
                                                    : OnMiss::Crashes);
  });
  return C.name() == "at" ? C.reference(Address) : Address;
}

static Ruling holderAt(LibraryCall &C) {
  Symbol Held = formOf(C.Run.Code, C.type(0)).Class;
  if (isContainer(C.Run.Code, Held) && !C.Run.Code.findClass(Held))
    return at(C);
  return C.Dispatch.callMethod(
      {C.read(0), &C.Run.Code.type(Held), Passing::ByReference}, "operator[]",
      C.from(1), C.result());
}

/// An entry can be replaced through an iterator, or a loop's reference.
static Ruling iterate(LibraryCall &C) {
  if (C[0].How == Passing::ByReference &&
      (C.name() != "<items>" ||
       C.Run.domain<Registry>().Uses.mayRebindItems(C.Run.Now)))
    eachSubject(C, [&](ModuleRef Own) -> Value {
      forgetEntries(C.Run, Own, keyKind(C.Run.Code, *Own.Written));
      return {};
    });
  return handOutChildren(C);
}

static Ruling count(LibraryCall &C) {
  return C.unknown(C.Run.lostHere("it comes from a module", Cause::Probe));
}

// AnyModule.

static Ruling makeErased(LibraryCall &C) {
  return C.size() == 0 ? Null{} : erased(C.Run, C.read(0), C.type(0));
}

static Ruling assignErased(LibraryCall &C) {
  C.Run.store(C.address(0), erased(C.Run, C.read(1), C.type(1)));
  return C.reference(C.address(0));
}

static Ruling makeNamed(LibraryCall &C) {
  if (C.size() != 2)
    return std::nullopt;
  return makeTerm(List{}, {C.read(0), erased(C.Run, C.read(1), C.type(1))});
}

static Ruling unerase(LibraryCall &C) {
  const CppType &Wanted = wantedModule(C);
  bool IsTyped = isNeuralModule(C.Run.Code, Wanted);
  Value Address = C.Run.each(C.read(0), [&](const Datum &Held) -> Value {
    const auto *Known = Held.as<ErasedModule>();
    Value Module = Known ? Held.parts()[0] : Held;
    return IsTyped
               ? castExactly(C.Run, Module, Known ? Known->HeldAs : Symbol(),
                             Wanted, C.name())
               : Module;
  });
  return isNeuralModule(C.Run.Code, C.result()) ? C.reference(Address)
                                                : Address;
}

static Ruling runErased(LibraryCall &C) {
  Value Address = C.Run.each(C.read(0), [](const Datum &Held) {
    return Held.is<ErasedModule>() ? Held.parts()[0] : Value(Held);
  });
  return runForward(C, Address, C.Run.Code.type(Symbol()));
}

static Ruling isEmpty(LibraryCall &C) {
  return Value::truthOf(~C.Run.truth(C.read(0)));
}

constexpr char Lists[] = "torch::nn::SequentialImpl torch::nn::ModuleListImpl";
constexpr char Dictionaries[] =
    "torch::nn::ModuleDictImpl torch::nn::ParameterDictImpl";
constexpr char Containers[] =
    "torch::nn::SequentialImpl torch::nn::ModuleListImpl "
    "torch::nn::ModuleDictImpl torch::nn::ParameterDictImpl";

// clang-format off
constexpr Row AccessRows[] = {
  {Lists, "push_back extend", add},
  {Dictionaries, "insert update", add},
  {Dictionaries, "pop clear", drop},
  {Containers, "operator[] at ptr get", at},
  {"torch::nn::ModuleHolder", "operator[]", holderAt},
  {AnyModule, "get ptr", unerase},
};
constexpr Row OtherRows[] = {
  {"torch::nn::ModuleListImpl", "insert", insertAt},
  {Dictionaries, "contains", contains},
  {Containers, "size is_empty empty keys", count},
  {Containers, "begin end <items>", iterate},
  {Containers, "items values", handOutChildren},
  {AnyModule, "<new>", makeErased},
  {AnyModule, "operator=", assignErased},
  {AnyModule, "forward any_forward", runErased},
  {AnyModule, "is_empty", isEmpty},
  {AnyModule, "type_info", count},
  {NamedAnyModule, "<new>", makeNamed},
};
// clang-format on

void addNeuralContainers(Rules &Meanings) {
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.add(OtherRows);
}

} // namespace torch_tidy
