/// \file
/// New objects, however they are made, and initializer lists.

#include "lib/analysis/Interpreter.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {

/// The constructors that a helper such as make_shared may pass \p C on to.
static SmallVector<const FunctionDecl *>
constructorsFor(const CallView &C, const CXXRecordDecl &Built) {
  if (const auto *Direct = dyn_cast<CXXConstructorDecl>(C.Callee);
      Direct && Direct->getParent() == &Built)
    return {Direct};
  SmallVector<const FunctionDecl *> Fitting;
  auto Consider = [&](const FunctionDecl *Candidate) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Candidate);
    if (Constructor && !Constructor->isCopyOrMoveConstructor() &&
        C.Arguments.size() >= Constructor->getMinRequiredArguments() &&
        C.Arguments.size() <= Constructor->getNumParams())
      Fitting.push_back(Constructor);
  };
  for (const Decl *Member : Built.decls()) {
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      llvm::for_each(Template->specializations(), Consider);
    else if (const auto *Method = dyn_cast<FunctionDecl>(Member))
      Consider(Method);
  }
  auto Matches = [&](const FunctionDecl *Constructor) {
    unsigned Count = 0;
    for (auto [Argument, Parameter] :
         llvm::zip(C.Arguments, Constructor->parameters()))
      Count += Argument->getType()->getAsCXXRecordDecl() ==
               Parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
    return Count;
  };
  unsigned Best = 0;
  for (const FunctionDecl *Constructor : Fitting)
    Best = std::max(Best, Matches(Constructor));
  llvm::erase_if(Fitting, [&](auto *Other) { return Matches(Other) < Best; });
  return Fitting;
}

ValueId Interpreter::constructObject(const CallView &C,
                                     const CXXRecordDecl &Built) {
  Symbol Class = TU.idOf(&Built);
  const auto *Written = dyn_cast<CXXConstructExpr>(&C.E);
  bool IsPartOfThis =
      Written &&
      Written->getConstructionKind() != CXXConstructionKind::Complete &&
      Written->getConstructor()->getParent() == &Built;
  ValueId Object =
      IsPartOfThis
          ? Values.make(Op::Self,
                        TU.idOf(cast<CXXMethodDecl>(Subject).getParent()))
          : Values.fresh({Op::Object, UnknownValue, UnknownValue, UnknownValue,
                          Class,
                          llvm::all_of(C.Arguments, [](const Expr *Argument) {
                            return Argument->getType()->isArithmeticType();
                          })});
  if (TU.isProject(Built) && Built.hasDefinition()) {
    for (const FunctionDecl *Constructor : constructorsFor(C, Built))
      if (Constructor->isUserProvided() || Constructor->hasBody())
        projectCall(C, *Constructor, Object);
    return Object;
  }
  const CallRule &Rule = findCallRule(plainName(Built));
  if (findCallRule(plainName(Built) + "::operator[]").Means ==
      Meaning::ContainerAt)
    fillContainer(C, Object, Class, Registration::Register);
  deviceCall(C, Rule);
  hookConstruction(C, Rule, Object);
  if (Api.kindOf(&Built) == TypeKind::Module ||
      Rule.Means == Meaning::Reducer || Rule.Means == Meaning::PythonCommHook ||
      Rule.Means == Meaning::Future)
    return Object;
  return opaqueCall(C);
}

ValueId Interpreter::constructCollection(const CallView &C, QualType Built) {
  if (!isFollowed(Built))
    return opaqueCall(C);
  const Expr *First = C.argument(0);
  if (!First || isa<CXXDefaultArgExpr>(First))
    return Values.make(Op::List);
  TypeKind From = Api.kindOf(First->getType());
  bool IsWhole = llvm::all_of(llvm::drop_begin(C.Arguments),
                              llvm::IsaPred<CXXDefaultArgExpr>);
  if (IsWhole && (From == TypeKind::Collection || From == TypeKind::Aggregate ||
                  From == TypeKind::Dictionary))
    return valueOf(First);
  if (IsWhole && From != TypeKind::Other) // An ArrayRef of one item.
    return append(Values.make(Op::List), Built, First);
  return opaqueCall(C);
}

ValueId Interpreter::construct(const CallView &C, QualType Built) {
  const CXXRecordDecl *Record = Built->getAsCXXRecordDecl();
  const Expr *First = C.argument(0);
  if (!Record)
    return valueOf(First);
  if (Record->hasDefinition())
    Record = Record->getDefinition();
  if (C.Arguments.size() == 1 &&
      First->getType()->getAsCXXRecordDecl() == Record)
    return valueOf(First);
  const CallRule &Rule = findCallRule(plainName(*Record));
  if (Transfer Bound = bindingCall(C, Rule))
    return *Bound;

  switch (Api.kindOf(Record)) {
  case TypeKind::IValue:
    return First ? boxed(First) : Values.make(Op::Boxed, Symbol("NoneType"));
  case TypeKind::Device:
    return constructDevice(C);
  case TypeKind::Collection:
  case TypeKind::Dictionary:
    return constructCollection(C, Built);
  case TypeKind::Pair:
    if (C.Arguments.size() != 2)
      return valueOf(First);
    return Values.make(Op::Append, Values.make(Op::List),
                       Api.kindOf(typeArgument(Built, 1)) == TypeKind::IValue
                           ? boxed(C.argument(1))
                           : heldAsWritten(C.argument(1)),
                       valueOf(First));
  case TypeKind::String:
    if (First && C.argument(1) && !isa<CXXDefaultArgExpr>(C.argument(1)))
      return opaqueCall(C);
    return First ? valueOf(First) : Values.string("");
  case TypeKind::Holder: {
    QualType Held = Api.pointee(Built);
    bool Adopts =
        C.Arguments.size() == 1 &&
        (First->getType()->isNullPtrType() ||
         (Api.kindOf(First->getType()) != TypeKind::Module &&
          Api.moduleClass(First->getType()) == Api.moduleClass(Held)));
    if (Adopts && (First->getType()->isNullPtrType() ||
                   Api.kindOf(First->getType()) != TypeKind::Collection))
      return valueOf(First);
    return construct(C, Held);
  }
  case TypeKind::ScriptModule:
    if (TU.isProject(*Record))
      break;
    if (!First)
      return Values.make(Op::Empty);
    // A module made from a name is built in code, and is no model's.
    return C.Arguments.size() == 1 && !Api.isString(asWritten(First)->getType())
               ? valueOf(First)
               : Values.fresh({Op::Object});
  case TypeKind::Python:
    if (Rule.Means == Meaning::PythonFunction)
      return Values.make(Op::Callable, Values[valueOf(First)].Text);
    [[fallthrough]];
  case TypeKind::Pointer:
  case TypeKind::Optional:
  case TypeKind::Tensor:
  case TypeKind::Function:
  case TypeKind::Any:
    return First ? valueOf(First) : Values.make(Op::Empty);
  case TypeKind::AnyModule:
    return First ? heldAsWritten(First) : Values.make(Op::Empty);
  case TypeKind::Aggregate:
    return UnknownValue;
  default:
    break;
  }
  return constructObject(C, *Record);
}

ValueId Interpreter::evaluateList(const Expr &E, ArrayRef<const Expr *> Items) {
  const auto &Written = cast<InitListExpr>(E);
  if (Items.size() == 1 && Written.isTransparent())
    return valueOf(Items.front());
  const CXXRecordDecl *Record = E.getType()->getAsCXXRecordDecl();
  if (E.getType()->isArrayType()) {
    if (!isFollowed(E.getType()))
      return UnknownValue;
    ValueId List = Values.make(Op::List);
    for (const Expr *Item : Items)
      List = append(List, E.getType(), Item);
    return List;
  }
  if (Api.kindOf(Record) == TypeKind::Collection && Items.size() == 1)
    return valueOf(Items.front()); // A std::array.
  if (!Record)
    return E.getType()->isPointerType()   ? Values.make(Op::Empty)
           : E.getType()->isBooleanType() ? FalseValue
                                          : UnknownValue;
  if (Record->isUnion() || Items.size() < Record->getNumBases())
    return UnknownValue;

  for (auto [Field, Item] :
       llvm::zip(Record->fields(), Items.drop_front(Record->getNumBases()))) {
    if (!Item)
      continue;
    noteTypeSlot(*Field, Item, &Written);
    if (TU.isProject(*Field))
      assign({Field, /*InOtherObject=*/true}, valueOf(Item), E.getBeginLoc(),
             /*IsInitializer=*/true);
  }
  return Values.fresh(
      {Op::Object, UnknownValue, UnknownValue, UnknownValue, TU.idOf(Record)});
}

} // namespace torch_tidy
