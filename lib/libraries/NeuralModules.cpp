/// \file
/// torch::nn::Module, its holders and libtorch's own layers.

#include "lib/libraries/NeuralModules.h"
#include "lib/domains/registry/Registry.h"
#include "lib/libraries/Libraries.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {

const Cause *asked(LibraryCall &C) {
  return C.Run.lostHere("it comes from a module", Cause::Probe);
}

MemberKind kindOf(LibraryCall &C) {
  return StringSwitch<MemberKind>(C.detail())
      .Case("parameter", MemberKind::Parameter)
      .Case("buffer", MemberKind::Buffer)
      .Default(MemberKind::Module);
}

static const CppType &heldBy(const Program &Code, const CppType &T) {
  ModuleForm Form = formOf(Code, T);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): we own types.
  return Form.Is == ModuleForm::Holder ? Code.type(Form.Class) : T;
}

const CppType &wantedModule(LibraryCall &C) {
  return heldBy(C.Run.Code, C.typeArgument());
}

Value eachSubject(LibraryCall &C, function_ref<Value(ModuleRef)> Case) {
  const CppType &Module = heldBy(C.Run.Code, C.type(0));
  return eachModule(C.Run, &Module == &C.type(0) ? C.address(0) : C.read(0),
                    Module, Case);
}

Value itemOf(LibraryCall &C, const Value &Found, const CppType &T) {
  return C.Run.each(Found, [&](const Datum &Entry) {
    Value Item = Entry.is<ModuleEntry>() ? Entry.parts()[0] : Value(Entry);
    // It takes the form of its type as it is read.
    return C.Run.load(C.Run.allocate(Item, T.Id), &T);
  });
}

Value isFound(LibraryCall &C, const Value &Found) {
  return C.Run.answer(Value::truthOf(C.Run.truth(Found)),
                      C.Run.Code.type(Symbol("bool")));
}

// Making modules.

static Ruling makeModule(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  const CppType &Class = C.result();
  if (Class.IsProject || !Class.Name.text().starts_with("torch::nn::"))
    return std::nullopt;
  Value Built = C.hasObject() ? C.read(0) : Value(C.Run.create(Class));
  C.Run.each(Built, [&](const Datum &Whole) -> Value {
    const auto *Own = Whole.as<Record>();
    if (Own && isBareModule(Class)) {
      startFollowing(C.Run, *Own);
    } else if (Own && isContainer(Code, Class.Id)) {
      startFollowing(C.Run, *Own);
      fillContainer(C, {*Own, &Class});
    } else if (Own) {
      Value Options = makeTerm(LayerOptions{});
      for (const Argument &Given : C.arguments())
        if (Given.Type->Name.text().contains("Options"))
          Options = C.Dispatch.read(Given);
        else if (Given.Type->Is == CppType::Record)
          C.Run.lose(C.Dispatch.read(Given), asked(C));
      C.Run.each(Options, [&](const Datum &Chosen) -> Value {
        C.Run.record(
            LayerBuilt{instanceOf(C.Run, *Own), Chosen.as<LayerOptions>()});
        return {};
      });
    }
    return {};
  });
  C.Run.mayThrow();
  return C.hasObject() ? Null{} : Built;
}

static Ruling clone(LibraryCall &C) {
  C.Run.mayThrow();
  return C.Run.allocate(
      C.Run.unknown(C.type(0), C.Run.lostHere("it is a clone")), C.type(0).Id);
}

// Holders.

static Value unknownHolder(Frame &Run, const CppType &T, const Cause *Why) {
  Pointer Address{
      Run.Memory.create({Run.Code.argument(T).Id, false, true, nullptr, Why})};
  return Value::choice(Run.Symbols.freshCondition(Why), Address, Null{});
}

static Ruling makeHolder(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  const CppType &Module = heldBy(Code, C.result());
  if (C.given() == 1) {
    ModuleForm From = formOf(Code, C.type(0));
    if (C.type(0).Is == CppType::Null ||
        (From.isHandle() && Code.isA(From.Class, Module.Id) &&
         (From.Is == ModuleForm::Shared || From.Class == Module.Id)))
      return C.read(0);
  }
  return C.Run.allocate(C.Dispatch.construct(Module, C.arguments()), Module.Id);
}

static Ruling held(LibraryCall &C) { return C.read(0); }
static Ruling heldModule(LibraryCall &C) { return C.reference(C.read(0)); }

static Ruling isHeld(LibraryCall &C) {
  Condition Holds = C.Run.truth(C.read(0));
  return Value::truthOf(C.name() == "is_empty" ? ~Holds : Holds);
}

// Calls that change no name.

Value runForward(LibraryCall &C, const Value &Address, const CppType &Module) {
  const Cause *Why = C.Run.lostHere("it is given to a module's forward");
  eachModule(C.Run, Address, Module, [&](ModuleRef Own) -> Value {
    if (C.Run.Code.findClass(C.Run.identityOf(Own.Whole).Type) &&
        (Module.IsProject || Module.Id.empty()))
      C.Run.lose(Own.Whole, Why, Reach::Beyond);
    else if (isContainer(C.Run.Code, C.Run.identityOf(Own.Whole).Type))
      exposeChildren(C.Run, Own.Whole, Why);
    return {};
  });
  for (const Argument &Given : C.from(1))
    if (Given.How != Passing::ByConstReference &&
        !isTensorType(C.Run.Code, *Given.Type))
      C.Run.lose(Given.Item, Why, Reach::Beyond);
  C.Run.mayThrow();
  return C.unknown(C.Run.lostHere("it is computed from tensors", Cause::Data));
}

static Ruling forward(LibraryCall &C) {
  return runForward(C, C.address(0), C.type(0));
}

static Ruling callHolder(LibraryCall &C) {
  const CppType &Module = heldBy(C.Run.Code, C.type(0));
  if (Ruling Result =
          C.Dispatch.callMethod({C.read(0), &Module, Passing::ByReference},
                                "forward", C.from(1), C.result()))
    return Result;
  return runForward(C, C.read(0), Module);
}

static Ruling leaveAlone(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  auto IsModule = [&](const Argument &Given) {
    return isNeuralModule(Code, *Given.Type) ||
           !formOf(Code, *Given.Type).Class.empty();
  };
  if ((C.written() && !C.written()->Function.empty()) ||
      none_of(C.from(0), IsModule))
    return std::nullopt;
  for (const Argument &Given : C.from(0))
    if (!IsModule(Given) && Given.How == Passing::ByReference)
      C.Run.lose(Given.Item, asked(C), Reach::Beyond);
  C.Run.mayThrow();
  if (C.name() == "operator<<")
    return C.reference(C.address(0));
  return C.unknown(C.name() == "is_training"
                       ? C.Run.lostHere("it is a module's mode")
                       : asked(C));
}

/// libtorch calls the project's override, if the class has one.
static Ruling setUp(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  StringRef Virtual = C.name() == "eval" ? "train" : C.name();
  eachSubject(C, [&](ModuleRef Own) -> Value {
    for (const CppType *Part : Code.withBases(instanceOf(C.Run, Own).Class))
      if (const Class *Declared = Code.findClass(Part->Id);
          Declared && C.Run.Now.F->Header.Class != Part->Id &&
          any_of(Declared->Methods, [&](const MethodDeclaration &Method) {
            return Method.Name.text() == Virtual;
          }))
        C.Run.lose(Own.Whole, C.Run.lostHere("an override may set it"),
                   Reach::Beyond);
    return {};
  });
  return leaveAlone(C);
}

Ruling handOutChildren(LibraryCall &C) {
  eachSubject(C, [&](ModuleRef Own) -> Value {
    exposeChildren(C.Run, Own.Whole,
                   C.Run.lostHere("its module is given out as a child"));
    return {};
  });
  return C.unknown(asked(C));
}

/// The default rule runs the function, with a module that is not known.
static Ruling visitChildren(LibraryCall &C) {
  handOutChildren(C);
  return std::nullopt;
}

// Registration.

/// Lets a member that was registered in place be known by that, as one that is
/// assigned the result is.
static void markMember(LibraryCall &C, const Value &Tensor) {
  if (!C.written())
    return;
  const Function &F = *C.Run.Now.F;
  const auto *Member =
      asWritten(F, C.written()->Arguments[1].Item).At->as<node::Member>();
  if (Member && asWritten(F, Member->Object).At->as<node::This>() &&
      asWritten(F, C.written()->Object->Item).At->as<node::This>())
    eachSubject(C, [&](ModuleRef Own) -> Value {
      C.Run.store(Pointer{Own.Whole.Object, Member->Id}, Tensor);
      return {};
    });
}

/// A ModuleDict has a table of its own, which nn::Module's methods leave alone.
static void leaveKeysBehind(Frame &Run, ModuleRef Module) {
  if (Run.Code.findBase(Run.Code.type(instanceOf(Run, Module).Class),
                        "torch::nn::ModuleDictImpl"))
    forgetEntries(Run, Module, MemberKind::Module);
}

static Ruling registerMember(LibraryCall &C) {
  MemberKind Kind = kindOf(C);
  Value Name = C.read(1), Item = C.read(2);
  if (Kind != MemberKind::Module) {
    RegisteredTensor Mark{C.Run.Now, Kind, onlyString(Name).value_or(Symbol())};
    Item = C.Run.each(Item, [&](const Datum &Tensor) -> Value {
      return Tensor.is<Unknown>() ? makeTerm(Mark, {Tensor}) : Tensor;
    });
    markMember(C, Item);
  }
  eachSubject(C, [&](ModuleRef Own) -> Value {
    bool Replaces = C.name() == "replace_module";
    if (Replaces)
      requireEntry(C.Run, Own, Kind, Name);
    changeEntry(C.Run, Own, Replaces ? Registered::Replace : Registered::Add,
                Kind, Name, Item, /*NeedsName=*/Replaces);
    if (Kind == MemberKind::Module)
      leaveKeysBehind(C.Run, Own);
    // A tensor's registration returns the entry itself, which can be assigned.
    if (Kind != MemberKind::Module && C.written() &&
        !C.written()->Written.IsDiscarded &&
        C.Run.domain<Registry>().Uses.mayRebind(C.Run.Now))
      changeEntry(C.Run, Own, Registered::Replace, Kind, Name,
                  C.Run.Symbols.fresh(C.Run.lostHere(
                      "a reference to its entry is kept", Cause::Probe)));
    return {};
  });
  return Item;
}

static Ruling unregister(LibraryCall &C) {
  return eachSubject(C, [&](ModuleRef Own) -> Value {
    requireEntry(C.Run, Own, MemberKind::Module, C.read(1));
    changeEntry(C.Run, Own, Registered::Remove, MemberKind::Module, C.read(1),
                Null{});
    leaveKeysBehind(C.Run, Own);
    return Null{};
  });
}

constexpr char Module[] = "torch::nn::Module";
constexpr char Holder[] = "torch::nn::ModuleHolder";

// clang-format off
constexpr Row AccessRows[] = {
  {Module, "register_parameter", registerMember, "parameter"},
  {Module, "register_buffer", registerMember, "buffer"},
  {Module, "register_module replace_module", registerMember},
  {Module, "unregister_module", unregister},
};
constexpr Row OtherRows[] = {
  {Module, "<new>", makeModule},
  {Module, "clone", clone},
  {Module, "children modules", handOutChildren},
  {Module, "apply", visitChildren},
  {Module, "forward forward_with_indices forward_with_packed_input operator()", forward},
  {Module, "to train eval zero_grad load", setUp},
  {Module, "is_training parameters buffers name save is_serializable "
           "pretty_print reset_parameters reset_running_stats flatten_parameters operator<<", leaveAlone},
  {"torch", "save load", leaveAlone},
  {Holder, "<new>", makeHolder},
  {Holder, "operator-> get ptr", held},
  {Holder, "operator*", heldModule},
  {Holder, "<convert> is_empty", isHeld},
  {Holder, "operator()", callHolder},
  {Holder, "operator<<", leaveAlone},
};
// clang-format on
constexpr TypeRow TypeRows[] = {{Module, nullptr, /*HasIdentity=*/true},
                                {Holder, unknownHolder}};

void addNeuralModules(Rules &Meanings) {
  addNeuralContainers(Meanings);
  addNeuralLookups(Meanings);
  addNeuralOptions(Meanings);
  addNeuralRewrites(Meanings);
  addOrderedDicts(Meanings);
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.add(OtherRows);
  Meanings.add(TypeRows);
}

} // namespace torch_tidy
