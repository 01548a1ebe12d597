/// \file
/// torch::jit's modules and methods. IValues.cpp has what goes in and comes
/// out.

#include "lib/domains/model/Access.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/Shape.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static Value moduleOf(LibraryCall &C) {
  return C.Run.domain<ModelDomain>().bindBySource(C.Run, C.read(0));
}

using Lookup = function_ref<Attempts(const ScriptValue &, StringRef)>;

/// Looks each of \p Names up on each module that the object may be.
/// That a module may never have been loaded is no model's fault, and no guard
/// either. So those paths go to the modules that it can be once it is loaded.
static Value onceLoaded(const Value &Modules) {
  Condition Spare;
  for (const Alternative &Module : Modules)
    if (Module.Is.is<Null>())
      Spare |= Module.When;
  if (Spare.isNever() || Modules.size() == 1)
    return Modules;
  Value Result;
  for (const Alternative &Module : Modules)
    if (!Module.Is.is<Null>()) {
      Result.add(Module.When | (Spare & Module.When.may()), Module.Is,
                 Module.Given);
      Spare &= ~Module.When.may();
    }
  return Result;
}

static Attempts lookUp(LibraryCall &C, const Value &Names, Lookup Find) {
  Attempts All;
  Value Modules = onceLoaded(moduleOf(C).under(C.Run.Here));
  for (const Alternative &Module : Modules)
    for (const Alternative &Name : Names) {
      if (!(Module.When & Name.When).meets(C.Run.Here))
        continue;
      const auto *Known = Module.Is.as<ScriptValue>();
      const auto *Text = Name.Is.as<String>();
      const Cause *Why = C.Run.causeOf(Name.Is);
      if (!Why || Why->Is == Cause::Input)
        Why = C.Run.lostHere("the name is chosen at run time", Cause::Probe);
      for (Attempt &Own :
           Known && Known->definition() && Text
               ? Find(*Known, Text->Text.text())
               : Attempts{unproved(C.Run, Module.Is, Known ? Why : nullptr)}) {
        Own.When &= Module.When & Name.When;
        if (Own.Failure && Own.Failure->Check.text() == UnknownMember)
          Own.Given = Name.Given;
        All.push_back(std::move(Own));
      }
    }
  return All;
}

static Value methodOf(LibraryCall &C, const Value &Names) {
  Attempts All =
      lookUp(C, Names, [&](const ScriptValue &Module, StringRef Name) {
        return Attempts{findMethod(C.Run, Module, Name)};
      });
  return conclude(C.Run, All, {ScriptUse::Method, {}, shapeOf(C.Run, Names)});
}

static Ruling attribute(LibraryCall &C) {
  bool HasDefault = C.size() > 2;
  Value Names = textOf(C, 1);
  Attempts All =
      lookUp(C, Names, [&](const ScriptValue &Module, StringRef Name) {
        Attempt Found = findAttribute(C.Run, Module, Name);
        if (!HasDefault || !Found.Failure)
          return Attempts{Found};
        Found.Failure.reset();
        Found.Result =
            C.Run.each(C.read(2), [&](const Datum &Default) -> Value {
              const auto *Given = Default.as<Boxed>();
              if (!Given)
                return unproved(C.Run, makeTerm(Module),
                                C.Run.lostHere("the default is not followed",
                                               Cause::Probe))
                    .Result;
              ScriptValue Own{
                  Module.Place, Given->Holds,
                  Symbol("the default for the absent '" + Name.str() + "'")};
              Own.Origin = C.Run.Now;
              return makeTerm(Own);
            });
        return Attempts{Found};
      });
  return conclude(C.Run, All,
                  {HasDefault ? ScriptUse::AttributeOr : ScriptUse::Attribute,
                   {},
                   shapeOf(C.Run, Names)});
}

/// A model may add to a dictionary that it is given.
static void noteSharedDictionaries(LibraryCall &C, const Value &Shape) {
  forEachInside(Shape, [&](const Datum &Part) {
    const auto *Given = Part.as<ScriptValue>();
    if (Given && Given->From == ScriptValue::Result &&
        Given->Callee->ResultKeys)
      C.Run.record(AddedKey{Given->Callee});
  });
}

static Ruling setAttribute(LibraryCall &C) {
  Value Names = textOf(C, 1), Given = C.read(2), Shape = shapeOf(C.Run, Given);
  noteSharedDictionaries(C, Shape);
  Attempts All =
      lookUp(C, Names, [&](const ScriptValue &Module, StringRef Name) {
        return assignAttribute(C.Run, Module, Name, Given);
      });
  conclude(C.Run, All,
           {ScriptUse::SetAttribute, {}, shapeOf(C.Run, Names), Shape});
  return Null{};
}

static Ruling probe(LibraryCall &C) {
  Frame &Run = C.Run;
  bool OfMethod = C.name() == "find_method";
  Value Names = textOf(C, 1);
  Attempts All =
      lookUp(C, Names, [&](const ScriptValue &Module, StringRef Name) {
        return Attempts{OfMethod ? findMethod(Run, Module, Name)
                                 : findAttribute(Run, Module, Name)};
      });
  for (Attempt &Own : All) {
    const Cause *Asks = Own.Doubt && Own.Doubt->Is == Cause::Failed
                            ? Own.Doubt
                            : Run.lostHere("it asks the model", Cause::Probe);
    Value Found =
        OfMethod ? Value(makeTerm(List{}, {Own.Result})) : Value(Integer{1});
    Value Missing = OfMethod ? Value(Null{}) : Value(Integer{0});
    if (Own.Failure && OfMethod)
      Found =
          makeTerm(List{}, {makeTerm(Unproved{Asks, Run.Now, Own.Place, false,
                                              intern(*Own.Failure)})});
    Condition Has = Run.Symbols.freshCondition(Asks);
    if (!Own.Doubt)
      Has =
          Own.Failure ? Has & ~Condition::actual() : Has | Condition::actual();
    Own.Result = Value::choice(Has, Found, Missing);
    Own.Failure.reset();
  }
  return conclude(Run, All,
                  {OfMethod ? ScriptUse::FindMethod : ScriptUse::HasAttribute,
                   {},
                   shapeOf(Run, Names)});
}

/// To use what find_method() did not find is to ask for a method that is
/// absent.
static Ruling useFound(LibraryCall &C) {
  Value Held = C.read(0);
  for (const Alternative &Next : Held)
    if (const auto *Absent = Next.Is.parts().size() == 1
                                 ? Next.Is.parts()[0].only<Unproved>()
                                 : nullptr;
        Absent && Absent->IfUsed) {
      Value Found = C.Run.each(Held, [&](const Datum &One) {
        return One.is<Null>()
                   ? C.Run.fail({Absent->Origin, Absent->IfUsed},
                                C.Run.Code.type(Symbol()))
                   : C.Run.load(Frame::partOf(C.Run.allocate(One), 0));
      });
      return C.name() == "operator->" ? C.Run.allocate(Found) : Found;
    }
  return std::nullopt;
}

static Ruling property(LibraryCall &C) {
  Value Names = textOf(C, 1);
  Attempts All = lookUp(C, Names, [&](const ScriptValue &Module, StringRef) {
    return Attempts{
        unproved(C.Run, makeTerm(Module),
                 C.Run.lostHere("a saved model does not list its properties",
                                Cause::Probe))};
  });
  return conclude(C.Run, All, {ScriptUse::Property, {}, shapeOf(C.Run, Names)});
}

static Value call(LibraryCall &C, const Value &Methods, const Value &Positional,
                  const Value &Keywords, bool RunsHooks = false) {
  Frame &Run = C.Run;
  if (Run.Here.isNever())
    return {};
  Use As = C.scope().contains("::mobile::") ? Use::LiteArgument : Use::Argument;
  Value Shape = shapeOf(Run, Positional);
  noteSharedDictionaries(C, Shape);
  noteSharedDictionaries(C, shapeOf(Run, Keywords));
  Attempts All;
  for (const Alternative &Method : Methods.under(Run.Here))
    for (const Alternative &Items : Positional)
      for (const Alternative &Named : Keywords) {
        Condition When = Method.When & Items.When & Named.When;
        const auto *Callee = Method.Is.as<ScriptMethod>();
        Attempts Own;
        Run.when(When, [&] {
          if (!Callee)
            Own = {unproved(Run, Method.Is)};
          else if (RunsHooks && Callee->HasForwardHooks)
            Own = {unproved(
                Run, Method.Is,
                Run.lostHere("hooks can replace the arguments and the result",
                             Cause::Probe))};
          else
            Own = invoke(Run, *Callee, Items, Named, As);
        });
        for (Attempt &Next : Own) {
          Next.When &= When;
          All.push_back(std::move(Next));
        }
      }
  Run.mayThrow();
  return conclude(Run, All, {ScriptUse::Invoke, {}, {}, Shape});
}

static Value keywordsOf(LibraryCall &C) {
  return C.size() > 2 ? C.read(2) : makeTerm(List{});
}

static Ruling getMethod(LibraryCall &C) { return methodOf(C, textOf(C, 1)); }

static Ruling runMethod(LibraryCall &C) {
  std::vector<Value> Arguments;
  for (const Argument &Given : C.from(2))
    Arguments.push_back(C.Dispatch.convert(Given, C.result()));
  return call(C, methodOf(C, textOf(C, 1)),
              makeTerm(List{}, std::move(Arguments)), makeTerm(List{}));
}

static Ruling forward(LibraryCall &C) {
  return call(C, methodOf(C, String{Symbol("forward")}), C.read(1),
              keywordsOf(C),
              /*RunsHooks=*/C.name() != "forward");
}

static Ruling callMethod(LibraryCall &C) {
  return call(C, C.read(0), C.read(1), keywordsOf(C));
}

static Ruling load(LibraryCall &C) {
  if (!isScriptModule(C.Run.Code, C.result()))
    return std::nullopt;
  // It fills in the extra files that it is asked for, and reads its stream.
  for (const Argument &Given : C.from(0))
    if (Given.How == Passing::ByReference)
      C.Run.lose(Given.Item,
                 C.Run.lostHere("it is read from a model's file", Cause::Probe),
                 Reach::Beyond);
  C.Run.mayThrow();
  return C.Run.domain<ModelDomain>().bindBySource(
      C.Run, makeTerm(Unproved{nullptr, {}, nullptr, /*IsLoaded=*/true}));
}

static Ruling create(LibraryCall &C) {
  if (C.given() == 0)
    return Null{};
  // A module that is made from a name is built in code, and is no model's.
  if (C.given() == 1 &&
      (C.isA(0, "c10::intrusive_ptr") || isScriptModule(C.Run.Code, C.type(0))))
    return C.read(0);
  return makeTerm(Unproved{});
}

static Ruling freeze(LibraryCall &C) {
  std::vector<Symbol> Kept;
  if (C.given() > 1)
    forEachInside(shapeOf(C.Run, C.read(1)), [&](const Datum &Part) {
      if (const auto *Name = Part.as<String>())
        Kept.push_back(Name->Text);
      else if (!Part.is<Null>() && !itemsOf(Part))
        Kept.emplace_back();
    });
  C.Run.mayThrow();
  return C.Run.each(moduleOf(C), [&](const Datum &Module) -> Value {
    const auto *Known = Module.as<ScriptValue>();
    if (!Known)
      return Module.is<Unknown>() ? Module : unproved(C.Run, Module).Result;
    ScriptValue Frozen = *Known;
    Frozen.Preserved = Kept;
    return makeTerm(Frozen);
  });
}

static Ruling same(LibraryCall &C) { return moduleOf(C); }

/// The names of the methods that the source given to define() declares.
static Value definedBy(const Value &Source) {
  const auto *Text = Source.only<String>();
  if (!Text)
    return makeTerm(Prefixed{});
  Value Names;
  for (StringRef Line : split(Text->Text.text(), '\n'))
    if (Line = Line.ltrim(); Line.consume_front("def "))
      Names.add(Condition::always(),
                Datum(String{Symbol(Line.split('(').first.trim())}));
  return Names;
}

static Ruling addName(LibraryCall &C) {
  Value Names = !isText(C.Run.Code, C.type(1)) ? makeTerm(Prefixed{})
                : C.name() == "define"         ? definedBy(textOf(C, 1))
                                               : shapeOf(C.Run, textOf(C, 1));
  for (const Alternative &Module :
       C.detail() == "any" ? Value(Integer{}) : moduleOf(C)) {
    const auto *Known = Module.Is.as<ScriptValue>();
    const auto *Other = Module.Is.as<Unproved>();
    const Cause *Why =
        Module.Is.is<Unknown>() ? C.Run.causeOf(Module.Is) : nullptr;
    bool IsOwn =
        Module.Is.is<Null>() || (Other && !Other->Why && !Other->IsLoaded);
    if (!IsOwn && !(Why && Why->Is == Cause::Failed))
      C.Run.record(AddedName{Known ? Known->definition() : nullptr, Names});
  }
  return C.unknown(C.Run.lostHere("it comes from a module", Cause::Probe));
}

/// A method that leaves the variable holding the same module.
static Ruling inspect(LibraryCall &C) {
  if (any_of(C.from(1), [](const Argument &Given) {
        return Given.How == Passing::ByReference ||
               Given.Type->Name.text() == "std::function";
      }))
    return std::nullopt;
  C.Run.mayThrow();
  return C.unknown(C.Run.lostHere(
      "it comes from '" + C.name() + "' of a module", Cause::Probe));
}

/// A function that is out of sight may add to a dictionary that it is given.
static Ruling lend(LibraryCall &C) {
  if (C.Run.Code.callees(*C.written()).empty())
    for (size_t Index = 0; Index < C.size(); ++Index)
      if (C.isA(Index, "c10::Dict") || C.isA(Index, "c10::IValue"))
        noteSharedDictionaries(C, shapeOf(C.Run, C.read(Index)));
  return std::nullopt;
}

constexpr char Modules[] = "torch::jit::Object torch::jit::mobile::Module";
constexpr char Methods[] =
    "torch::jit::Method torch::jit::mobile::Method torch::IMethod";

// clang-format off
constexpr Row AccessRows[] = {
  {Modules, "attr", attribute},
  {Modules, "setattr", setAttribute},
  {Modules, "hasattr find_method", probe},
  {Modules, "get_method", getMethod},
  {Modules, "get_property", property},
  {Modules, "run_method", runMethod},
  {Modules, "forward operator()", forward},
  {Methods, "operator()", callMethod},
  {Modules, "register_attribute register_buffer register_parameter register_module define clone_method", addName},
  {"c10::ClassType", "addAttribute addOrCheckAttribute addParameter addBuffer addConstant addMethod", addName, "any"},
};
constexpr Row OtherRows[] = {
  {"torch::jit", "load import_ir_module _load_for_mobile load_jit_module_from_file", load},
  {"torch::jit", "freeze optimize_for_inference freeze_module", freeze},
  {Modules, "<new>", create},
  {Modules, "clone copy deepcopy", same},
  {Modules, "*", inspect},
  {"std::optional c10::optional", "operator* operator-> value", useFound},
  {"<project>", "*", lend},
};
// clang-format on
constexpr TypeRow TypeRows[] = {{Modules}};

void addTorchScript(Rules &Meanings) {
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.add(OtherRows);
  Meanings.add(TypeRows);
  Meanings.addException(AttributeError, "std::runtime_error");
}

} // namespace torch_tidy
