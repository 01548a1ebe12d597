/// \file
/// The values of the language's own expressions. The graph lists operands
/// before what uses them; those that it leaves out are evaluated on demand.

#include "lib/analysis/Interpreter.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace torch_tidy {

void Interpreter::execute(const Stmt &S) {
  if (const auto *E = dyn_cast<Expr>(&S)) {
    ValueId Item = evaluate(*E);
    Evaluated[E] = Item;
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(*Variable);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
    if (const Expr *Item = Return->getRetValue())
      Result.Results.push_back(
          {siteAt(Return->getReturnLoc()), Symbol(), valueOf(Item)});
  }
}

ValueId Interpreter::valueOf(const Expr *E) {
  if (!E)
    return UnknownValue;
  if (auto Known = Evaluated.find(E); Known != Evaluated.end())
    return Known->second;
  ValueId Item = evaluate(*E);
  return Evaluated[E] = Item;
}

/// For an operand that may be dead code, which must not leave a trace.
ValueId Interpreter::valueIfRun(const Expr *E) {
  E = E->IgnoreParens();
  if (auto Known = Evaluated.find(E); Known != Evaluated.end())
    return Known->second;
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return valueIfRun(Full->getSubExpr());
  // The graph has no nodes for && and ||, nor for a default initializer.
  const auto *Logical = dyn_cast<BinaryOperator>(E);
  bool IsLeftOut = (Logical && Logical->isLogicalOp()) || !Parents.hasParent(E);
  return IsLeftOut ? valueOf(E) : UnknownValue;
}

ValueId Interpreter::test(ValueId Item) {
  Tested.insert(Item);
  return Item;
}

ValueId Interpreter::dereference(ValueId Pointer) {
  // A cast fails only where it is dereferenced, under the guards there.
  if (Dereferenced.insert(Pointer).second &&
      Values[Pointer].Is == Op::Downcast && accessOf(Pointer))
    accessOf(Pointer)->At.Guard = Here.Guard;
  return Pointer;
}

/// The one operand of an expression that adds nothing to it.
static const Expr *wrappedBy(const Expr &E) {
  if (isa<ParenExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr,
          CXXStdInitializerListExpr, SubstNonTypeTemplateParmExpr>(E))
    return cast<Expr>(*E.child_begin());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return Default->getExpr();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&E))
    return Rewritten->getSemanticForm();
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&E))
    return Opaque->getSourceExpr();
  if (const auto *New = dyn_cast<CXXNewExpr>(&E))
    return New->getInitializer();
  return nullptr;
}

ValueId Interpreter::evaluate(const Expr &E) {
  if (const Expr *Inner = wrappedBy(E))
    return valueOf(Inner);
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return evaluateCast(*Cast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return evaluateName(*Name);
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return evaluateMember(*Member);
  if (isa<CallExpr>(E))
    return call(CallView(E));
  if (isa<CXXConstructExpr>(E))
    return construct(CallView(E), E.getType());
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return evaluateUnary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return evaluateBinary(*Binary);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
    return evaluateLambda(*Lambda);
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return evaluateList(E, List->inits());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
    escapeIfWritable(*Choice);
    ValueId Condition = test(valueIfRun(Choice->getCond()));
    return Values.either(
        Values.when(Condition, valueIfRun(Choice->getTrueExpr())),
        Values.when(Values.negate(Condition),
                    valueIfRun(Choice->getFalseExpr())));
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&E))
    return isFollowed(Subscript->getBase()->getType())
               ? Values.make(Op::Element, valueOf(Subscript->getBase()),
                             valueOf(Subscript->getIdx()))
               : UnknownValue;
  if (const auto *Text = dyn_cast<StringLiteral>(&E))
    return Text->getCharByteWidth() == 1 ? Values.string(Text->getString())
                                         : UnknownValue;
  if (const auto *Number = dyn_cast<IntegerLiteral>(&E))
    return Values.numbered(Op::Integer, Number->getValue().getLimitedValue());
  if (const auto *Truth = dyn_cast<CXXBoolLiteralExpr>(&E))
    return Truth->getValue() ? TrueValue : FalseValue;
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(E))
    return Values.make(Op::Empty);
  if (isa<CXXThisExpr>(E))
    return Values.make(Op::Self,
                       TU.idOf(E.getType()->getPointeeCXXRecordDecl()));
  return UnknownValue;
}

ValueId Interpreter::evaluateName(const DeclRefExpr &E) {
  const ValueDecl *Named = E.getDecl();
  if (const auto *Function = dyn_cast<FunctionDecl>(Named)) {
    const auto *Call = dyn_cast_or_null<CallExpr>(userOf(Parents, E));
    bool IsCalled = Call && bare(Call->getCallee()) == &E;
    return IsCalled ? UnknownValue : mention(*Function, E.getLocation());
  }
  if (Transfer Device = deviceConstant(E))
    return *Device;
  if (Transfer Operator = graphOperator(E))
    return *Operator;
  Expr::EvalResult Constant;
  if (E.getType()->isIntegralOrEnumerationType() &&
      (isa<EnumConstantDecl>(Named) || E.getType().isConstQualified()) &&
      E.EvaluateAsInt(Constant, TU.AST) &&
      Constant.Val.getInt().isRepresentableByInt64())
    return Values.numbered(Op::Integer, Constant.Val.getInt().getExtValue());
  if (Api.scriptType(E.getType()) == "NoneType")
    return Values.make(Op::Empty);
  Place From = placeOf(&E);
  ValueId Item = read(From);
  if (From.Variable && isShared(*From.Variable))
    noteDeviceUse(E, Item);
  return Item;
}

ValueId Interpreter::evaluateMember(const MemberExpr &E) {
  ValueId Base = valueOf(E.getBase());
  if (E.isArrow())
    dereference(Base);
  const ValueDecl *Member = E.getMemberDecl();
  if (!isa<FieldDecl, VarDecl>(Member))
    return UnknownValue;
  if (Api.kindOf(E.getBase()->getType()) == TypeKind::Pair)
    return Member->getName() != "second"   ? UnknownValue
           : Values[Base].Is == Op::Append ? Values[Base].B
                                           : Base;
  const auto *Owner = dyn_cast<CXXRecordDecl>(Member->getDeclContext());
  TypeKind Is = Api.kindOf(Api.pointee(Member->getType()));
  if (Api.kindOf(Owner) == TypeKind::Module &&
      (Is == TypeKind::Module || Is == TypeKind::Tensor) &&
      !isa<CXXConstructorDecl>(Subject))
    record(Event::TypedUse, E.getMemberLoc(), UnknownValue, Member->getName())
        .Detail = TU.idOf(Owner);
  Place From = placeOf(&E);
  if (!From.Variable)
    return Values.derived(Base);
  ValueId Item = read(From);
  noteDeviceUse(E, Item);
  return Item;
}

ValueId Interpreter::evaluateCast(const CastExpr &E) {
  ValueId Operand = valueOf(E.getSubExpr());
  switch (E.getCastKind()) {
  case CK_Dynamic:
    return downcast(CallView(E), Op::Downcast, E.getSubExpr(), E.getType());
  case CK_NullToPointer:
    return Values.make(Op::Empty);
  case CK_PointerToBoolean:
    return test(Operand);
  case CK_BitCast:
    noteUse(Operand, E.getType()->getPointeeType());
    return Operand;
  default:
    return Operand;
  }
}

ValueId Interpreter::evaluateUnary(const UnaryOperator &E) {
  ValueId Operand = valueOf(E.getSubExpr());
  switch (E.getOpcode()) {
  case UO_AddrOf:
    return takeAddress(E);
  case UO_Deref:
    return dereference(Operand);
  case UO_LNot:
    return Values.negate(Operand);
  case UO_Minus:
    if (Values[Operand].Is == Op::Integer && Values[Operand].Number > 0)
      return Values.numbered(Op::Integer, -Values[Operand].Number);
    break;
  default:
    break;
  }
  ValueId Changed = Values.derived(Operand);
  if (E.isIncrementDecrementOp())
    assign(placeOf(E.getSubExpr()), Changed, E.getExprLoc());
  return Changed;
}

ValueId Interpreter::compare(const Expr &E, const Expr *Left,
                             const Expr *Right) {
  if (Transfer Device = deviceComparison(E, Left, Right))
    return *Device;
  for (int Side = 0; Side < 2; ++Side, std::swap(Left, Right)) {
    ValueId Own = valueOf(Left), Other = valueOf(Right);
    if (Values[Other].Is == Op::Empty)
      return Values.negate(test(Own));
    if (Values[Own].Is == Op::GraphStep && Values[Other].Is == Op::String)
      record(Event::KindTest, CallView(*asWritten(Left)).nameLocation(),
             Values[Own].A, Values[Other].Text.text());
    if (Values[Own].Is == Op::TypeOf && Values[Own].Text.empty())
      return pythonTypeTest(CallView(E), Values[Own].A, Other, {});
    // PyObject_IsInstance and its kin answer with a number.
    if (Values[Own].Is == Op::IsInstance && Values[Other].Is == Op::Integer &&
        Values[Other].Number >= 0)
      return Values[Other].Number ? Own : Values.negate(Own);
    const auto *Wanted = dyn_cast<CXXTypeidExpr>(bare(Right));
    if (!Wanted || !Wanted->isTypeOperand())
      continue;
    const auto *Asked = dyn_cast<CXXTypeidExpr>(bare(Left));
    const Expr *About = !Asked                   ? CallView(*bare(Left)).Object
                        : Asked->isTypeOperand() ? nullptr
                                                 : Asked->getExprOperand();
    if (About)
      return test(downcast(CallView(*Wanted), Op::Downcast, About,
                           Wanted->getTypeOperand(TU.AST)));
  }
  return Values.make(Op::Equal, valueOf(Left), valueOf(Right));
}

ValueId Interpreter::evaluateBinary(const BinaryOperator &E) {
  const Expr *Left = E.getLHS(), *Right = E.getRHS();
  auto Less = [&](const Expr *A, const Expr *B) {
    return Values.make(Op::Less, valueOf(A), valueOf(B));
  };
  switch (E.getOpcode()) {
  case BO_LAnd:
    return Values.both(valueIfRun(Left), valueIfRun(Right));
  case BO_LOr:
    return Values.oneOf(valueIfRun(Left), valueIfRun(Right));
  case BO_EQ:
    return compare(E, Left, Right);
  case BO_NE:
    return Values.negate(compare(E, Left, Right));
  case BO_LT:
    return Less(Left, Right);
  case BO_GT:
    return Less(Right, Left);
  case BO_GE:
    return Values.negate(Less(Left, Right));
  case BO_LE:
    return Values.negate(Less(Right, Left));
  case BO_Comma:
    return valueOf(Right);
  case BO_Assign:
    assignFrom(Left, Right, valueOf(Right));
    return valueOf(Right);
  default:
    noteWork(E);
    ValueId Computed = Values.derived(valueOf(Left), valueOf(Right));
    if (E.isCompoundAssignmentOp())
      assign(placeOf(Left), Computed, E.getExprLoc());
    return Computed;
  }
}

ValueId Interpreter::evaluateLambda(const LambdaExpr &E) {
  for (const LambdaCapture &Capture : E.captures())
    if (E.isInitCapture(&Capture))
      declare(*cast<VarDecl>(Capture.getCapturedVar()));
  forgetShared();
  const FunctionTemplateDecl *Generic = E.getDependentCallOperator();
  if (!Generic)
    return mention(*E.getCallOperator(), E.getBeginLoc());
  ValueId Last = UnknownValue;
  for (const FunctionDecl *Instance : Generic->specializations())
    Last = mention(*Instance, E.getBeginLoc());
  return Last;
}

} // namespace torch_tidy
