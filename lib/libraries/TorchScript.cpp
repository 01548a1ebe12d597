/// \file
/// torch::jit's modules: how they are made, and their attributes.

#include "lib/libraries/TorchScript.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

Value moduleOf(LibraryCall &C) {
  return C.Run.domain<ModelDomain>().bindBySource(C.Run, C.read(0));
}

bool mayBeModel(Frame &Run, const Datum &Module) {
  const auto *Other = Module.as<Unproved>();
  if (Module.is<Null>() || (Other && !Other->Why && !Other->IsLoaded))
    return false;
  return !Module.is<Unknown>() || Run.causeOf(Module)->Is != Cause::Failed;
}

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

Attempts lookUp(LibraryCall &C, const Value &Names, ScriptLookup Find) {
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

void noteSharedDictionaries(LibraryCall &C, const Value &Shape) {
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
        Attempt Own = OfMethod || (C.detail() == "any" &&
                                   Module.definition()->findMethod(Name))
                          ? findMethod(Run, Module, Name)
                          : findAttribute(Run, Module, Name);
        Own.Member =
            Symbol(Module.Path.empty() ? Name.str()
                                       : text("{0}.{1}", Module.Path, Name));
        return Attempts{Own};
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
  return C.Run.domain<ModelDomain>().loadFrom(C.Run, pathAt(C, 0));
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
    if (mayBeModel(C.Run, Module.Is))
      C.Run.record(AddedName{Known ? Known->definition() : nullptr, Names});
  }
  return C.unknown(C.Run.lostHere("it comes from a module", Cause::Probe));
}

Ruling inspectModule(LibraryCall &C) {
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

// clang-format off
constexpr Row AccessRows[] = {
  {Modules, "attr", attribute},
  {Modules, "setattr", setAttribute},
  {Modules, "hasattr find_method", probe},
  {Modules, "<has>", probe, "any"},
  {Modules, "get_property", property},
  {Modules, "register_attribute register_buffer register_parameter register_module define clone_method", addName},
  {"c10::ClassType", "addAttribute addOrCheckAttribute addParameter addBuffer addConstant addMethod", addName, "any"},
};
constexpr Row OtherRows[] = {
  {"torch::jit", "load import_ir_module _load_for_mobile load_jit_module_from_file", load},
  {Modules, "<new>", create},
  {Modules, "clone copy deepcopy _ivalue", same},
  {"c10::ivalue::Object", "copy deepcopy", same},
  {Modules, "*", inspectModule},
  {"std::optional c10::optional", "operator* operator-> value", useFound},
  {"<project>", "*", lend},
};
// clang-format on
constexpr TypeRow TypeRows[] = {{Modules}};

void addTorchScript(Rules &Meanings) {
  addScriptCalls(Meanings);
  addScriptObjects(Meanings);
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.add(OtherRows);
  Meanings.add(TypeRows);
  Meanings.addException(AttributeError, "std::runtime_error");
}

} // namespace torch_tidy
