/// \file
/// Python objects, through pybind11, nanobind or CPython's own functions.

#include "lib/analysis/Interpreter.h"

using namespace clang;

namespace torch_tidy {

ValueId Interpreter::pythonTypeTest(const CallView &C, ValueId Object,
                                    ValueId Type, QualType Class) {
  Symbol Id = Class.isNull() ? Symbol() : TU.idOf(Class->getAsCXXRecordDecl());
  if (Values[Type].Is == Op::TypeOf && !Values[Type].Text.empty())
    Id = Values[Type].Text;
  Event &Test = record(Event::TypeTest, C.nameLocation(), Object, "isinstance");
  Test.Argument = Type;
  Test.Detail = Id;
  ValueId Passes =
      Values.make({Op::IsInstance, Object, Type, UnknownValue, Id});
  if (Api.moduleClass(Class))
    KnownModules.try_emplace(Object, Id, Passes);
  return Passes;
}

Interpreter::Transfer Interpreter::pythonCall(const CallView &C,
                                              const CallRule &Rule) {
  auto Operand = [&](unsigned Index) { return valueOf(C.operand(Index)); };
  switch (Rule.Means) {
  case Meaning::ToPython:
  case Meaning::FromPython: {
    if (!C.operand(0))
      return std::nullopt;
    QualType From = Api.pointee(bare(C.operand(0))->getType());
    if (Api.kindOf(From) != TypeKind::Python)
      return Values.make(Op::Python, TU.idOf(From->getAsCXXRecordDecl()),
                         Operand(0));
    QualType To = typeArgument(*C.Callee);
    noteUse(Operand(0), To);
    if (Api.moduleClass(To))
      KnownModules.try_emplace(Operand(0), TU.moduleClassId(To), Here.Guard);
    // Whatever Python passed is what the C++ value is.
    TypeKind Is = Api.kindOf(Api.pointee(To));
    return Is == TypeKind::Tensor || Is == TypeKind::Python ||
                   Is == TypeKind::ScriptModule
               ? Operand(0)
               : Values.derived(Operand(0));
  }
  case Meaning::Import:
    return Values.make(Op::Import, valueOf(C.argument(0)));
  case Meaning::PythonAttribute:
  case Meaning::PythonCallMethod:
  case Meaning::PythonHasAttribute: {
    if (Rule.Means != Meaning::PythonHasAttribute &&
        Operand(1) == Values.string("cuda"))
      record(Event::GpuEvidence, C.nameLocation(),
             Values.make(Op::GpuDevice, TrueValue), "Python's cuda is used");
    bool HasDefault = C.name() == "getattr" && C.operand(2);
    ValueId Found = access(C, {Op::PythonAttribute, Operand(0), Operand(1),
                               HasDefault ? Operand(2) : UnknownValue});
    Access &Made = *accessOf(Found);
    Made.IsProbe = Rule.Means == Meaning::PythonHasAttribute;
    if (auto Known = KnownModules.find(Operand(0));
        Known != KnownModules.end() &&
        implies(Values.all(), Here.Guard, Known->second.second))
      Made.OwnerClass = Known->second.first;
    return Rule.Means == Meaning::PythonAttribute ? Found : UnknownValue;
  }
  case Meaning::IsInstance:
    return pythonTypeTest(C, Operand(0), Operand(1),
                          C.operand(1) ? QualType() : typeArgument(*C.Callee));
  case Meaning::TypeOf:
    if (!C.operand(0)) {
      QualType Class = typeArgument(*C.Callee);
      return Values.make(Op::TypeOf,
                         Class.isNull() ? Symbol()
                                        : TU.idOf(Class->getAsCXXRecordDecl()));
    }
    return Values.make(Op::TypeOf, Operand(0));
  case Meaning::PythonTuple: {
    // It matters only as the choice of types that isinstance accepts.
    Transfer Any;
    for (const Expr *Item : C.Arguments)
      if (Api.kindOf(Api.pointee(Item->getType())) == TypeKind::Python)
        Any = Any ? Values.either(*Any, valueOf(Item)) : valueOf(Item);
    return Any;
  }
  case Meaning::SameObject: {
    ValueId Same = compare(C.E, C.operand(0), C.operand(1));
    return C.name() == "not_equal" ? Values.negate(Same) : Same;
  }
  case Meaning::PythonFunction:
    return Values.make(Op::Callable, Values[Operand(0)].Text);
  default:
    return std::nullopt;
  }
}

} // namespace torch_tidy
