/// \file
/// Python objects, through pybind11, nanobind or CPython's own functions. Each
/// call does what a call without a rule does; a rule adds where its result
/// comes from.

#include "lib/domains/python/Objects.h"
#include "lib/domains/python/Types.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/LibraryCall.h"
#include "lib/link/OutOfSight.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

static bool isPython(LibraryCall &C, size_t Index) {
  return Index < C.size() && isPythonType(C.Run.Code, C.type(Index));
}

/// The operand \p Index, which is a C++ or a Python string.
static Value nameAt(LibraryCall &C, size_t Index) {
  return isPython(C, Index) ? C.read(Index) : textOf(C, Index);
}

static bool givesPython(LibraryCall &C) {
  return isPythonType(C.Run.Code, C.result()) && !C.request().YieldsAddress &&
         !C.Run.Meanings.isRecord(C.result());
}

/// Makes the call, and describes its result with \p Head.
template <typename T>
static Ruling described(LibraryCall &C, T Head, ArrayRef<Value> Parts = {}) {
  if (!givesPython(C))
    return std::nullopt;
  return C.Run.each(callOutOfSight(C.Dispatch, C.request()),
                    [&](const Datum &Result) -> Value {
                      if (Result.is<Null>())
                        return Result;
                      std::vector<Value> All{Result};
                      append_range(All, Parts);
                      return makeTerm(Head, std::move(All));
                    });
}

/// What is known of an object that is computed from the call's operands.
static PythonObject originOfOperands(LibraryCall &C) {
  PythonObject Result;
  for (size_t Index = 0; Index < C.size(); ++Index)
    if (isPython(C, Index))
      for (const PythonObject &Source : objectsIn(C.read(Index))) {
        if (Source.IsFromOutside && Result.Attribute.empty())
          Result.Attribute = Source.Attribute;
        Result.IsFromOutside |= Source.IsFromOutside;
        Result.IsFromUnseenHelper |= Source.IsFromUnseenHelper;
      }
  return Result;
}

static Ruling derived(LibraryCall &C) {
  return givesPython(C) ? described(C, originOfOperands(C)) : std::nullopt;
}

static Ruling unseenHelper(LibraryCall &C) {
  const node::Call *Made = C.written();
  if (!Made || Made->Is != node::Call::Direct || C.arguments().empty() ||
      !givesPython(C) || !C.Run.Code.callees(*Made).empty())
    return std::nullopt;
  return described(C, PythonObject{true, /*IsFromUnseenHelper=*/true});
}

/// Another handle to the first operand. Whether one is null is never known.
static Ruling sameObject(LibraryCall &C) {
  if (C.given() != 1 || !isPython(C, 0) ||
      !isPythonType(C.Run.Code, C.result()))
    return std::nullopt;
  const Cause *Why = C.Run.lostHere("it comes from Python");
  Value Object = C.Run.each(C.read(0), [&](const Datum &One) -> Value {
    if (One.is<Null>())
      return makeTerm(PythonObject{}, {C.Run.Symbols.fresh(Why)});
    return One.is<Pointer>() ? makeTerm(PythonObject{true}, {One}) : One;
  });
  C.Run.mayThrow();
  if (C.result().Is != CppType::Pointer || Object.only<Unknown>())
    return Object;
  return Value::choice(C.Run.Symbols.freshCondition(Why), Object, Null{});
}

static Ruling items(LibraryCall &C) {
  Value Whole = C.read(0);
  const Cause *Why = Cause::worse(C.Run.lostHere("it comes from Python"),
                                  C.Run.causeOf(Whole));
  auto Item = [&] {
    return makeTerm(originOfOperands(C), {C.Run.Symbols.fresh(Why)});
  };
  C.Run.mayThrow();
  bool HasPairs = C.isA(0, "pybind11::dict") || C.isA(0, "nanobind::dict");
  return makeTerm(List{/*IsOpen=*/true},
                  {HasPairs ? makeTerm(List{}, {Item(), Item()}) : Item()});
}

/// An iterator stands for each of its items.
static Ruling advance(LibraryCall &C) {
  C.Run.mayThrow();
  return C.reference(C.address(0));
}

static Ruling string(LibraryCall &C) {
  if (C.given() != 1 || isPython(C, 0))
    return std::nullopt;
  PythonObject Result;
  Result.Text = stringIn(nameAt(C, 0)).value_or(Symbol());
  return described(C, Result);
}

/// nanobind 3 passes each name in one of these.
static Ruling key(LibraryCall &C) { return textOf(C, 0); }

static Ruling importModule(LibraryCall &C) {
  PythonObject Result;
  Result.Path = stringIn(nameAt(C, C.size() - 1)).value_or(Symbol());
  return described(C, Result);
}

static Ruling toPython(LibraryCall &C) {
  if (C.size() == 0 || isPython(C, 0))
    return std::nullopt;
  PythonObject Result;
  const CppType &Class = pointeeOf(C.Run.Code, C.type(0));
  forEachInside(shapeOf(C.Run, C.read(0)), [&](const Datum &Part) {
    if (const auto *Whole = Part.as<Instance>();
        Whole && !is_contained(Result.Classes, Whole->Class) &&
        C.Run.Code.isA(Whole->Class, Class.Id))
      Result.Classes.push_back(Whole->Class);
  });
  if (Result.Classes.empty() && Class.Is == CppType::Record)
    Result.Classes.push_back(Class.Id);
  return described(C, Result);
}

static Ruling fromPython(LibraryCall &C) {
  if (!isPython(C, 0))
    return std::nullopt;
  if (isPythonType(C.Run.Code, C.result()))
    return sameObject(C);
  if (C.result().Name.text() == "std::vector" &&
      isPythonType(C.Run.Code, C.Run.Code.argument(C.result())))
    return items(C);
  const CppType &Class = pointeeOf(C.Run.Code, C.result());
  if (Class.Is == CppType::Record)
    C.Run.record(KnownInstance{keysOf(C.read(0)), Class.Id, C.Run.Here});
  return std::nullopt;
}

/// Records a use of the attribute that the second operand names.
static std::optional<Symbol> useAttribute(LibraryCall &C, bool IsProbe) {
  Value Owner = C.read(0), Name = nameAt(C, 1);
  AttributeUse Use{
      keysOf(Owner), {}, stringIn(Name), Name.given() != 0, IsProbe};
  std::vector<PythonObject> Owners = objectsIn(Owner);
  if (!Owners.empty() && all_of(Owners, [&](const PythonObject &One) {
        return One.Classes.size() == 1 && One.Classes == Owners[0].Classes;
      }))
    Use.Class = Owners[0].Classes[0];
  C.Run.record(Use);
  return Use.Name;
}

static Ruling hasAttribute(LibraryCall &C) {
  if (C.size() > 1)
    useAttribute(C, /*IsProbe=*/true);
  return std::nullopt;
}

static Ruling typeOf(LibraryCall &C) {
  if (C.size() != 0)
    return described(C, PythonTypeOf{}, C.read(0));
  PythonObject Result;
  Result.TypeOfClass = C.typeArgument().Id;
  return described(C, Result);
}

static Ruling attribute(LibraryCall &C) {
  if (C.size() < 2)
    return std::nullopt;
  std::optional<Symbol> Name = useAttribute(C, /*IsProbe=*/false);
  if (Name && Name->text() == "__class__")
    return typeOf(C);
  PythonObject Result = originOfOperands(C);
  Result.Attribute = Name.value_or(Symbol());
  std::vector<PythonObject> Owners = objectsIn(C.read(0));
  if (Name && C.detail() != "call" && Owners.size() == 1 &&
      !Owners[0].Path.empty())
    Result.Path = Symbol(text("{0}.{1}", Owners[0].Path, *Name));
  return described(C, Result);
}

static Ruling tuple(LibraryCall &C) {
  std::vector<Value> Items;
  for (size_t Index = 0; Index < C.size(); ++Index)
    if (isPython(C, Index))
      Items.push_back(C.read(Index));
  return described(C, PythonTuple{}, Items);
}

static void recordTest(LibraryCall &C, const Value &Subject,
                       std::vector<PythonObject> Types) {
  C.Run.record(PythonTypeTest{keysOf(Subject), Subject.given() != 0,
                              objectsIn(Subject), std::move(Types)});
}

static Ruling isInstance(LibraryCall &C) {
  if (C.size() == 0)
    return std::nullopt;
  Value Subject = C.read(0);
  std::vector<PythonObject> Types(1);
  if (C.name() == "try_cast")
    Types[0].TypeOfClass = pointeeOf(C.Run.Code, C.type(1)).Id;
  else if (C.size() > 1)
    Types = objectsIn(C.read(1));
  else
    Types[0].TypeOfClass = C.typeArgument().Id;
  recordTest(C, Subject, Types);
  if (Types.size() != 1 || Types[0].TypeOfClass.empty())
    return std::nullopt;
  Value Passes = callOutOfSight(C.Dispatch, C.request());
  C.Run.record(KnownInstance{keysOf(Subject), Types[0].TypeOfClass,
                             C.Run.truth(Passes)});
  return Passes;
}

static Ruling compare(LibraryCall &C) {
  if (C.size() == 2)
    for (size_t Side : {0, 1})
      for (const Alternative &Next : C.read(Side))
        if (Next.Is.is<PythonTypeOf>())
          recordTest(C, Next.Is.parts()[1], objectsIn(C.read(1 - Side)));
  return std::nullopt;
}

constexpr char Handles[] = "pybind11::detail::object_api nanobind::detail::api";
constexpr char Bindings[] = "pybind11 nanobind";

// clang-format off
constexpr Row TestRows[] = {
  {Bindings, "isinstance try_cast", isInstance},
  {"::", "PyObject_IsInstance PyObject_TypeCheck Py_IS_TYPE _PyObject_TypeCheck _Py_IS_TYPE", isInstance},
  {Handles, "is equal not_equal operator== operator!=", compare},
  {"<language>", "== !=", compare},
};
constexpr Row CallRows[] = {
  {"pybind11::str nanobind::str", "<new>", string},
  {"nanobind::detail::str_key", "<new>", key},
  {"::", "PyUnicode_FromString PyUnicode_InternFromString", string},
  {Handles, "<new> <convert> ptr release", sameObject},
  {Bindings, "reinterpret_borrow reinterpret_steal borrow steal", sameObject},
  {"::", "Py_NewRef _Py_NewRef", sameObject},
  {Handles, "<items>", items},
  {"pybind11::iterator nanobind::iterator", "operator++", advance},
  {"pybind11::module_ nanobind::module_", "import import_", importModule},
  {"::", "PyImport_ImportModule", importModule},
  {Bindings, "cast find", toPython},
  {Bindings, "cast", fromPython},
  {Handles, "cast", fromPython},
  {Handles, "attr", attribute},
  {Bindings, "getattr setattr", attribute},
  {"::", "PyObject_GetAttrString PyObject_GetAttr PyObject_SetAttrString PyObject_SetAttr", attribute},
  {"::", "PyObject_CallMethod _PyObject_CallMethod_SizeT PyObject_CallMethodObjArgs PyObject_CallMethodOneArg PyObject_CallMethodNoArgs", attribute, "call"},
  {Bindings, "hasattr", hasAttribute},
  {"::", "PyObject_HasAttrString PyObject_HasAttr", hasAttribute},
  {"pybind11::type", "of handle_of", typeOf},
  {"nanobind", "type", typeOf},
  {Handles, "get_type type", typeOf},
  {"::", "Py_TYPE PyObject_Type", typeOf},
  {Bindings, "make_tuple", tuple},
  {"::", "PyTuple_Pack", tuple},
  {Handles, "*", derived},
  {"pybind11 nanobind ::", "*", derived},
  {"<project>", "*", unseenHelper},
};
// clang-format on

void addPython(Rules &Meanings) {
  Meanings.add(TestRows, /*Matters=*/true);
  Meanings.add(CallRows);
}

} // namespace torch_tidy
