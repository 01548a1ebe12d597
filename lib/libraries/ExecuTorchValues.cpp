/// \file
/// ExecuTorch's EValue: what is put in one, and its tests and conversions. One
/// that the code made is Boxed, and an output is a ScriptValue.

#include "lib/domains/model/Handles.h"
#include "lib/libraries/ExecuTorch.h"

using namespace llvm;

namespace torch_tidy {
namespace {

struct Content {
  Saved::Kind Is;
  Type::Kind Script;
  StringLiteral Word;       ///< For a row's detail.
  StringLiteral Conversion; ///< The one that suits it.
};

constexpr Content Contents[] = {
    {Saved::Tensor, Type::Tensor, "Tensor", "toTensor"},
    {Saved::Int, Type::Int, "int", "toInt"},
    {Saved::Float, Type::Float, "float", "toDouble"},
    {Saved::Bool, Type::Bool, "bool", "toBool"},
    {Saved::String, Type::String, "str", "toString"},
    {Saved::None, Type::None, "None", "isNone"},
};

const Content *contentOf(Saved::Kind Is) {
  const Content *Found =
      find_if(Contents, [&](const Content &Next) { return Next.Is == Is; });
  return Found == std::end(Contents) ? nullptr : Found;
}

} // namespace

static const Type *typeFor(Frame &Run, Saved::Kind Is) {
  return Run.domain<ModelDomain>().Bound.intern(
      Type{contentOf(Is) ? contentOf(Is)->Script : Type::Unknown});
}

Saved::Kind kindOf(const Datum &Item) {
  const Type *Holds = Item.is<Boxed>()         ? Item.as<Boxed>()->Holds
                      : Item.is<ScriptValue>() ? Item.as<ScriptValue>()->Holds
                                               : nullptr;
  for (const Content &Next : Contents)
    if (Holds && Holds->Is == Next.Script)
      return Next.Is;
  return Saved::Other;
}

Value outputAt(Frame &Run, ScriptValue Model, const EntryPoint &Entry,
               size_t Index, const Value &Tensor) {
  if (!Tensor.empty())
    return makeTerm(Boxed{typeFor(Run, Saved::Tensor)}, {Tensor});
  Model.Holds = typeFor(Run, Entry.Outputs[Index].Is);
  Model.Text =
      Symbol(text("output {0} of {1}", Index, prefixFor(Model.model(), Entry)));
  Model.From = ScriptValue::PartOfResult;
  Model.Origin = Run.Now;
  return makeTerm(Model);
}

static Saved::Kind kindOf(const Program &Code, const CppType &T) {
  if (Code.findBase(T, PortableTensor) || Code.findBase(T, "at::TensorBase"))
    return Saved::Tensor;
  return T.Is == CppType::Bool      ? Saved::Bool
         : T.Is == CppType::Real    ? Saved::Float
         : T.Is == CppType::Integer ? Saved::Int
                                    : Saved::Other;
}

Value toEValue(Frame &Run, const Value &Item, const CppType &T) {
  if (T.Name.text() == EValue)
    return Item;
  Saved::Kind Is = kindOf(Run.Code, T);
  return makeTerm(Boxed{typeFor(Run, Is == Saved::Other ? Saved::String : Is)},
                  {Item});
}

static Ruling create(LibraryCall &C) {
  Frame &Run = C.Run;
  if (C.size() == 0)
    return makeTerm(Boxed{typeFor(Run, Saved::None)});
  if (C.size() != 1)
    return std::nullopt;
  if (const CppType &Pointee = Run.Code.argument(C.type(0));
      C.isA(0, "std::shared_ptr") && kindOf(Run.Code, Pointee) == Saved::Tensor)
    return makeTerm(Boxed{typeFor(Run, Saved::Tensor)},
                    {Run.load(C.read(0), &Pointee)});
  Saved::Kind Is = kindOf(Run.Code, C.type(0));
  if (Is == Saved::Other)
    return std::nullopt;
  return makeTerm(Boxed{typeFor(Run, Is)}, {C.read(0)});
}

/// Whether an EValue that holds \p Is is what a row's detail \p Wanted says.
static bool is(Saved::Kind Is, StringRef Wanted) {
  return contentOf(Is)->Word == Wanted ||
         (Wanted == "number" &&
          is_contained({Saved::Int, Saved::Float, Saved::Bool}, Is));
}

static Attempt convertOne(LibraryCall &C, const Datum &Item, StringRef Wanted) {
  Frame &Run = C.Run;
  Saved::Kind Is = kindOf(Item);
  const auto *Known = Item.as<ScriptValue>();
  bool Suits =
      Is != Saved::Other &&
      (is(Is, Wanted) || (Is == Saved::None && C.name() == "toOptional"));
  Attempt Own;
  if (Item.is<Boxed>() && Suits && kindOf(Run.Code, C.result()) == Is) {
    Own.Result = Item.parts()[0];
    return Own;
  }
  if (!Known || Is == Saved::Other || Wanted.empty())
    return unproved(Run, Item,
                    Item.is<Boxed>() ? Run.lostHere("the code made this value")
                    : Known          ? Run.lostHere("its kind is not followed")
                                     : nullptr);
  if (!Suits)
    return failure(
        *Known, ResultMismatch, "", Known->Text.str(),
        text(" is {0}, so {1}() aborts", contentOf(Is)->Word, C.name()),
        text("use {0}()", contentOf(Is)->Conversion));
  Own = attemptOn(*Known);
  Own.Result =
      C.unknown(Run.lostHere("it is a value of the model's",
                             Is == Saved::Tensor ? Cause::Data : Cause::Probe));
  return Own;
}

static Ruling convert(LibraryCall &C) {
  Frame &Run = C.Run;
  StringRef Wanted = C.detail();
  if (const Content *Asked = contentOf(kindOf(Run.Code, C.typeArgument())))
    Wanted = Asked->Word;
  Attempts All = attemptEach(Run, C.read(0), [&](const Alternative &Next) {
    Attempt Own = convertOne(C, Next.Is, Wanted);
    Own.Given = Own.Origin.F != Run.Now.F ? Next.Given : 0;
    return Attempts{Own};
  });
  return asCppValue(Run, conclude(Run, All, {ScriptUse::Convert}), C.result());
}

static Ruling test(LibraryCall &C) {
  Frame &Run = C.Run;
  return Run.each(C.read(0), [&](const Datum &Item) {
    Saved::Kind Is = kindOf(Item);
    if (Is == Saved::Other)
      return C.unknown(causeOfInside(Run, Item, Cause::Probe));
    return Run.answer(Integer{is(Is, C.detail())}, C.result());
  });
}

// clang-format off
constexpr Row AccessRows[] = {
  {EValue, "toTensor", convert, "Tensor"},
  {EValue, "toInt toScalarType toMemoryFormat toLayout toDevice", convert, "int"},
  {EValue, "toDouble", convert, "float"},
  {EValue, "toBool", convert, "bool"},
  {EValue, "toScalar", convert, "number"},
  {EValue, "toString", convert, "str"},
  {EValue, "toIntList toDoubleList toBoolList toTensorList toListOptionalTensor", convert, "list"},
  {EValue, "to toOptional", convert},
};
constexpr Row OtherRows[] = {
  {EValue, "<new>", create},
  {EValue, "isTensor", test, "Tensor"},
  {EValue, "isInt", test, "int"},
  {EValue, "isDouble", test, "float"},
  {EValue, "isBool", test, "bool"},
  {EValue, "isScalar", test, "number"},
  {EValue, "isString", test, "str"},
  {EValue, "isNone", test, "None"},
  {EValue, "isIntList isDoubleList isBoolList isTensorList isListOptionalTensor", test, "list"},
};
// clang-format on

void addExecuTorchValues(Rules &Meanings) {
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.add(OtherRows);
}

} // namespace torch_tidy
