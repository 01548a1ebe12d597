/// \file
/// What a project hands to Python and to the dispatcher.

#include "lib/analysis/Interpreter.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {

/// CPython's stable ABI fixes the number of the slot Py_tp_getattro.
constexpr int64_t GetattroSlot = 58;

/// The function that TORCH_FN names, which is in the type of \p E.
static const FunctionDecl *compileTimeFunction(const Expr &E) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      E.getType()->getAsCXXRecordDecl());
  if (!Instance || plainName(*Instance) != "c10::CompileTimeFunctionPointer")
    return nullptr;
  const TemplateArgument &Pointer = Instance->getTemplateArgs()[1];
  return Pointer.getKind() == TemplateArgument::Declaration
             ? dyn_cast<FunctionDecl>(Pointer.getAsDecl())
             : nullptr;
}

static bool isDynamicAttr(const Expr *E) {
  const CXXRecordDecl *Tag = E->getType()->getAsCXXRecordDecl();
  return Tag && (plainName(*Tag) == "pybind11::dynamic_attr" ||
                 plainName(*Tag) == "nanobind::dynamic_attr");
}

Interpreter::Transfer Interpreter::bindingCall(const CallView &C,
                                               const CallRule &Rule) {
  auto Kernel = [&](const Expr *E) {
    const FunctionDecl *Fixed = E ? compileTimeFunction(*E) : nullptr;
    return Fixed ? mention(*Fixed, E->getExprLoc()) : valueOf(E);
  };
  switch (Rule.Means) {
  case Meaning::BindClass:
    for (const Expr *Option : C.Arguments)
      if (QualType Bound = typeArgument(C.E.getType());
          isDynamicAttr(Option) && Api.moduleClass(Bound))
        record(Event::PythonGetattr, Option->getExprLoc(), UnknownValue,
               "dynamic_attr()")
            .Detail = TU.moduleClassId(Bound);
    return UnknownValue;
  case Meaning::BindModule:
    record(Event::BoundModule, C.nameLocation()).Detail =
        TU.moduleClassId(typeArgument(*C.Callee));
    return UnknownValue;
  case Meaning::KeyedKernel:
    return Values.make(Op::Append, Values.make(Op::List), Kernel(C.argument(1)),
                       valueOf(C.argument(0)));
  case Meaning::BindMethod:
  case Meaning::BindFunction:
  case Meaning::BindOperator:
    break;
  default:
    return std::nullopt;
  }

  Value Named = Values[valueOf(C.argument(0))];
  StringRef Name = Named.Is == Op::String ? Named.Text.text() : "";
  Symbol Class;
  if (Rule.Means == Meaning::BindMethod) {
    QualType Bound = typeArgument(Api.pointee(C.Object->getType()));
    Class = TU.idOf(Bound->getAsCXXRecordDecl());
    record(Event::BoundMethod, C.nameLocation(), UnknownValue, Name).Detail =
        Class;
    if ((Name == "__getattr__" || Name == "__getattribute__") &&
        Api.moduleClass(Bound))
      record(Event::PythonGetattr, C.nameLocation(), UnknownValue, Name)
          .Detail = Class;
  }
  ValueId Callee = Kernel(C.argument(1));
  if (Rule.Means != Meaning::BindOperator) {
    record(Event::Export, C.nameLocation(), Callee, Name).Detail = Class;
    return UnknownValue;
  }
  ValueId Key = Values.make(Op::Empty);
  if (Value Keyed = Values[Callee]; Keyed.Is == Op::Append)
    std::tie(Callee, Key) = std::pair(Keyed.B, Keyed.C);
  else if (C.argument(2) && C.argument(1)->getType()->isEnumeralType())
    Key = std::exchange(Callee, Kernel(C.argument(2)));
  record(Event::Operator, C.nameLocation(), Callee,
         Name.split('(').first.trim())
      .Argument = Key;
  return UnknownValue;
}

/// The module class that \p T is, or that the Python object \p T wraps.
static const CXXRecordDecl *wrappedModule(Library &Api, QualType T) {
  if (const CXXRecordDecl *Module = Api.moduleClass(T))
    return Module;
  const CXXRecordDecl *Record = Api.pointee(T)->getAsCXXRecordDecl();
  if (Record && Record->hasDefinition())
    for (const FieldDecl *Field : Record->fields())
      if (const CXXRecordDecl *Module = Api.moduleClass(Field->getType()))
        return Module;
  return nullptr;
}

void Interpreter::noteTypeSlot(const FieldDecl &Field, const Expr *Item,
                               const InitListExpr *Siblings) {
  if (!Field.getIdentifier())
    return;
  bool IsSlot = Field.getName() == "pfunc" && Siblings &&
                valueOf(Siblings->getInit(0)) ==
                    Values.numbered(Op::Integer, GetattroSlot);
  if ((Field.getName() != "tp_getattro" && !IsSlot) || TU.isProject(Field))
    return;
  const Expr *Written = Item->IgnoreParenCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Written))
    Written = Address->getSubExpr();
  const auto *Name = dyn_cast<DeclRefExpr>(Written);
  const auto *Getter = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  if (!Getter || !TU.isProject(*Getter))
    return;

  // A type object does not say which class it is for, but its parts do.
  const CXXRecordDecl *Module = nullptr;
  auto Consider = [&](QualType T) {
    if (!Module && !T.isNull())
      Module = wrappedModule(Api, T);
  };
  if (!Getter->param_empty())
    Consider(Getter->getParamDecl(0)->getType());
  forEachNode(Getter->getBody(), [&](const Stmt &Node) {
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&Node))
      Consider(Cast->getType());
  });
  forEachNode(Siblings ? Siblings : Subject.getBody(), [&](const Stmt &Node) {
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&Node))
      Consider(Size->getTypeOfArgument());
  });
  if (Module)
    record(Event::PythonGetattr, Name->getLocation(), UnknownValue,
           "tp_getattro")
        .Detail = TU.idOf(Module);
}

} // namespace torch_tidy
