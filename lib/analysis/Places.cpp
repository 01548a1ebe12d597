/// \file
/// Reads and writes of variables. A local is followed exactly. What other code
/// can change (a member, a global, a captured local) is followed until the next
/// call, and otherwise stands for all that the project stores in it.

#include "lib/analysis/Interpreter.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace torch_tidy {

unsigned Interpreter::slotOf(const ValueDecl &Variable) {
  auto *Slot = Slots.insert({&Variable, true}).first;
  return Slot - Slots.begin();
}

bool Interpreter::isShared(const ValueDecl &Variable) const {
  const auto *Local = dyn_cast<VarDecl>(&Variable);
  if (isa<FieldDecl>(Variable) || (Local && !Local->hasLocalStorage()))
    return true;
  return TU.Captured.contains(&Variable) &&
         (TU.ChangedByLambda.contains(&Variable) ||
          Variable.getDeclContext() != dyn_cast<DeclContext>(&Subject));
}

Place Interpreter::placeOf(const Expr *E) {
  E = bare(E);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const auto *Variable = cast<ValueDecl>(Name->getDecl()->getCanonicalDecl());
    if (auto Alias = References.find(Variable); Alias != References.end())
      return Alias->second;
    if (isa<VarDecl, BindingDecl>(Variable) && TU.isProject(*Variable))
      return {Variable};
  } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const auto *Field =
        cast<ValueDecl>(Member->getMemberDecl()->getCanonicalDecl());
    if (isa<FieldDecl, VarDecl>(Field) && TU.isProject(*Field))
      return {Field, !isa<CXXThisExpr>(bare(Member->getBase()))};
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_Deref || Unary->getOpcode() == UO_AddrOf)
      return placeOf(Unary->getSubExpr());
  } else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    Place Whole = placeOf(Subscript->getBase());
    Whole.Key = UnknownValue;
    return Whole;
  } else if (CallView C(*E); C.Object && C.Callee) {
    TypeKind Owner = Api.kindOf(Api.pointee(bare(C.Object)->getType()));
    bool Unwraps =
        llvm::is_contained({"operator*", "operator->", "value"}, C.name());
    if (Unwraps && Api.kindOf(bare(C.Object)->getType()) != TypeKind::Other)
      return placeOf(C.Object);
    if (Owner == TypeKind::Collection && E->isLValue()) {
      Place Whole = placeOf(C.Object);
      bool IsKeyed = C.argument(0) && Api.isString(C.argument(0)->getType());
      Whole.Key = IsKeyed ? valueOf(C.argument(0)) : UnknownValue;
      return Whole;
    }
  }
  return {};
}

ValueId Interpreter::sharedValue(const Place &From) {
  const ValueDecl &Variable = *From.Variable;
  int64_t Flags = From.InOtherObject ? OfOtherObject : 0;
  auto IsScriptModule = [&](const ValueDecl *D) {
    return Api.kindOf(Api.innermost(D->getType())) == TypeKind::ScriptModule;
  };
  if (const auto *Field = dyn_cast<FieldDecl>(&Variable)) {
    if (IsScriptModule(Field) &&
        llvm::count_if(Field->getParent()->fields(), IsScriptModule) > 1)
      Flags |= OneOfSeveralModules;
  } else if (TU.Captured.contains(&Variable) ||
             Api.pointee(Variable.getType()).isConstant(TU.AST)) {
    Flags |= SealedStorage;
  }
  return Values.make({Op::Stored, UnknownValue, UnknownValue, UnknownValue,
                      TU.idOfStorage(Variable), Flags});
}

ValueId Interpreter::read(const Place &From) {
  const ValueDecl *Variable = From.Variable;
  if (!Variable || Assumed.Escaped.contains(Variable))
    return UnknownValue;
  const ValueId *Known =
      From.InOtherObject ? nullptr : Variables.lookup(slotOf(*Variable));
  ValueId Item = Known                 ? *Known
                 : isShared(*Variable) ? sharedValue(From)
                                       : UnknownValue;
  if (Api.kindOf(Api.innermost(Variable->getType())) == TypeKind::ScriptModule)
    Item = Values.make(Op::Named, Symbol(plainName(*Variable)), Item);
  return From.Key ? Values.make(Op::Element, Item, *From.Key) : Item;
}

void Interpreter::assign(const Place &To, ValueId Item, SourceLocation Loc,
                         bool IsInitializer) {
  const ValueDecl *Variable = To.Variable;
  if (!Variable)
    return;
  if (!IsInitializer)
    assign(Elements.lookup(Variable), Item, Loc);
  if (To.Key) {
    // Without a key, the item is somewhere in a list whose order is lost.
    ValueId Whole = read({Variable, To.InOtherObject});
    if (*To.Key == UnknownValue)
      Whole = Values.either(Whole, UnknownValue);
    Item = Values.make(Op::Append, Whole, Item, *To.Key);
  }
  bool IsCaptured = TU.Captured.contains(Variable);
  if (IsCaptured && isShared(*Variable))
    TU.ChangedByLambda.insert(Variable);
  if (isShared(*Variable) || IsCaptured)
    Result.Stores.push_back(
        {siteAt(Loc), TU.idOfStorage(*Variable), Item, IsInitializer});
  if (isShared(*Variable) && !IsCaptured && !To.Key &&
      !Api.mentionsErased(Variable->getType()))
    TypedStores.emplace_back(Variable, Item);

  unsigned Slot = slotOf(*Variable);
  // Another object may be this one.
  Variables = To.InOtherObject ? States.remove(Variables, Slot)
                               : States.add(Variables, Slot, Item);
  if (isShared(*Variable))
    SharedSlots.insert(Slot);
}

void Interpreter::assignFrom(const Expr *Target, const Expr *Source,
                             ValueId Item) {
  Place To = placeOf(Target);
  size_t Stores = Result.Stores.size();
  assign(To, Item, bare(Target)->getExprLoc());
  const Expr *Written = asWritten(Source);
  if (Result.Stores.size() > Stores && !To.InOtherObject && !To.Key &&
      Api.moduleClass(Written->getType()) &&
      Api.kindOf(Written->getType()) != TypeKind::Module)
    Result.Stores.back().Expression =
        TU.Sources.editable(Written->getSourceRange());
  // After `p = &m`, `*p = other` may replace m.
  if (const auto *Pointer = dyn_cast_or_null<VarDecl>(To.Variable);
      Pointer && Pointer->hasInit() && isa<UnaryOperator>(bare(Target)) &&
      isa<UnaryOperator>(bare(Pointer->getInit()))) {
    Place Pointee = placeOf(Pointer->getInit());
    assign(Pointee, Values.either(read(Pointee), Item), Target->getExprLoc());
  }
  if (const auto *Member = dyn_cast<MemberExpr>(bare(Target)))
    if (const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl()))
      noteTypeSlot(*Field, Source, nullptr);
}

void Interpreter::forgetShared() {
  for (unsigned Slot : SharedSlots)
    if (Variables.contains(Slot))
      Variables = States.remove(Variables, Slot);
}

/// As opposed to a handle, for which an alias is as good as a copy.
static bool isPlainValue(Library &Api, QualType T) {
  return T.getNonReferenceType()->isScalarType() ||
         llvm::is_contained(
             {TypeKind::Collection, TypeKind::String, TypeKind::IValue},
             Api.kindOf(T));
}

/// Stops following a variable that can be written in a way that is not seen.
void Interpreter::escape(const Place &Target, SourceLocation Loc) {
  if (!Target.Variable)
    return;
  assign(Target, UnknownValue, Loc);
  LearnedSomething |= Assumed.Escaped.insert(Target.Variable).second;
}

ValueId Interpreter::takeAddress(const UnaryOperator &E) {
  const Expr *Operand = E.getSubExpr();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Operand);
      Name && isa<FieldDecl>(Name->getDecl())) {
    if (Api.kindOf(Api.innermost(Operand->getType())) == TypeKind::Other)
      assign({Name->getDecl(), true}, UnknownValue, E.getExprLoc());
    return UnknownValue;
  }

  // A project's function shows what it does with an argument.
  const auto *Call = dyn_cast_or_null<CallExpr>(userOf(Parents, E));
  bool IsLent = Call && Call->getDirectCallee() &&
                TU.isProject(*Call->getDirectCallee()) &&
                !isa<MemberExpr>(bare(Operand));
  Place Target = placeOf(Operand);
  if (!isPlainValue(Api, Operand->getType()) || IsLent || !Target.Variable ||
      Operand->getType().isConstQualified())
    return valueOf(Operand);
  escape(Target, E.getExprLoc());
  return UnknownValue;
}

/// A write through `c ? a : b` may change either.
void Interpreter::escapeIfWritable(const ConditionalOperator &Choice) {
  if (!Choice.isLValue() || Choice.getType().isConstQualified() ||
      !isPlainValue(Api, Choice.getType()) ||
      isa_and_nonnull<ImplicitCastExpr>(Parents.getParentIgnoreParens(&Choice)))
    return;
  for (const Expr *Arm : {Choice.getTrueExpr(), Choice.getFalseExpr()})
    escape(placeOf(Arm), Arm->getExprLoc());
}

void Interpreter::declare(const VarDecl &Declared) {
  const VarDecl &Variable = *Declared.getCanonicalDecl();
  const Expr *Init = Declared.getInit();
  ValueId Item = Init ? valueOf(Init) : UnknownValue;
  const auto *Loop = dyn_cast_or_null<CXXForRangeStmt>(
      Current ? Parents.getParent(Current) : nullptr);
  bool IsReference = Variable.getType()->isReferenceType();
  if (Loop && Loop->getLoopVariable() == &Declared) {
    Item = Values.make(Op::Element, valueOf(Loop->getRangeInit()));
    Place Range = placeOf(Loop->getRangeInit());
    Range.Key = UnknownValue;
    if (IsReference)
      Elements[&Variable] = Range;
  } else if (Init && IsReference &&
             !isa<MaterializeTemporaryExpr>(Init->IgnoreImpCasts())) {
    // An element keeps the value that it was read with.
    if (Place Target = placeOf(Init); Target.Key)
      Elements[&Variable] = Target;
    else if (Target.Variable && !TU.Captured.contains(&Variable))
      References[&Variable] = Target;
    else if (Target.Variable &&
             !Variable.getType().getNonReferenceType().isConstQualified() &&
             isPlainValue(Api, Variable.getType()))
      LearnedSomething |= Assumed.Escaped.insert(Target.Variable).second;
  }
  assign({&Variable}, Item, Variable.getLocation(), /*IsInitializer=*/true);

  // Of a pair, only the value is followed.
  if (const auto *Parts = dyn_cast<DecompositionDecl>(&Variable))
    for (auto [Index, Part] : llvm::enumerate(Parts->bindings())) {
      bool IsValue =
          Index == 1 && Api.kindOf(Variable.getType()) == TypeKind::Pair;
      assign({Part}, IsValue ? Item : Values.derived(Item),
             Part->getLocation());
    }
}

void Interpreter::initialize(const CXXCtorInitializer &Initializer) {
  const FieldDecl *Field = Initializer.getAnyMember();
  if (!Field)
    return;
  assign({Field}, valueOf(Initializer.getInit()),
         Initializer.isWritten() ? Initializer.getMemberLocation()
                                 : Field->getLocation(),
         /*IsInitializer=*/true);
  // What a member refers to can change whenever the object is used.
  QualType Referred = Field->getType()->getPointeeType();
  if (!Referred.isNull() && !Referred.isConstQualified() &&
      isPlainValue(Api, Referred))
    assign(placeOf(Initializer.getInit()), UnknownValue, Field->getLocation());
}

} // namespace torch_tidy
