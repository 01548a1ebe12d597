/// \file
/// TorchScript's tuples, lists, dictionaries and Futures.

#include "lib/domains/model/Access.h"
#include "lib/domains/model/Handles.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

static Ruling makeTuple(LibraryCall &C) {
  Type Whole{Type::Tuple};
  std::vector<Value> Items;
  Items.reserve(C.size());
  for (size_t Index = 0; Index < C.size(); ++Index)
    Items.push_back(box(C.Run, C.read(Index), C.type(Index)));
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

static Ruling same(LibraryCall &C) {
  Value Held = C.read(0);
  if (holdsScripted(Held))
    return asCppValue(C.Run, Held, C.result());
  // What is not known stays lost for the reason that it was.
  if (const auto *Vacant = Held.only<Unknown>();
      Vacant && C.Run.Symbols.causeOf(*Vacant)->Is >= Cause::Lost)
    return asCppValue(C.Run, Held, C.result());
  return std::nullopt;
}

static Ruling adopt(LibraryCall &C) {
  return C.given() == 1 && holdsScripted(C.read(0))
             ? Ruling(asCppValue(C.Run, C.read(0), C.result()))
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
  Value Item = asCppValue(
      Run, conclude(Run, All, {ScriptUse::Element, {}, shapeOf(Run, Keys)}),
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
          Run.store(
              C.address(0),
              makeTerm(List{true, causeOfInside(Run, Whole, Cause::Length)},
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
                     : causeOfInside(Run, Whole, Cause::Probe));
    return answerSize(Run, *Known, Elements->size(),
                      describe(Known->model(), *Known->Holds));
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
    return ItemType.Id.empty() ? Item : asCppValue(Run, Item, ItemType);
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
              : causeOfInside(Run, Whole, Cause::Probe);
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
      Item = makeTerm(
          List{}, {asCppValue(Run, Key, Run.Code.argument(C.type(0))), Item});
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

static Ruling awaited(LibraryCall &C) {
  Value Futures = C.read(0);
  if (!holdsScripted(Futures))
    return std::nullopt;
  C.Run.mayThrow();
  if (C.name().starts_with("wait"))
    return Null{};
  return C.Run.each(Futures, [&](const Datum &Future) -> Value {
    const auto *Known = Future.as<ScriptValue>();
    if (!Known || Known->Holds->Is != Type::Future)
      return unproved(C.Run, Future,
                      Known ? causeOfInside(C.Run, Future, Cause::Probe)
                            : nullptr)
          .Result;
    ScriptValue Held = *Known;
    Held.Holds = &Known->Holds->Arguments[0];
    return makeTerm(Held);
  });
}

constexpr char Containers[] =
    "c10::ivalue::TupleElements c10::List c10::Dict c10::ArrayRef std::vector";

// clang-format off
constexpr Row Rows[] = {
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
  {"c10::ivalue::Future", "wait waitAndThrow value constValue", awaited},
};
// clang-format on

void addScriptContainers(Rules &Meanings) { Meanings.add(Rows); }

} // namespace torch_tidy
