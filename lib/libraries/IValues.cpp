/// \file
/// c10::IValue: what is put in one, and its tests and conversions.

#include "lib/domains/model/Access.h"
#include "lib/domains/model/Handles.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

static Ruling create(LibraryCall &C) {
  if (C.given() == 0)
    return makeTerm(
        Boxed{C.Run.domain<ModelDomain>().Bound.intern(Type{Type::None})});
  if (C.given() != 1)
    return std::nullopt;
  return box(C.Run, isText(C.Run.Code, C.type(0)) ? textOf(C, 0) : C.read(0),
             C.type(0));
}

/// A Scalar keeps the type that it is made from.
static Ruling makeScalar(LibraryCall &C) {
  if (C.hasObject() || C.size() != 1 || C.type(0).Is == CppType::Record ||
      !C.Run.domain<ModelDomain>().hasModels(C.Run))
    return std::nullopt;
  return box(C.Run, C.read(0), C.type(0));
}

static Ruling itself(LibraryCall &C) { return C.reference(C.address(0)); }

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
  return asCppValue(
      Run, conclude(Run, All, {ScriptUse::Convert, {}, {}, {}, Symbol(Wanted)}),
      C.result());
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
    return C.unknown(causeOfInside(Run, Subject,
                                   Known && Known->Holds->Is == Type::Optional
                                       ? Cause::Data
                                       : Cause::Probe));
  });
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

// clang-format off
constexpr Row AccessRows[] = {
  {IValue, "toTensor", convert, "Tensor"},
  {IValue, "toInt toUInt toSymInt toScalarType toLayout toMemoryFormat toQScheme", convert, "int"},
  {IValue, "toDouble toSymFloat", convert, "float"},
  {IValue, "toComplexDouble", convert, "complex"},
  {IValue, "toScalar", convert, "number"},
  {IValue, "toBool toSymBool", convert, "bool"},
  {IValue, "toString toStringRef toStringView toDimname", convert, "str"},
  {IValue, "toOptionalStringRef", convert, "Optional[str]"},
  {IValue, "toDevice", convert, "Device"},
  {IValue, "toTuple toTupleRef", convert, "Tuple"},
  {IValue, "toList toListRef", convert, "List"},
  {IValue, "toTensorList toTensorVector", convert, "List[Tensor]"},
  {IValue, "toOptionalTensorList toOptionalTensorVector", convert, "List[Optional[Tensor]]"},
  {IValue, "toIntList toIntVector toDimVector toSymIntList toSymIntVector", convert, "List[int]"},
  {IValue, "toDoubleList toDoubleVector", convert, "List[float]"},
  {IValue, "toComplexDoubleList toComplexDoubleVector", convert, "List[complex]"},
  {IValue, "toNone", convert, "NoneType"},
  {IValue, "toStorage toGenerator toStream toBlob toCapsule toCustomClass toRRef toAwait toQuantizer toPyObject toPyObjectHolder", convert, "Opaque"},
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
  {IValue, "isComplexDouble", test, "complex"},
  {IValue, "isComplexDoubleList", test, "List[complex]"},
  {IValue, "isOptionalTensorList", test, "List[Optional[Tensor]]"},
  {IValue, "isEnum", test, "Enum"},
  {IValue, "isFuture", test, "Future"},
  {IValue, "isSymInt isSymFloat isSymBool isSymIntList isStorage isGenerator isStream isBlob isCapsule isCustomClass isRRef isAwait isQuantizer isPyObject", test, "Opaque"},
  {IValue, "toIValue", itself},
  {IValue, "*", inspect},
  {"c10::Scalar", "<new>", makeScalar},
};
// clang-format on

void addIValues(Rules &Meanings) {
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.add(OtherRows);
}

} // namespace torch_tidy
