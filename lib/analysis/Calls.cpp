/// \file
/// Sends each call to the rule for it, and summarises calls within the project.

#include "lib/analysis/Interpreter.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {

ValueId Interpreter::call(const CallView &C) {
  if (isa<CUDAKernelCallExpr>(C.E))
    record(Event::GpuEvidence, C.nameLocation(),
           Values.make(Op::GpuDevice, TrueValue), "a kernel is launched");
  if (!C.Callee) {
    record(Event::IndirectCall, C.nameLocation(),
           valueOf(cast<CallExpr>(C.E).getCallee()));
    forgetShared();
    return opaqueCall(C);
  }
  // Whatever is given a lambda may run it.
  if (llvm::any_of(C.Arguments, [&](const Expr *Argument) {
        return Values[valueOf(Argument)].Is == Op::Callable;
      }))
    forgetShared();
  const CallRule &Rule = Api.ruleFor(*C.Callee);
  if (Transfer Known = libraryCall(C, Rule))
    return *Known;
  if (C.Callee->isImplicit() || !TU.isProject(*C.Callee)) {
    for (auto Family : {&Interpreter::operatorCall, &Interpreter::wrapperCall,
                        &Interpreter::collectionCall})
      if (Transfer Known = (this->*Family)(C))
        return *Known;
    noteProjectHook(C, *C.Callee);
    return opaqueCall(C);
  }

  if (!C.Arguments.empty() || C.E.getType()->isVoidType())
    noteWork(C.E);
  noteProjectHook(C, *C.Callee);
  ValueId Returned = projectCall(C, *C.Callee, valueOf(C.Object));
  const CXXMethodDecl *Accessor = asCatchAll(TU, *C.Callee);
  if (!Accessor || !C.Object)
    return Returned;
  ValueId Found =
      access(C, {Op::Accessor, valueOf(C.Object), valueOf(C.argument(0)),
                 Returned, catchAllId(TU, *Accessor)});
  accessOf(Found)->OwnerClass =
      TU.idOf(Api.pointee(bare(C.Object)->getType())->getAsCXXRecordDecl());
  if (!Api.isErased(C.E.getType()))
    noteUse(Found, typeArgument(*C.Callee));
  return Found;
}

Interpreter::Transfer Interpreter::libraryCall(const CallView &C,
                                               const CallRule &Rule) {
  switch (Rule.Means) {
  case Meaning::None:
    return std::nullopt;
  case Meaning::Identity:
    if (C.name() == "move" && C.Arguments.size() != 1)
      return std::nullopt; // The algorithm, not the cast.
    if ((C.name() == "ref" ||
         (C.name() == "move" && !isa<MemberExpr>(bare(C.operand(0))))) &&
        Api.kindOf(C.operand(0)->getType()) == TypeKind::Collection)
      assign(placeOf(C.operand(0)), UnknownValue, C.E.getExprLoc());
    return valueOf(C.operand(C.name() == "operator()"));
  case Meaning::Make:
    if (QualType Built = typeArgument(*C.Callee); !Built.isNull())
      // Any copy of the pointer can change a list.
      return C.name() == "make_shared" &&
                     Api.kindOf(Built) == TypeKind::Collection
                 ? UnknownValue
                 : construct(C, Built);
    return std::nullopt;
  case Meaning::ApplyAutograd:
    return applyAutograd(C);
  case Meaning::ErasedCast:
    noteUse(valueOf(C.operand(0)), typeArgument(*C.Callee));
    return Values.derived(valueOf(C.operand(0)));
  default:
    break;
  }
  for (auto Family : {&Interpreter::scriptCall, &Interpreter::moduleCall,
                      &Interpreter::pythonCall, &Interpreter::bindingCall,
                      &Interpreter::deviceCall, &Interpreter::hookCall,
                      &Interpreter::graphCall})
    if (Transfer Known = (this->*Family)(C, Rule))
      return Known;
  return std::nullopt;
}

/// Whether \p Callee may give the variable passed at \p Index a new value.
static bool mayReassign(Library &Api, const FunctionDecl &Callee,
                        unsigned Index, const Expr &Argument) {
  if (Index >= Callee.getNumParams())
    return false;
  QualType Type = Callee.getParamDecl(Index)->getType();
  QualType Target = Type->getPointeeType();
  bool IsBuffer = bare(&Argument)->getType()->isArrayType();
  if (Target.isNull() || Target.isConstQualified() ||
      Type->isRValueReferenceType() ||
      (Type->isPointerType() && !IsBuffer &&
       !isa<UnaryOperator>(bare(&Argument)) &&
       Api.kindOf(Target) != TypeKind::Collection))
    return false;
  // Objects with an identity stay what they are.
  TypeKind Is = Api.kindOf(Target);
  return !Target->isRecordType() ||
         (Is != TypeKind::Other && Is != TypeKind::Module &&
          Is != TypeKind::Python);
}

/// Whether the parameter is a template's T&&, which only passes things on.
static bool isForwarding(const FunctionDecl &Callee, unsigned Index) {
  const FunctionTemplateDecl *Template = Callee.getPrimaryTemplate();
  if (!Template || Template->getTemplatedDecl()->param_empty())
    return false;
  ArrayRef<ParmVarDecl *> Written = Template->getTemplatedDecl()->parameters();
  return Written[std::min<size_t>(Index, Written.size() - 1)]
      ->getType()
      .getNonPackExpansionType()
      ->isRValueReferenceType();
}

static bool addsToSetOrMap(const CallView &C) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  if (!Method || !C.Object ||
      !llvm::is_contained(
          {"insert", "emplace", "try_emplace", "insert_or_assign"}, C.name()))
    return false;
  StringRef Container = Method->getParent()->getName();
  return Container.ends_with("set") || Container.ends_with("map");
}

ValueId Interpreter::projectCall(const CallView &C, const FunctionDecl &Callee,
                                 ValueId Object) {
  Call Made{siteAt(C.nameLocation()), Call::Direct, TU.idOf(Callee), Object};
  Made.Declared = TU.Sources.locate(Callee.getCanonicalDecl()->getLocation());
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const auto *Written = dyn_cast<CallExpr>(&C.E);
  const auto *Name =
      Written ? dyn_cast<MemberExpr>(bare(Written->getCallee())) : nullptr;
  if (Method && Method->isVirtual() && !(Name && Name->hasQualifier()))
    Made.Is = Call::Virtual;
  for (const Expr *Argument : C.Arguments)
    Made.Arguments.push_back(valueOf(Argument));
  size_t Index = Result.Calls.size();
  Result.Calls.push_back(std::move(Made));

  if (!Method || !Method->isConst() || Method->getParent()->isLambda())
    if (!isa<CXXConstructorDecl>(Callee) || Values[Object].Is == Op::Self)
      forgetShared();
  for (auto [Position, Argument] : llvm::enumerate(C.Arguments))
    if (Argument && mayReassign(Api, Callee, Position, *Argument))
      assign(placeOf(Argument),
             Values.numbered(Op::Written, Index, valueOf(Argument),
                             Values.numbered(Op::Integer, Position)),
             Argument->getExprLoc());
  return Values.numbered(Op::Returned, Index);
}

Interpreter::Transfer Interpreter::applyAutograd(CallView C) {
  const CXXRecordDecl *Own =
      typeArgument(*C.Callee).isNull()
          ? nullptr
          : typeArgument(*C.Callee)->getAsCXXRecordDecl();
  if (!Own || !Own->hasDefinition() || !TU.isProject(*Own))
    return std::nullopt;
  noteWork(C.E);
  C.Object = nullptr;
  C.Arguments.insert(C.Arguments.begin(), nullptr); // The context.
  Transfer Returned;
  for (const CXXMethodDecl *Method : Own->methods()) {
    if (Method->getNameAsString() == "forward")
      Returned = projectCall(C, *Method, UnknownValue);
    else if (Method->getNameAsString() == "backward")
      mention(*Method, C.nameLocation());
  }
  return Returned;
}

ValueId Interpreter::opaqueCall(const CallView &C) {
  const CallRule *Rule = C.Callee ? &Api.ruleFor(*C.Callee) : nullptr;
  bool Converts = Rule && Rule->Means == Meaning::TensorConversion;
  if (!Converts && !isa<CXXConstructExpr>(C.E) &&
      !(C.Callee && (StringRef(plainName(*C.Callee)).starts_with("std::") ||
                     isa<CXXConversionDecl>(C.Callee))))
    noteWork(C.E);
  if (C.Object && Api.kindOf(bare(C.Object)->getType()) == TypeKind::Function) {
    record(Event::IndirectCall, C.nameLocation(), valueOf(C.Object));
    forgetShared();
  }

  std::string Name = C.name();
  ValueId Inputs = UnknownValue;
  SmallVector<ValueId> Tensors;
  for (unsigned Index = 0; const Expr *Operand = C.operand(Index); ++Index) {
    ValueId Item = valueOf(Operand);
    bool HoldsTensors =
        Api.kindOf(Api.innermost(Operand->getType())) == TypeKind::Tensor;
    if (HoldsTensors)
      Tensors.push_back(Item);
    // What tensors hold says nothing of a module, but which there are can.
    bool AsksWhich = Name == "defined" ||
                     (Name == "empty" && Values[Item].Is == Op::Derived) ||
                     Api.kindOf(Operand->getType()) == TypeKind::Dictionary;
    if (Item != UnknownValue && (!HoldsTensors || AsksWhich))
      Inputs = Values.derived(Inputs, Item);
    if (Operand != C.Object &&
        Api.kindOf(Api.pointee(Operand->getType())) == TypeKind::Other &&
        Values[Item].Is == Op::Object)
      record(Event::Escape, Operand->getExprLoc(), Item);
  }
  // parameters() and its kin tell as much as their named forms do.
  if (C.Object && Api.moduleClass(C.Object->getType()) &&
      Api.kindOf(C.E.getType()) == TypeKind::Collection)
    Inputs =
        Values.derived(Inputs, Values.make(Op::Dictionary, valueOf(C.Object)));
  // A library changes a tensor in place, and not the variable that holds it.
  for (auto [Index, Argument] : llvm::enumerate(C.Arguments)) {
    TypeKind Is = Api.kindOf(Api.pointee(Argument->getType()));
    bool IsHandle = Is == TypeKind::Tensor || Is == TypeKind::Module ||
                    Is == TypeKind::ScriptModule;
    bool Rebinds = Name == "swap" || Name == "tie";
    if (C.Callee && (!IsHandle || Rebinds) && !isForwarding(*C.Callee, Index) &&
        mayReassign(Api, *C.Callee, Index, *Argument))
      assign(placeOf(Argument), Inputs, Argument->getExprLoc());
  }
  // Its entries are not followed, but they may record what a probe found.
  if (addsToSetOrMap(C))
    assign(placeOf(C.Object), Values.fresh({Op::Derived, Inputs}),
           C.E.getExprLoc());

  if (C.Object && Name == "swap")
    assign(placeOf(C.Object), UnknownValue, C.E.getExprLoc());

  if (Converts)
    return Values.fresh({Op::Reshaped, valueOf(C.Object), UnknownValue,
                         UnknownValue, Symbol(), Name == "cpu"});
  Tensors.resize(std::max<size_t>(Tensors.size(), 2), UnknownValue);
  if (Api.kindOf(C.E.getType()) != TypeKind::Tensor) {
    // A tuple of results is as much theirs as a tuple of numbers would be.
    if (Api.scriptType(C.E.getType()).find("Tensor") != std::string::npos ||
        Api.kindOf(C.E.getType()) == TypeKind::Pair)
      for (ValueId Tensor : Tensors)
        Inputs = Values.derived(Inputs, Tensor);
    return Inputs;
  }
  if (C.E.isLValue() && C.Object &&
      Api.kindOf(C.Object->getType()) == TypeKind::Tensor)
    return Tensors[0];
  return Values.fresh({Op::Tensor, Tensors[0], Tensors[1]});
}

ValueId Interpreter::mention(const FunctionDecl &Callee, SourceLocation Loc) {
  if (!TU.isProject(Callee))
    return UnknownValue;
  Call Made{siteAt(Loc), Call::Mention, TU.idOf(Callee)};
  Made.Declared = TU.Sources.locate(Callee.getCanonicalDecl()->getLocation());
  Result.Calls.push_back(std::move(Made));
  return Values.make(Op::Callable, TU.idOf(Callee));
}

} // namespace torch_tidy
