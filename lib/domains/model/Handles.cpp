#include "lib/domains/model/Handles.h"

using namespace llvm;

namespace torch_tidy {

bool isScripted(const Datum &Item) {
  return Item.is<ScriptValue>() || Item.is<Unproved>();
}

bool holdsScripted(const Value &Item) {
  return any_of(Item,
                [](const Alternative &Next) { return isScripted(Next.Is); });
}

/// Whether a \p T is a handle to a part of a model, and not a copy of its
/// value.
static bool isHandle(const Program &Code, const CppType &T) {
  static const StringSet<> Handles = {"c10::IValue",
                                      "executorch::runtime::EValue",
                                      "c10::List",
                                      "c10::Dict",
                                      "c10::ivalue::Tuple",
                                      "c10::ivalue::TupleElements",
                                      "c10::ivalue::Object",
                                      "c10::ivalue::Future",
                                      "c10::impl::ListElementReference"};
  if (T.Name.text() == "c10::intrusive_ptr" ||
      T.Name.text() == "c10::ArrayRef" || T.Name.text() == "std::vector")
    return Code.argument(T).Name.text() == "c10::IValue" ||
           (T.Name.text() == "c10::intrusive_ptr" &&
            isHandle(Code, Code.argument(T)));
  return Handles.contains(T.Name.text()) || isScriptModule(Code, T);
}

Value asCppValue(Frame &Run, const Value &Item, const CppType &T) {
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

Value box(Frame &Run, const Value &Item, const CppType &T) {
  ModelDomain &Scripts = Run.domain<ModelDomain>();
  const Type *Holds = Scripts.scriptTypeOf(T);
  if (T.Name.text() == "c10::IValue")
    return Item;
  // A Scalar may hold a bool, which is no number to TorchScript.
  if (Holds && Holds->Is == Type::Number)
    Holds = Scripts.Bound.intern(Type{Type::Union, {*Holds, {Type::Bool}}});
  return Run.each(Item, [&](const Datum &One) -> Value {
    if (isScripted(One) || One.is<Boxed>())
      return One;
    if (Holds && Holds->Is == Type::Optional && One.is<Null>())
      return makeTerm(Boxed{Scripts.Bound.intern(Type{Type::None})});
    if (Holds && Holds->Is == Type::Optional && itemsOf(One))
      return box(Run, One.parts()[0], Run.Code.argument(T));
    if (Holds)
      return makeTerm(Boxed{Holds}, {One});
    const Cause *Why = Run.lostHere("the TorchScript type of '" +
                                    T.Spelling.text() + "' is not known");
    Run.lose(One, Why);
    return Run.Symbols.fresh(Why);
  });
}

const Cause *causeOfInside(Frame &Run, const Datum &Subject,
                           Cause::Kind OfResult) {
  const auto *Known = Subject.as<ScriptValue>();
  if (Subject.is<Unknown>() && Run.causeOf(Subject)->Is == Cause::Failed)
    return Run.causeOf(Subject);
  return Run.lostHere(
      "it is a value of the model's",
      Known && Known->From != ScriptValue::Attribute ? OfResult : Cause::Probe);
}

} // namespace torch_tidy
