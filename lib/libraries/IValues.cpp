/// \file
/// c10::IValue, and TorchScript's tuples, lists and dictionaries.

#include "lib/domains/model/Access.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

static bool isScripted(const Datum &Item) {
  return Item.is<ScriptValue>() || Item.is<Unproved>();
}

static bool holdsScripted(const Value &Item) {
  return any_of(Item,
                [](const Alternative &Next) { return isScripted(Next.Is); });
}

/// Whether a \p T is a handle to a part of a model, and not a copy of its
/// value.
static bool isHandle(const Program &Code, const CppType &T) {
  static const StringSet<> Handles = {"c10::IValue",
                                      "c10::List",
                                      "c10::Dict",
                                      "c10::ivalue::Tuple",
                                      "c10::ivalue::TupleElements",
                                      "c10::ivalue::Object",
                                      "c10::impl::ListElementReference"};
  if (T.Name.text() == "c10::intrusive_ptr" ||
      T.Name.text() == "c10::ArrayRef" || T.Name.text() == "std::vector")
    return Code.argument(T).Name.text() == "c10::IValue" ||
           (T.Name.text() == "c10::intrusive_ptr" &&
            isHandle(Code, Code.argument(T)));
  return Handles.contains(T.Name.text()) || isScriptModule(Code, T);
}

/// \p Item, which a model gave, as a value of the C++ type \p T.
static Value as(Frame &Run, const Value &Item, const CppType &T) {
  if (isHandle(Run.Code, T))
    return Item;
  ModelDomain &Scripts = Run.domain<ModelDomain>();
  const Type *Script = Scripts.scriptTypeOf(T);
  bool HasTensors = Script && StringRef(toString(*Script)).contains("Tensor");
  return Run.each(Item, [&](const Datum &One) {
    if (!isScripted(One))
      return One.is<Unknown>() ? Run.unknown(T, Run.causeOf(One)) : Value(One);
    // A number or a name may be a version. What tensors hold is up to the
    // input.
    const auto *Known = One.as<ScriptValue>();
    bool IsData =
        HasTensors && !(Known && Known->From == ScriptValue::Attribute);
    return Run.unknown(T, Run.lostHere("it is a value of the model's",
                                       IsData ? Cause::Data : Cause::Probe));
  });
}

static Value box(LibraryCall &C, const Value &Item, const CppType &T) {
  ModelDomain &Scripts = C.Run.domain<ModelDomain>();
  const Type *Holds = Scripts.scriptTypeOf(T);
  if (T.Name.text() == "c10::IValue")
    return Item;
  return C.Run.each(Item, [&](const Datum &One) -> Value {
    if (isScripted(One) || One.is<Boxed>())
      return One;
    if (Holds && Holds->Is == Type::Optional && One.is<Null>())
      return makeTerm(Boxed{Scripts.Bound.intern(Type{Type::None})});
    if (Holds && Holds->Is == Type::Optional && itemsOf(One))
      return box(C, One.parts()[0], C.Run.Code.argument(T));
    if (Holds)
      return makeTerm(Boxed{Holds}, {One});
    const Cause *Why = C.Run.lostHere("the TorchScript type of '" +
                                      T.Spelling.text() + "' is not known");
    C.Run.lose(One, Why);
    return C.Run.Symbols.fresh(Why);
  });
}

static Ruling create(LibraryCall &C) {
  if (C.given() == 0)
    return makeTerm(
        Boxed{C.Run.domain<ModelDomain>().Bound.intern(Type{Type::None})});
  if (C.given() != 1)
    return std::nullopt;
  return box(C, isText(C.Run.Code, C.type(0)) ? textOf(C, 0) : C.read(0),
             C.type(0));
}

static Ruling makeTuple(LibraryCall &C) {
  Type Whole{Type::Tuple};
  std::vector<Value> Items;
  Items.reserve(C.size());
  for (size_t Index = 0; Index < C.size(); ++Index)
    Items.push_back(box(C, C.read(Index), C.type(Index)));
  if (C.size() == 1 &&
      C.Run.Code.argument(C.type(0)).Name.text() == "c10::IValue") {
    Value Given = C.read(0);
    if (Given.size() != 1 || !itemsOf(Given.begin()->Is))
      return std::nullopt;
    Items = Given.begin()->Is.parts();
  }
  for (const Value &Item : Items)
    Whole.Arguments.push_back(Item.only<Boxed>() ? *Item.only<Boxed>()->Holds
                                                 : Type());
  if (Items.empty())
    return std::nullopt;
  return makeTerm(Boxed{C.Run.domain<ModelDomain>().Bound.intern(Whole)});
}

static Ruling convert(LibraryCall &C) {
  Frame &Run = C.Run;
  std::string Wanted = C.detail().str(), Spelling = C.name().str();
  if (Wanted.empty()) {
    const Type *Script =
        Run.domain<ModelDomain>().scriptTypeOf(C.typeArgument());
    Wanted = isScriptModule(Run.Code, C.typeArgument()) ? "Object"
             : Script                                   ? toString(*Script)
                                                        : "";
    if (!Wanted.empty() && C.name() == "toOptional")
      Wanted = text("Optional[{0}]", Wanted);
    Spelling = text("{0}<{1}>", C.name(),
                    Script && Script->Is == Type::Tensor
                        ? "torch::Tensor"
                        : C.typeArgument().Spelling.text());
  }
  Value Subject = C.read(0);
  Attempts All;
  for (const Alternative &Next : Subject) {
    const auto *Own = Next.Is.as<Boxed>();
    Attempt Made;
    if (const auto *Known = Next.Is.as<ScriptValue>()) {
      Made = convert(Run, *Known, Wanted, Spelling);
    } else if (Own && Own->Holds->Is == Type::None && Subject.size() > 1) {
      continue; // One that was never set is no model's fault.
    } else if (Own && !Next.Is.parts().empty() &&
               toString(*Own->Holds) == Wanted &&
               Own->Holds->Arguments.empty() &&
               !C.Run.Code.findBase(C.result(), "c10::intrusive_ptr")) {
      Made.Result = Next.Is.parts()[0];
    } else {
      Made = unproved(Run, Next.Is,
                      Own ? Run.lostHere("the code made this value") : nullptr);
    }
    Made.When = Next.When;
    Made.Given = Made.Origin.F != Run.Now.F ? Next.Given : 0;
    All.push_back(std::move(Made));
  }
  return as(
      Run, conclude(Run, All, {ScriptUse::Convert, {}, {}, {}, Symbol(Wanted)}),
      C.result());
}

/// Why what \p Subject is, beyond its type, is not known.
static const Cause *inside(Frame &Run, const Datum &Subject,
                           Cause::Kind OfResult) {
  const auto *Known = Subject.as<ScriptValue>();
  if (Subject.is<Unknown>() && Run.causeOf(Subject)->Is == Cause::Failed)
    return Run.causeOf(Subject);
  return Run.lostHere(
      "it is a value of the model's",
      Known && Known->From != ScriptValue::Attribute ? OfResult : Cause::Probe);
}

static Ruling test(LibraryCall &C) {
  Frame &Run = C.Run;
  return Run.each(C.read(0), [&](const Datum &Subject) -> Value {
    static const BoundModel None;
    const auto *Known = Subject.as<ScriptValue>();
    const auto *Own = Subject.as<Boxed>();
    Fit Fits = Known ? hasType(Known->model(), *Known->Holds, C.detail())
               : Own ? hasType(None, *Own->Holds, C.detail())
                     : Fit::Maybe;
    if (Fits != Fit::Maybe)
      return Known ? Run.answer(Integer{Fits == Fit::Always}, C.result())
                   : Integer{Fits == Fit::Always};
    return C.unknown(inside(Run, Subject,
                            Known && Known->Holds->Is == Type::Optional
                                ? Cause::Data
                                : Cause::Probe));
  });
}

static Ruling same(LibraryCall &C) {
  Value Held = C.read(0);
  if (holdsScripted(Held))
    return as(C.Run, Held, C.result());
  // What is not known stays lost for the reason that it was.
  if (const auto *Vacant = Held.only<Unknown>();
      Vacant && C.Run.Symbols.causeOf(*Vacant)->Is >= Cause::Lost)
    return as(C.Run, Held, C.result());
  return std::nullopt;
}

static Ruling adopt(LibraryCall &C) {
  return C.given() == 1 && holdsScripted(C.read(0))
             ? Ruling(as(C.Run, C.read(0), C.result()))
             : std::nullopt;
}

/// The key in operand 1, without the IValue that holds it.
static Value keyOf(LibraryCall &C) {
  Value Key = isText(C.Run.Code, C.type(1)) ? textOf(C, 1) : C.read(1);
  return C.Run
      .each(Key,
            [&](const Datum &One) {
              return One.is<Boxed>() && !One.parts().empty() ? One.parts()[0]
                                                             : Value(One);
            })
      .givenAs(Key.given());
}

/// Each element of \p Tuple, which the code may have written over.
static std::vector<Value> elementsOf(Frame &Run, const Datum &Tuple) {
  std::vector<Value> Elements = Tuple.parts();
  const ScriptValue &Whole = *Tuple.as<ScriptValue>();
  for (size_t Count = tupleElements(Whole)->size(); Elements.size() < Count;)
    Elements.push_back(
        element(Run, Whole, Integer{int64_t(Elements.size())}).Result);
  return Elements;
}

static Ruling at(LibraryCall &C) {
  Frame &Run = C.Run;
  Value Subject = C.read(0), Keys = C.size() > 1 ? keyOf(C) : Integer{0};
  bool IsOwnClass = !C.isA(0, "std::vector") && !C.isA(0, "c10::ArrayRef");
  if (!IsOwnClass && !holdsScripted(Subject))
    return std::nullopt;
  Attempts All;
  for (const Alternative &Whole : Subject)
    for (const Alternative &Key : Keys) {
      const auto *Known = Whole.Is.as<ScriptValue>();
      Attempt Made =
          Known ? element(Run, *Known, Key.Is) : unproved(Run, Whole.Is);
      if (const auto *Index = Key.Is.as<Integer>();
          Index && !Made.Failure && !Whole.Is.parts().empty() && Known)
        Made.Result = Whole.Is.parts()[Index->Number];
      Made.When = Whole.When & Key.When;
      Made.Given = Key.Given;
      All.push_back(std::move(Made));
    }
  Value Item =
      as(Run, conclude(Run, All, {ScriptUse::Element, {}, shapeOf(Run, Keys)}),
         C.result());

  // A copy of the elements can be written to, and must then remember it.
  if (C[0].How != Passing::ByReference || !C.written() ||
      !C.written()->YieldsAddress || Run.Here.isNever())
    return Item;
  return C.reference(
      Run.each(Subject.under(Run.Here), [&](const Datum &Whole) -> Value {
        const auto *Known = Whole.as<ScriptValue>();
        const auto *Index = Keys.only<Integer>();
        if (Known && Index && tupleElements(*Known) &&
            size_t(Index->Number) < tupleElements(*Known)->size()) {
          std::vector<Value> Elements = elementsOf(Run, Whole);
          Elements[Index->Number] = Item.under(Run.Here);
          Run.store(C.address(0), Whole.withParts(std::move(Elements)));
          return Frame::partOf(C.address(0), Index->Number);
        }
        if (Known && !Index)
          Run.store(C.address(0),
                    unproved(Run, Whole,
                             Run.lostHere("an item of it may be written",
                                          Cause::Probe))
                        .Result);
        else if (Known && Known->Holds->Is == Type::List) {
          Run.store(C.address(0),
                    makeTerm(List{true, inside(Run, Whole, Cause::Length)},
                             {Item.under(Run.Here)}));
          return Frame::partOf(C.address(0), Pointer::AnyItem);
        }
        return Run.allocate(Item.under(Run.Here), C.result().Id);
      }));
}

static Ruling size(LibraryCall &C) {
  Frame &Run = C.Run;
  Value Subject = C.read(0);
  if (!holdsScripted(Subject))
    return std::nullopt;
  const CppType &Count = Run.Code.type(Symbol("unsigned long"));
  Value Size = Run.each(Subject, [&](const Datum &Whole) -> Value {
    const auto *Known = Whole.as<ScriptValue>();
    auto Elements = Known ? tupleElements(*Known) : std::nullopt;
    if (!Elements)
      return Run.unknown(
          Count, Known
                     ? Run.lostHere("it is the length of a list of the model's",
                                    Cause::Length)
                     : inside(Run, Whole, Cause::Probe));
    Cause Asks = *Run.lostHere("it asks the model", Cause::Probe);
    Asks.RefusedAt = Run.Now;
    Asks.IfRefused = intern(
        Fault{Symbol(ResultMismatch),
              {},
              Symbol(Known->model().Label),
              text("{0} of ", Known->Text),
              text(" has {0}, so this test of its size ends in an exception",
                   counted(Elements->size(), "element")),
              "it is " + describe(Known->model(), *Known->Holds),
              {},
              {},
              /*IsRisk=*/true});
    return Value::choice(Condition::actual(),
                         Integer{int64_t(Elements->size())},
                         Run.unknown(Count, intern(Asks)));
  });
  return C.name() == "empty" ? Value::truthOf(~Run.truth(Size)) : Size;
}

static Ruling contains(LibraryCall &C) {
  Value Keys = keyOf(C);
  return C.Run.each(C.read(0), [&](const Datum &Whole) {
    return C.Run.each(Keys, [&](const Datum &Key) {
      const auto *Known = Whole.as<ScriptValue>();
      return Known && element(C.Run, *Known, Key).Failure
                 ? C.Run.answer(Integer{0}, C.result())
                 : C.unknown(C.Run.lostHere("it asks the model", Cause::Probe));
    });
  });
}

/// An entry of a dictionary is a pair.
static Ruling items(LibraryCall &C) {
  Frame &Run = C.Run;
  Value Subject = C.read(0);
  if (!holdsScripted(Subject) ||
      (C.isA(0, "std::vector") && C[0].How == Passing::ByReference))
    return std::nullopt;
  const CppType &ItemType = Run.Code.argument(C.type(0), C.isA(0, "c10::Dict"));
  auto Typed = [&](const Value &Item) {
    return ItemType.Id.empty() ? Item : as(Run, Item, ItemType);
  };
  return Run.each(Subject, [&](const Datum &Whole) -> Value {
    const auto *Known = Whole.as<ScriptValue>();
    // The uses of an item depend on the access that gave the whole.
    auto FromWhole = [&](const Value &Item) {
      return Run.each(Item, [&](const Datum &One) -> Value {
        if (!One.is<ScriptValue>() || !Whole.parts().empty())
          return One;
        ScriptValue Own = *One.as<ScriptValue>();
        Own.Origin = Known->Origin;
        return makeTerm(Own);
      });
    };
    if (Known && tupleElements(*Known)) {
      std::vector<Value> Elements = elementsOf(Run, Whole);
      transform(Elements, Elements.begin(), FromWhole);
      return makeTerm(List{}, std::move(Elements));
    }
    Value Item = Typed(Known ? FromWhole(element(Run, *Known, Null{}).Result)
                             : Value(Whole));
    const Cause *Length =
        Known ? Run.lostHere("it is the length of a list of the model's",
                             Cause::Length)
              : inside(Run, Whole, Cause::Probe);
    if (C.isA(0, "c10::Dict")) {
      Value Key = Whole;
      if (Known && Known->Holds->Is == Type::Dict) {
        ScriptValue Own = *Known;
        Own = {Own.Place,
               &Own.Holds->Arguments[0],
               Symbol(text("a key of {0}", Own.Text)),
               Own.Path,
               Own.BoundAs,
               ScriptValue::PartOfResult,
               nullptr,
               true,
               {},
               Own.Origin};
        Key = makeTerm(Own);
      }
      Item =
          makeTerm(List{}, {as(Run, Key, Run.Code.argument(C.type(0))), Item});
    }
    return makeTerm(List{/*IsOpen=*/true, Length}, {Item});
  });
}

static Ruling partOfEntry(LibraryCall &C) {
  return C.Run.load(Frame::partOf(C.address(0), C.name() == "value"),
                    &C.result());
}

static Ruling changeDictionary(LibraryCall &C) {
  bool Adds = C.name().starts_with("insert");
  C.Run.each(C.read(0), [&](const Datum &Whole) -> Value {
    const auto *Known = Whole.as<ScriptValue>();
    if (Known && Known->From == ScriptValue::Result)
      C.Run.record(AddedKey{Known->Callee, /*MayRemove=*/!Adds});
    else if (!isScripted(Whole))
      C.Run.store(C.address(0), Adds ? Value(makeTerm(Filled{}))
                                     : C.Run.Symbols.fresh(C.Run.lostHere(
                                           "it is erased from")));
    return {};
  });
  return C.unknown(C.Run.lostHere("it comes from a dictionary", Cause::Probe));
}

static Ruling swap(LibraryCall &C) {
  Value Own = C.read(0);
  C.Run.store(C.address(0), C.read(1));
  C.Run.store(C.address(1), Own);
  return Null{};
}

/// A method that leaves the variable holding the same value.
static Ruling inspect(LibraryCall &C) {
  if (!C.hasObject() || C.name() == "operator=" || C.name() == "<new>" ||
      C.size() > 1)
    return std::nullopt;
  C.Run.mayThrow();
  return C.unknown(C.Run.lostHere(
      "it comes from '" + C.name() + "' of an IValue", Cause::Probe));
}

constexpr char IValue[] = "c10::IValue";
constexpr char Containers[] =
    "c10::ivalue::TupleElements c10::List c10::Dict c10::ArrayRef std::vector";

// clang-format off
constexpr Row AccessRows[] = {
  {IValue, "toTensor", convert, "Tensor"},
  {IValue, "toInt toScalarType toLayout toMemoryFormat", convert, "int"},
  {IValue, "toDouble", convert, "float"},
  {IValue, "toComplexDouble", convert, "complex"},
  {IValue, "toScalar", convert, "number"},
  {IValue, "toBool", convert, "bool"},
  {IValue, "toString toStringRef toStringView", convert, "str"},
  {IValue, "toOptionalStringRef", convert, "Optional[str]"},
  {IValue, "toDevice", convert, "Device"},
  {IValue, "toTuple toTupleRef", convert, "Tuple"},
  {IValue, "toList toListRef", convert, "List"},
  {IValue, "toTensorList toTensorVector", convert, "List[Tensor]"},
  {IValue, "toOptionalTensorList toOptionalTensorVector", convert, "List[Optional[Tensor]]"},
  {IValue, "toIntList toIntVector toDimVector", convert, "List[int]"},
  {IValue, "toDoubleList toDoubleVector", convert, "List[float]"},
  {IValue, "toBoolList", convert, "List[bool]"},
  {IValue, "toGenericDict", convert, "Dict"},
  {IValue, "toModule", convert, "Module"},
  {IValue, "toObject toObjectRef", convert, "Object"},
  {IValue, "toEnumHolder", convert, "Enum"},
  {IValue, "toFuture", convert, "Future"},
  {IValue, "to toOptional", convert},
};
constexpr Row OtherRows[] = {
  {IValue, "<new>", create},
  {IValue, "swap", swap},
  {IValue, "isTensor", test, "Tensor"},
  {IValue, "isInt", test, "int"},
  {IValue, "isDouble", test, "float"},
  {IValue, "isScalar", test, "number"},
  {IValue, "isBool", test, "bool"},
  {IValue, "isString", test, "str"},
  {IValue, "isNone", test, "NoneType"},
  {IValue, "isDevice", test, "Device"},
  {IValue, "isTuple", test, "Tuple"},
  {IValue, "isList", test, "List"},
  {IValue, "isTensorList", test, "List[Tensor]"},
  {IValue, "isIntList", test, "List[int]"},
  {IValue, "isDoubleList", test, "List[float]"},
  {IValue, "isBoolList", test, "List[bool]"},
  {IValue, "isGenericDict", test, "Dict"},
  {IValue, "isModule", test, "Module"},
  {IValue, "isObject", test, "Object"},
  {IValue, "*", inspect},

  {"c10::ivalue::Tuple", "create", makeTuple},
  {"c10::ivalue::Tuple", "elements", same},
  {Containers, "vec asArrayRef <convert>", same},
  {"c10::impl::ListElementReference", "get <convert>", same},
  {"std::vector c10::ArrayRef", "<new>", adopt},
  {Containers, "at get extract operator[] front", at},
  {"c10::ivalue::Tuple", "size", size},
  {Containers, "size empty", size},
  {Containers, "<items>", items},
  {"c10::Dict", "contains", contains},
  {"c10::Dict", "insert insert_or_assign erase clear", changeDictionary},
  {"c10::impl::DictEntryRef", "key value", partOfEntry},
};
// clang-format on

void addIValues(Rules &Meanings) {
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.add(OtherRows);
}

} // namespace torch_tidy
