/// \file
/// Lowers calls of functions, methods, operators and constructors.

#include "lib/collect/FunctionBuilder.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {

using node::Call;

/// The type that \p E is written with: a cast's, or a template's first
/// argument.
static TypeLoc typeNamedBy(const Expr &E) {
  if (const auto *Cast = dyn_cast<CXXDynamicCastExpr>(&E))
    return Cast->getTypeInfoAsWritten()->getTypeLoc().getNextTypeLoc();
  if (const auto *Typeid = dyn_cast<CXXTypeidExpr>(&E);
      Typeid && Typeid->isTypeOperand())
    return Typeid->getTypeOperandSourceInfo()->getTypeLoc();
  const auto *Made = dyn_cast<CallExpr>(&E);
  const auto *Name =
      Made ? dyn_cast<DeclRefExpr>(Made->getCallee()->IgnoreParenImpCasts())
           : nullptr;
  if (Name && Name->getNumTemplateArgs() != 0 &&
      Name->template_arguments()[0].getArgument().getKind() ==
          TemplateArgument::Type)
    return Name->template_arguments()[0].getTypeSourceInfo()->getTypeLoc();
  return {};
}

static bool isInInstance(const Decl &D) {
  const auto *Scope = dyn_cast<DeclContext>(&D);
  for (Scope = Scope ? Scope : D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (isa<ClassTemplateSpecializationDecl>(Scope) ||
        (isa<FunctionDecl>(Scope) &&
         cast<FunctionDecl>(Scope)->isTemplateInstantiation()))
      return true;
  return isa<VarTemplateSpecializationDecl>(D);
}

Spelling spellingOf(FunctionBuilder &B, const Expr &Whole,
                    const MemberExpr *Member) {
  SourceMap &Sources = B.Ids.Sources;
  Spelling Written{Sources.editable(Whole.getSourceRange())};
  Written.IsInMacro = Whole.getExprLoc().isMacroID();
  if (TypeLoc Named = typeNamedBy(Whole); Named && !isInInstance(B.Subject))
    Written.Type = Sources.editable(Named.getSourceRange());
  if (Member) {
    Written.IsArrow = Member->isArrow();
    QualType Object = Member->getBase()->IgnoreParenImpCasts()->getType();
    Written.IsOnConstant =
        (Object->isPointerType() ? Object->getPointeeType() : Object)
            .isConstQualified();
    if (!Member->isImplicitAccess())
      Written.Operator = Sources.editable(Member->getOperatorLoc());
  }
  return Written;
}

/// \p E before it is made const, or converted to a base class.
static const Expr *unconverted(const Expr *E) {
  while (true) {
    E = E->IgnoreParens();
    const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
    if (!Cast || !llvm::is_contained(
                     {CK_NoOp, CK_DerivedToBase, CK_UncheckedDerivedToBase},
                     Cast->getCastKind()))
      return E;
    E = Cast->getSubExpr();
  }
}

static Operand argument(FunctionBuilder &B, const Expr &Given,
                        QualType Parameter) {
  Operand Result{lowerExpression(B, &Given),
                 {},
                 Passing::ByValue,
                 isa<CXXDefaultArgExpr>(Given)};
  QualType Type = Given.getType();
  if (Given.isGLValue()) {
    Type = unconverted(&Given)->getType();
    bool IsReference = !Parameter.isNull() && Parameter->isReferenceType();
    Result.How =
        !IsReference || Parameter->getPointeeType().isConstant(B.Ids.AST)
            ? Passing::ByConstReference
        : Parameter->isRValueReferenceType() ? Passing::ByMove
                                             : Passing::ByReference;
  }
  if (Result.How == Passing::ByConstReference)
    B.markRead(Result.Item);
  Result.Type = B.Ids.idOf(Type);
  return Result;
}

static Operand object(FunctionBuilder &B, const Expr &Given, bool IsConst) {
  const Expr *Own = unconverted(&Given);
  QualType Type = Own->getType();
  NodeId Address = lowerExpression(B, &Given);
  if (Type->isPointerType())
    Type = Type->getPointeeType();
  else if (Given.isPRValue())
    Address = B.add(node::Storage{Address}, Type);
  if (IsConst)
    B.markRead(Address);
  return {Address, B.Ids.idOf(Type),
          IsConst ? Passing::ByConstReference : Passing::ByReference};
}

static void addArguments(FunctionBuilder &B, Call &Made,
                         ArrayRef<const Expr *> Given,
                         const FunctionProtoType *Signature) {
  for (auto [Index, Next] : llvm::enumerate(Given))
    Made.Arguments.push_back(
        argument(B, *Next,
                 Signature && Index < Signature->getNumParams()
                     ? Signature->getParamType(Index)
                     : QualType()));
}

static Call callOf(FunctionBuilder &B, const FunctionDecl &Callee) {
  Call Made;
  Made.Scope = Symbol(scopeName(Callee));
  Made.Name =
      Symbol(isa<CXXConstructorDecl>(Callee)  ? ""
             : isa<CXXConversionDecl>(Callee) ? "<convert>"
                                              : Callee.getNameAsString());
  if (B.Ids.isProject(Callee) && !Callee.isTrivial() &&
      !Callee.getBuiltinID()) {
    Made.Function = B.Ids.idOf(Callee);
    Made.Declared =
        B.Ids.Sources.locate(Callee.getCanonicalDecl()->getLocation());
  }
  if (const TemplateArgumentList *Arguments =
          Callee.getTemplateSpecializationArgs()) {
    Made.TypeArguments = B.Ids.typesIn(Arguments->asArray());
    if (Arguments->size() &&
        Arguments->get(0).getKind() == TemplateArgument::Integral)
      Made.FirstNumber = Arguments->get(0).getAsIntegral().tryExtValue();
  }
  const auto *Signature = Callee.getType()->getAs<FunctionProtoType>();
  Made.MayThrow =
      !Callee.hasAttr<NoThrowAttr>() && !Callee.isExternC() &&
      !(Signature &&
        !isUnresolvedExceptionSpec(Signature->getExceptionSpecType()) &&
        Signature->isNothrow());
  Made.Returns = !Callee.isNoReturn();
  return Made;
}

/// Whether \p Special copies each member, as opposed to running the project's
/// code.
static bool isMemberwise(FunctionBuilder &B, const CXXMethodDecl &Special) {
  return !B.Ids.isProject(Special) || !Special.isUserProvided() ||
         Special.getMostRecentDecl()->isDefaulted();
}

/// Where a finding about \p E points.
static SourceLocation nameLocation(const Expr &E) {
  const auto *Written = dyn_cast<CallExpr>(&E);
  if (!Written)
    return E.getExprLoc();
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Written);
  if (!Operator) {
    SourceLocation Name =
        Written->getCallee()->IgnoreParenImpCasts()->getExprLoc();
    return Name.isValid() ? Name : E.getBeginLoc();
  }
  if (Operator->isAssignmentOp())
    return Operator->getArg(0)->getExprLoc();
  if (!isa_and_nonnull<CXXMethodDecl>(Operator->getDirectCallee()) ||
      Operator->isInfixBinaryOp())
    return Operator->getOperatorLoc();
  // Brackets have no name, so that of what they follow stands in.
  const Expr *Before = Operator->getArg(0);
  for (const Expr *Last = nullptr; Before != Last;)
    Before = (Last = Before)->IgnoreImplicit()->IgnoreParens();
  if (isa<CXXOperatorCallExpr>(Before) && Operator->getNumArgs() > 1)
    return Operator->getArg(1)->getBeginLoc();
  return nameLocation(*Before);
}

static NodeId lowerIndirect(FunctionBuilder &B, const CallExpr &E) {
  const Expr *Target = E.getCallee()->IgnoreParens();
  if (isa<CXXPseudoDestructorExpr>(Target))
    return NoNode;
  Call Made{Call::Indirect};
  QualType Type = Target->getType();
  // A method that is called through a pointer takes its object first.
  if (const auto *Bound = dyn_cast<BinaryOperator>(Target);
      Bound && Bound->isPtrMemOp()) {
    Made.Arguments.push_back(object(B, *Bound->getLHS(), /*IsConst=*/false));
    Target = Bound->getRHS();
    Type = Target->getType();
  }
  Made.Object =
      Operand{lowerExpression(B, Target), B.Ids.idOf(Target->getType())};
  if (!Type->getPointeeType().isNull())
    Type = Type->getPointeeType();
  addArguments(B, Made, {E.getArgs(), E.getNumArgs()},
               Type->getAs<FunctionProtoType>());
  Made.YieldsAddress = E.isGLValue();
  Made.Written = spellingOf(B, E, nullptr);
  return B.add(std::move(Made), E.getType(), nameLocation(E));
}

NodeId lowerCall(FunctionBuilder &B, const CallExpr &E) {
  const FunctionDecl *Callee = E.getDirectCallee();
  if (!Callee)
    return lowerIndirect(B, E);
  Call Made = callOf(B, *Callee);
  if (isa<CUDAKernelCallExpr>(E))
    Made = {Call::Direct, {}, {}, Symbol("<language>"), Symbol("<<<>>>")};

  ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const auto *Member =
      dyn_cast<MemberExpr>(E.getCallee()->IgnoreParenImpCasts());
  const Expr *Object = nullptr;
  if (Method && isa<CXXOperatorCallExpr>(E) &&
      !Method->isExplicitObjectMemberFunction())
    Object = Arguments.front(), Arguments = Arguments.drop_front();
  else if (Member)
    Object = Member->getBase();
  if (Object && Method->isImplicitObjectMemberFunction()) {
    Made.Object = object(B, *Object, Method->isConst());
    if (Method->getRefQualifier() == RQ_RValue && !Method->isConst() &&
        !B.as<node::Storage>(Made.Object->Item))
      Made.Object->How = Passing::ByMove;
    // A lambda without captures is as good as the function that it converts to.
    if (isa<CXXConversionDecl>(Method) && Method->getParent()->isLambda())
      return B.load(Made.Object->Item, Object->getType());
    bool IsBeingBuilt = isa<CXXConstructorDecl, CXXDestructorDecl>(B.Subject) &&
                        isa<CXXThisExpr>(unconverted(Object));
    if (Method->isVirtual() && !Made.Function.empty() && !IsBeingBuilt &&
        !(Member && Member->hasQualifier()))
      Made.Is = Call::Virtual;
    // A temporary that is assigned to is a proxy, and writes to something else.
    bool IsProxy = !B.Ids.isProject(*Method) &&
                   (!unconverted(Object)->isLValue() || Method->isConst());
    if ((Method->isCopyAssignmentOperator() ||
         Method->isMoveAssignmentOperator()) &&
        isMemberwise(B, *Method) && !IsProxy) {
      Made.Is = Call::Assignment;
      Made.Function = {};
    }
  }
  addArguments(B, Made, Arguments,
               Callee->getType()->getAs<FunctionProtoType>());
  Made.YieldsAddress = E.isGLValue();
  Made.Written = spellingOf(B, E, Member);
  return B.add(std::move(Made), E.getType(), nameLocation(E));
}

NodeId lowerConstruction(FunctionBuilder &B, const CXXConstructExpr &E,
                         bool IsOfThis) {
  const CXXConstructorDecl *Callee = E.getConstructor();
  const CXXConstructorDecl *Own = Callee;
  if (Callee->isInheritingConstructor())
    Own = Callee->getInheritedConstructor().getConstructor();
  Call Made = callOf(B, *Own);
  Made.Is = Call::Constructor;
  Made.IsOfVirtualBase =
      E.getConstructionKind() == CXXConstructionKind::VirtualBase;
  if (Callee->isCopyOrMoveConstructor() && E.getNumArgs() == 1 &&
      isMemberwise(B, *Callee)) {
    Made.Is = Call::Copy;
    Made.Function = {};
  }
  if (IsOfThis) {
    const auto &Outer = cast<CXXMethodDecl>(B.Subject);
    Made.Object = Operand{B.self(Outer.getThisType()),
                          B.Ids.idOf(Outer.getFunctionObjectParameterType()),
                          Passing::ByReference};
  }
  addArguments(B, Made, {E.getArgs(), E.getNumArgs()},
               Callee->getType()->getAs<FunctionProtoType>());
  Made.Written = spellingOf(B, E, nullptr);
  return B.add(std::move(Made), B.Ids.AST.getBaseElementType(E.getType()),
               E.getExprLoc());
}

NodeId lowerBuiltin(FunctionBuilder &B, const Expr &E, StringRef Name,
                    const Expr *Subject, QualType Wanted) {
  Call Made{Call::Direct, {}, {}, Symbol("<language>"), Symbol(Name)};
  if (!Wanted.isNull())
    Made.TypeArguments = {B.Ids.idOf(Wanted)};
  if (Subject)
    Made.Arguments = {argument(B, *Subject, {})};
  Made.YieldsAddress = E.isGLValue();
  Made.MayThrow = false;
  Made.Written = spellingOf(B, E, nullptr);
  return B.add(std::move(Made), E.getType(), E.getBeginLoc());
}

NodeId lowerDestruction(FunctionBuilder &B, const VarDecl &Local) {
  const CXXRecordDecl *Class = Local.getType()->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      Class && Class->hasDefinition() ? Class->getDestructor() : nullptr;
  // A variable that is returned lives on in the caller.
  if (!Destructor || !Local.hasLocalStorage() || Local.isNRVOVariable() ||
      isMemberwise(B, *Destructor))
    return NoNode;
  Call Made = callOf(B, *Destructor);
  Made.Object = Operand{B.add(node::Local{B.indexOf(Local)}, Local.getType()),
                        B.Ids.idOf(Local.getType()), Passing::ByReference};
  return B.add(std::move(Made), B.Ids.AST.VoidTy, Local.getLocation());
}

} // namespace torch_tidy
