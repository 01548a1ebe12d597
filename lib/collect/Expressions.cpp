/// \file
/// Lowers expressions, other than calls.

#include "lib/collect/FunctionBuilder.h"
#include "clang/AST/StmtVisitor.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace torch_tidy {

/// An array that is longer than this is not followed, unless it is written out.
constexpr uint64_t MostImpliedItems = 64;

static NodeId opaque(FunctionBuilder &B, StringRef What, QualType Type) {
  return B.add(node::Opaque{Symbol(What)}, Type);
}

/// \p Item, or an array of type \p Type that is full of it.
static NodeId fill(FunctionBuilder &B, QualType Type,
                   llvm::function_ref<NodeId(QualType)> Item) {
  const ConstantArrayType *Array = B.Ids.AST.getAsConstantArrayType(Type);
  if (!Type->isArrayType())
    return Item(Type);
  if (!Array || Array->getSize().ugt(MostImpliedItems) ||
      Array->getElementType()->isCharType())
    return opaque(B, "this array", Type);
  node::Aggregate Items;
  for (uint64_t Index = 0; Index < Array->getSize().getZExtValue(); ++Index)
    Items.Items.push_back(fill(B, Array->getElementType(), Item));
  return B.add(std::move(Items), Type);
}

NodeId lowerZero(FunctionBuilder &B, QualType Type) {
  return fill(B, Type, [&](QualType One) {
    return One->isIntegralOrEnumerationType() ? B.add(node::Integer{}, One)
           : One->isRealFloatingType() ? B.add(node::Real{Symbol("0")}, One)
           : One->isScalarType()       ? B.add(node::Null{}, One)
                                       : opaque(B, "this object", One);
  });
}

namespace {

class Expressions : public ConstStmtVisitor<Expressions, NodeId> {
public:
  explicit Expressions(FunctionBuilder &B) : B(B), AST(B.Ids.AST) {}

  // NOLINTBEGIN(readability-identifier-naming): the visitor names these.
  NodeId VisitExpr(const Expr *E) {
    if (std::optional<NodeId> Number = constant(*E))
      return *Number;
    node::Opaque Whole{Symbol("this expression")};
    for (const Stmt *Part : E->children())
      if (isa_and_nonnull<Expr>(Part) && !isa<OpaqueValueExpr>(Part))
        Whole.Operands.push_back(lower(cast<Expr>(Part)));
    return stored(*E, B.add(std::move(Whole), E->getType(), E->getExprLoc()));
  }

  // These add nothing to what they hold.
  NodeId VisitParenExpr(const ParenExpr *E) { return lower(E->getSubExpr()); }
  NodeId VisitFullExpr(const FullExpr *E) { return lower(E->getSubExpr()); }
  NodeId VisitCXXBindTemporaryExpr(const CXXBindTemporaryExpr *E) {
    return lower(E->getSubExpr());
  }
  NodeId VisitCXXDefaultArgExpr(const CXXDefaultArgExpr *E) {
    return lower(E->getExpr());
  }
  NodeId VisitCXXDefaultInitExpr(const CXXDefaultInitExpr *E) {
    return lower(E->getExpr());
  }
  NodeId
  VisitSubstNonTypeTemplateParmExpr(const SubstNonTypeTemplateParmExpr *E) {
    return lower(E->getReplacement());
  }
  NodeId VisitCXXRewrittenBinaryOperator(const CXXRewrittenBinaryOperator *E) {
    return lower(E->getSemanticForm());
  }
  NodeId VisitPredefinedExpr(const PredefinedExpr *E) {
    return lower(E->getFunctionName());
  }

  NodeId VisitStringLiteral(const StringLiteral *E) {
    return E->getCharByteWidth() == 1
               ? B.add(node::Text{Symbol(E->getString())}, E->getType())
               : VisitExpr(E);
  }
  NodeId VisitFloatingLiteral(const FloatingLiteral *E) {
    // APFloat's inline code refers to data that another LLVM may lack, and then
    // the plugin could not even be loaded to say that it is the wrong one.
    SmallString<32> Digits;
    llvm::raw_svector_ostream(Digits)
        << llvm::format("%.17g", E->getValueAsApproximateDouble());
    return B.add(node::Real{Symbol(Digits)}, E->getType());
  }
  NodeId VisitCXXNullPtrLiteralExpr(const CXXNullPtrLiteralExpr *E) {
    return B.add(node::Null{}, E->getType());
  }
  NodeId VisitImplicitValueInitExpr(const ImplicitValueInitExpr *E) {
    return lowerZero(B, E->getType());
  }
  NodeId VisitCXXScalarValueInitExpr(const CXXScalarValueInitExpr *E) {
    return lowerZero(B, E->getType());
  }

  NodeId VisitCXXThisExpr(const CXXThisExpr *E) {
    // In an aggregate's default initializer, it is not this function's object.
    return B.InAggregate ? opaque(B, "this 'this'", E->getType())
                         : B.self(E->getType());
  }
  NodeId VisitDeclRefExpr(const DeclRefExpr *E) {
    return name(*E, *E->getDecl());
  }

  NodeId VisitMemberExpr(const MemberExpr *E) {
    const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
    if (!Field)
      return name(*E, *E->getMemberDecl());
    const Expr *Base = E->getBase()->IgnoreParenBaseCasts();
    NodeId Object = lower(Base);
    if (!E->isArrow() && Base->isPRValue())
      Object = B.add(node::Storage{Object}, Base->getType());
    NodeId Part = B.member(Object,
                           E->isArrow() ? Base->getType()->getPointeeType()
                                        : Base->getType(),
                           *Field, E->getMemberLoc());
    B.as<node::Member>(Part)->Written = spellingOf(B, *E, E);
    if (Field->isBitField() && !Field->getType()->isBooleanType())
      return stored(*E, B.add(node::Opaque{Symbol("a bit-field"), {Part}},
                              E->getType(), E->getMemberLoc()));
    return Field->getType()->isReferenceType() ? B.load(Part, Field->getType())
                                               : Part;
  }

  NodeId VisitMaterializeTemporaryExpr(const MaterializeTemporaryExpr *E) {
    return B.add(node::Storage{lower(E->getSubExpr())}, E->getType());
  }
  NodeId VisitCXXStdInitializerListExpr(const CXXStdInitializerListExpr *E) {
    return B.load(lower(E->getSubExpr()), E->getSubExpr()->getType());
  }
  NodeId VisitArrayInitLoopExpr(const ArrayInitLoopExpr *E) {
    if (E->getType()->getBaseElementTypeUnsafe()->isRecordType())
      return opaque(B, "this copy of an array", E->getType());
    return B.load(lower(E->getCommonExpr()->getSourceExpr()), E->getType());
  }

  NodeId VisitCXXNewExpr(const CXXNewExpr *E) {
    if (E->isArray() || E->getNumPlacementArgs())
      return VisitExpr(E);
    NodeId Item = E->hasInitializer() ? lower(E->getInitializer())
                                      : opaque(B, "memory that is not set",
                                               E->getAllocatedType());
    return B.add(node::Storage{Item}, E->getAllocatedType());
  }
  NodeId VisitCXXDeleteExpr(const CXXDeleteExpr *E) {
    return lower(E->getArgument());
  }

  NodeId VisitCastExpr(const CastExpr *E) {
    const Expr *From = E->getSubExpr();
    switch (E->getCastKind()) {
    case CK_LValueToRValue:
      return B.load(lower(From), E->getType());
    case CK_ArrayToPointerDecay:
      if (E->getType()->getPointeeType()->isCharType())
        return lower(From);
      return B.add(node::Decay{lower(From)}, E->getType());
    case CK_NullToPointer:
    case CK_NullToMemberPointer:
      return B.add(node::Null{}, E->getType());
    case CK_Dynamic:
      return lowerBuiltin(B, *E, "dynamic_cast", From, E->getType());
    case CK_BitCast:
      if (From->getType()->getPointeeCXXRecordDecl() &&
          E->getType()->getPointeeCXXRecordDecl())
        return B.add(node::Convert{lower(From)}, E->getType());
      if (!From->getType()->isVoidPointerType() &&
          !E->getType()->isVoidPointerType())
        return VisitExpr(E);
      return retyped(lower(From), *E);
    case CK_NoOp:
    case CK_ToVoid:
    case CK_FunctionToPointerDecay:
    case CK_BuiltinFnToFnPtr:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived:
    case CK_ConstructorConversion:
    case CK_UserDefinedConversion:
      return lower(From);
    case CK_IntegralCast:
    case CK_IntegralToBoolean:
    case CK_IntegralToFloating:
    case CK_FloatingCast:
    case CK_FloatingToIntegral:
    case CK_FloatingToBoolean:
    case CK_PointerToBoolean:
      return convert(lower(From), E->getType());
    default:
      return VisitExpr(E);
    }
  }

  NodeId VisitUnaryOperator(const UnaryOperator *E) {
    const Expr *Operand = E->getSubExpr();
    auto With = [&](StringRef Operator, int64_t Number, bool NumberFirst) {
      NodeId Item = lower(Operand),
             Other = B.add(node::Integer{Number}, Operand->getType());
      return B.add(node::Binary{Symbol(Operator), NumberFirst ? Other : Item,
                                NumberFirst ? Item : Other},
                   E->getType(), E->getExprLoc());
    };
    if (E->isIncrementDecrementOp()) {
      NodeId Address = lower(Operand), One = B.add(node::Integer{1}, AST.IntTy);
      return B.add(node::Update{Symbol(E->isIncrementOp() ? "+" : "-"), Address,
                                One, E->isPostfix()},
                   Operand->getType(), E->getExprLoc());
    }
    switch (E->getOpcode()) {
    case UO_AddrOf:
      // A pointer to a data member is the id of that member.
      if (E->getType()->isMemberDataPointerType()) {
        const auto *Field =
            dyn_cast<FieldDecl>(cast<DeclRefExpr>(Operand)->getDecl());
        return Field && B.Ids.isProject(*Field)
                   ? B.add(node::Text{B.Ids.idOf(*Field)}, E->getType())
                   : opaque(B, "a pointer to a member", E->getType());
      }
      [[fallthrough]];
    case UO_Deref:
    case UO_Plus:
    case UO_Extension:
      return lower(Operand);
    case UO_LNot:
      return With("==", 0, false);
    case UO_Not:
      return With("^", -1, false);
    case UO_Minus:
      if (isa<IntegerLiteral>(Operand))
        return constant(*E).value_or(NoNode);
      return With("-", 0, true);
    default:
      return VisitExpr(E);
    }
  }

  NodeId VisitBinaryOperator(const BinaryOperator *E) {
    if (E->getOpcode() == BO_Cmp || (E->isPtrMemOp() && !E->isGLValue()))
      return VisitExpr(E);
    NodeId Left = lower(E->getLHS()), Right = lower(E->getRHS());
    QualType Type = E->getType();
    SourceLocation Loc = E->getExprLoc();
    if (E->isPtrMemOp())
      return B.add(node::Binary{Symbol(".*"), Left, Right}, Type, Loc);
    if (E->isCommaOp())
      return B.sequence({Left, Right});
    if (E->isLogicalOp()) {
      bool IsAnd = E->getOpcode() == BO_LAnd;
      NodeId Settled = B.add(node::Integer{!IsAnd}, Type);
      return B.add(
          node::Choice{Left, IsAnd ? Right : Settled, IsAnd ? Settled : Right},
          Type, E->getLHS()->getExprLoc());
    }
    if (E->isCompoundAssignmentOp())
      return B.add(
          node::Update{Symbol(E->getOpcodeStr().drop_back()), Left, Right},
          Type, Loc);
    if (E->isAssignmentOp())
      return B.add(node::Assign{Left, Right}, Type, E->getLHS()->getExprLoc());
    return B.add(node::Binary{Symbol(E->getOpcodeStr()), Left, Right}, Type,
                 Loc);
  }

  NodeId VisitArraySubscriptExpr(const ArraySubscriptExpr *E) {
    if (!E->getBase()->getType()->isPointerType())
      return VisitExpr(E);
    NodeId Base = lower(E->getBase()), Index = lower(E->getIdx());
    return B.add(node::Binary{Symbol("+"), Base, Index},
                 E->getBase()->getType(), E->getExprLoc());
  }

  NodeId VisitConditionalOperator(const ConditionalOperator *E) {
    node::Choice Both{lower(E->getCond()), lower(E->getTrueExpr()),
                      lower(E->getFalseExpr())};
    return B.add(Both, E->getType(), E->getCond()->getExprLoc());
  }

  NodeId VisitInitListExpr(const InitListExpr *E) {
    if (E->isTransparent() || E->isStringLiteralInit())
      return lower(E->getInit(0));
    return aggregate(*E, E->inits(), E->getArrayFiller(),
                     E->getInitializedFieldInUnion());
  }
  NodeId VisitCXXParenListInitExpr(const CXXParenListInitExpr *E) {
    return aggregate(*E, E->getInitExprs(), E->getArrayFiller(),
                     E->getInitializedFieldInUnion());
  }

  NodeId VisitLambdaExpr(const LambdaExpr *E) {
    B.Nested.push_back(E->getLambdaClass());
    node::Aggregate Closure;
    for (auto [Field, Init] :
         llvm::zip(E->getLambdaClass()->fields(), E->capture_inits()))
      if (Init) {
        Closure.Fields.push_back(B.Ids.idOf(*Field));
        Closure.Items.push_back(lower(Init));
      }
    return B.add(std::move(Closure), E->getType(), E->getBeginLoc());
  }

  NodeId VisitCallExpr(const CallExpr *E) {
    const FunctionDecl *Callee = E->getDirectCallee();
    if (Callee && Callee->isConstexpr() && !E->getNumArgs() &&
        !isa<CXXMemberCallExpr>(E) && !B.Ids.isProject(*Callee))
      if (std::optional<NodeId> Number = constant(*E))
        return *Number;
    return lowerCall(B, *E);
  }
  NodeId VisitCXXConstructExpr(const CXXConstructExpr *E) {
    return fill(B, E->getType(),
                [&](QualType) { return lowerConstruction(B, *E); });
  }
  NodeId VisitCXXTypeidExpr(const CXXTypeidExpr *E) {
    if (E->isTypeOperand())
      return lowerBuiltin(B, *E, "typeid", nullptr, E->getTypeOperand(AST));
    return lowerBuiltin(B, *E, "typeid", E->getExprOperand(), {});
  }

  NodeId VisitCXXThrowExpr(const CXXThrowExpr *E) {
    const Expr *Item = E->getSubExpr();
    return B.add(node::Throw{lower(Item)}, Item ? Item->getType() : B.Caught,
                 E->getThrowLoc());
  }
  NodeId VisitStmtExpr(const StmtExpr *E) {
    NodeId Whole = lowerStatement(B, E->getSubStmt());
    // Its last statement gives its value.
    const auto *Steps = B.as<node::Sequence>(Whole);
    if (auto *Last = B.as<node::Call>(
            Steps && !Steps->Items.empty() ? Steps->Items.back() : Whole))
      Last->Written.IsDiscarded = Last->Written.IsCastAway = false;
    return Whole;
  }
  // NOLINTEND(readability-identifier-naming)

private:
  NodeId lower(const Expr *E) { return lowerExpression(B, E); }

  /// \p Item as \p E needs it: by its address, if \p E is a glvalue.
  NodeId stored(const Expr &E, NodeId Item) {
    return E.isGLValue() ? B.add(node::Storage{Item}, E.getType()) : Item;
  }

  /// What is taken out of a void* has the type that the cast gives it.
  NodeId retyped(NodeId Item, const CastExpr &E) {
    return isa<ExplicitCastExpr>(E) ? B.add(node::Sequence{{Item}}, E.getType())
                                    : Item;
  }

  std::optional<NodeId> constant(const Expr &E) {
    Expr::EvalResult Result;
    if (!E.getType()->isIntegralOrEnumerationType() || E.isValueDependent() ||
        !E.EvaluateAsRValue(Result, AST) || Result.HasSideEffects ||
        !Result.Val.isInt())
      return std::nullopt;
    node::Integer Number{Result.Val.getInt().tryExtValue().value_or(INT64_MAX)};
    Number.IsNamed = !isa<IntegerLiteral>(E.IgnoreParenCasts()) ||
                     E.getExprLoc().isMacroID();
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&E);
        Size && Size->getKind() == UETT_SizeOf)
      Number.SizeOf = B.Ids.idOf(Size->getTypeOfArgument());
    if (E.getType()->isEnumeralType()) {
      // An alias, such as one for the first of a range, may share the value.
      const auto *Written = dyn_cast<DeclRefExpr>(&E);
      const auto *Enum =
          cast<EnumDecl>(E.getType()->getAsTagDecl())->getDefinition();
      if (Written && isa<EnumConstantDecl>(Written->getDecl()))
        Number.Name = Symbol(Written->getDecl()->getName());
      else if (Enum)
        for (const EnumConstantDecl *Next : Enum->enumerators())
          if (Number.Name.empty() &&
              llvm::APSInt::isSameValue(Next->getInitVal(),
                                        Result.Val.getInt()))
            Number.Name = Symbol(Next->getName());
    }
    return stored(
        E, B.add(Number, E.getType(),
                 Number.Name.empty() ? SourceLocation() : E.getExprLoc()));
  }

  NodeId convert(NodeId Item, QualType Type) {
    // A small literal is the same in any integer type.
    if (auto *Number = B.as<node::Integer>(Item);
        Number && Number->Name.empty() && Number->Number >= 0 &&
        Type->isIntegerType() &&
        Number->Number <= (Type->isBooleanType() ? 1 : 127)) {
      B.Result.Nodes[Item].Type = B.Ids.idOf(Type);
      return Item;
    }
    return B.add(node::Convert{Item}, Type);
  }

  NodeId name(const Expr &E, const ValueDecl &Named) {
    if (const auto *Function = dyn_cast<FunctionDecl>(&Named))
      return B.Ids.isProject(*Function)
                 ? B.add(node::FunctionAddress{B.Ids.idOf(*Function)}, {},
                         E.getExprLoc())
                 : opaque(B, "a library's function", {});
    const auto *Variable = dyn_cast<VarDecl>(&Named);
    bool IsConstant = Variable && !isa<ParmVarDecl>(Variable) &&
                      Variable->getType().isConstant(AST);
    if (IsConstant || isa<EnumConstantDecl>(Named))
      if (std::optional<NodeId> Number = constant(E))
        return *Number;
    const Expr *Init = IsConstant ? Variable->getAnyInitializer() : nullptr;
    if (Init && !Variable->getType()->isRecordType() &&
        isa<StringLiteral, FloatingLiteral>(Init->IgnoreParenImpCasts()))
      return Variable->getType()->isArrayType() ? lower(Init)
                                                : stored(E, lower(Init));

    if (Variable && !Variable->hasLocalStorage() &&
        !B.Ids.isProject(*Variable)) {
      node::Call Read{node::Call::Direct,
                      {},
                      {},
                      Symbol(scopeName(Named)),
                      Symbol(Named.getNameAsString())};
      Read.YieldsAddress = true;
      Read.MayThrow = false;
      return B.add(std::move(Read), E.getType(), E.getExprLoc());
    }
    if (auto Place = B.storageOf(Named, E.getExprLoc()))
      return Place->second->isReferenceType()
                 ? B.load(Place->first, Place->second)
                 : Place->first;
    if (const auto *Part = dyn_cast<BindingDecl>(&Named);
        Part && Part->getBinding())
      return lower(Part->getBinding());
    return stored(E, opaque(B, "this variable", E.getType()));
  }

  NodeId aggregate(const Expr &E, ArrayRef<Expr *> Items, const Expr *Filler,
                   const FieldDecl *InUnion) {
    QualType Type = E.getType();
    node::Aggregate Whole;
    if (const RecordDecl *Record = Type->getAsRecordDecl()) {
      if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
        Whole.Fields.resize(Class->getNumBases());
      for (const FieldDecl *Field : Record->fields())
        if (!Field->isUnnamedBitField() && (!InUnion || Field == InUnion))
          Whole.Fields.push_back(B.Ids.idOf(*Field));
      Whole.Fields.resize(std::min(Whole.Fields.size(), Items.size()));
      Items = Items.take_front(Whole.Fields.size());
    } else if (!Type->isArrayType()) {
      return Items.empty() ? lowerZero(B, Type) : VisitExpr(&E);
    }
    const ConstantArrayType *Array = AST.getAsConstantArrayType(Type);
    uint64_t Size = Array ? Array->getSize().getLimitedValue() : Items.size();
    if (Size > Items.size() + MostImpliedItems ||
        (Array && Array->getElementType()->isCharType()))
      return VisitExpr(&E);
    for (uint64_t Index = 0; Index < Size; ++Index) {
      const Expr *Item =
          Index < Items.size() && Items[Index] ? Items[Index] : Filler;
      llvm::SaveAndRestore Inside(B.InAggregate,
                                  isa_and_nonnull<CXXDefaultInitExpr>(Item));
      Whole.Items.push_back(Item ? lower(Item)
                                 : opaque(B, "memory that is not set", {}));
    }
    return B.add(std::move(Whole), Type, E.getBeginLoc());
  }

  FunctionBuilder &B;
  ASTContext &AST;
};

} // namespace

NodeId lowerExpression(FunctionBuilder &B, const Expr *E) {
  if (!E)
    return NoNode;
  llvm::SaveAndRestore Deeper(B.Depth, B.Depth + 1);
  B.IsTooDeep |= B.Depth > MostNesting;
  B.HasErrors |=
      E->containsErrors() || E->getType().isNull() || E->isTypeDependent();
  if (B.IsTooDeep || B.HasErrors)
    return NoNode;
  if (auto Item = B.Items.find(E); Item != B.Items.end()) {
    QualType Reference = B.Ids.AST.getLValueReferenceType(E->getType());
    NodeId Address =
        B.load(B.add(node::Local{Item->second}, Reference), Reference);
    return E->isGLValue() ? Address : B.load(Address, E->getType());
  }
  return Expressions(B).Visit(E);
}

} // namespace torch_tidy
