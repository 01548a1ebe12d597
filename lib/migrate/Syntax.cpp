#include "lib/migrate/Syntax.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include <deque>

using namespace clang;

namespace torch_tidy::migrate {

/// What \p E wraps, if it adds nothing; otherwise null.
static const Expr *wrappedBy(const Expr *E) {
  if (const auto *Brackets = dyn_cast<ParenExpr>(E))
    return Brackets->getSubExpr();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E))
    return llvm::is_contained({CK_NoOp, CK_LValueToRValue, CK_DerivedToBase,
                               CK_UncheckedDerivedToBase,
                               CK_ConstructorConversion,
                               CK_UserDefinedConversion},
                              Cast->getCastKind())
               ? Cast->getSubExpr()
               : nullptr;
  if (isa<MaterializeTemporaryExpr, CXXBindTemporaryExpr, FullExpr>(E))
    return cast<Expr>(*E->child_begin());
  if (const auto *Made = dyn_cast<CXXConstructExpr>(E))
    return !isa<CXXTemporaryObjectExpr>(E) && argumentsOf(E).size() == 1 &&
                   Made->getConstructor()->isCopyOrMoveConstructor()
               ? Made->getArg(0)
               : nullptr;
  const auto *Call = dyn_cast<CallExpr>(E);
  return Call && Call->isCallToStdMove() ? Call->getArg(0) : nullptr;
}

const Expr *bare(const Expr *E) {
  while (const Expr *Inner = wrappedBy(E))
    E = Inner;
  return E;
}

std::string classOf(QualType T) {
  const CXXRecordDecl *Record =
      T.isNull() ? nullptr : T.getNonReferenceType()->getAsCXXRecordDecl();
  return Record ? plainName(*Record) : "";
}

QualType argumentOf(QualType T, unsigned Index) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T.getNonReferenceType()->getAsCXXRecordDecl());
  if (!Instance)
    return {};
  ArrayRef<TemplateArgument> All = Instance->getTemplateArgs().asArray();
  if (All.size() == 1 && All[0].getKind() == TemplateArgument::Pack)
    All = All[0].pack_elements();
  return Index < All.size() && All[Index].getKind() == TemplateArgument::Type
             ? All[Index].getAsType()
             : QualType();
}

bool isPostfix(const Expr *E) {
  while (!isa<ParenExpr, CallExpr>(E) && wrappedBy(E))
    E = wrappedBy(E);
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E))
    return llvm::is_contained({OO_Call, OO_Subscript, OO_Arrow},
                              Operator->getOperator());
  return isa<ParenExpr, CallExpr, DeclRefExpr, MemberExpr, ArraySubscriptExpr,
             CXXConstructExpr, CXXFunctionalCastExpr, CXXNamedCastExpr>(E);
}

const VarDecl *variableOf(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(bare(E));
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

Operands argumentsOf(const Expr *E) {
  Operands All;
  if (const auto *Call = dyn_cast<CallExpr>(E))
    All.assign(Call->arg_begin(), Call->arg_end());
  else if (const auto *Made = dyn_cast<CXXConstructExpr>(E))
    All.assign(Made->arg_begin(), Made->arg_end());
  llvm::erase_if(All, llvm::IsaPred<CXXDefaultArgExpr>);
  return All;
}

std::optional<std::string> constantText(const Expr *E) {
  // Constants may be made from each other, in a ring too.
  for (unsigned Steps = 0; E && Steps < 16; ++Steps) {
    E = bare(E->IgnoreParenCasts())->IgnoreParenCasts();
    if (const auto *Literal = dyn_cast<StringLiteral>(E))
      return Literal->isOrdinary() ? std::optional(Literal->getString().str())
                                   : std::nullopt;
    const VarDecl *Constant = variableOf(E);
    if (Constant && Constant->isFileVarDecl() &&
        Constant->getType().isConstant(Constant->getASTContext()))
      E = Constant->getAnyInitializer();
    else if (isa<CXXConstructExpr>(E) && argumentsOf(E).size() == 1)
      E = argumentsOf(E).front();
    else
      break;
  }
  return std::nullopt;
}

std::optional<ArrayRef<const Expr *>> bracedItems(const Expr *E) {
  E = bare(E);
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(E))
    E = bare(Cast->getSubExpr());
  if (const auto *Braces = dyn_cast<InitListExpr>(E);
      Braces && Braces->getNumInits() == 1 && Braces->isTransparent())
    E = bare(Braces->getInit(0));
  if (!isa<CXXConstructExpr>(E))
    return std::nullopt;
  Operands Given = argumentsOf(E);
  if (Given.empty())
    return ArrayRef<const Expr *>();
  const auto *List = dyn_cast<CXXStdInitializerListExpr>(bare(Given[0]));
  const auto *Items =
      List ? dyn_cast<InitListExpr>(bare(List->getSubExpr())) : nullptr;
  if (!Items || Given.size() != 1)
    return std::nullopt;
  return ArrayRef<const Expr *>(Items->getInits(), Items->getNumInits());
}

std::optional<MemberCall> MemberCall::of(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  const auto *Method =
      Call ? dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee()) : nullptr;
  if (!Method || Method->isStatic())
    return std::nullopt;
  MemberCall Made{
      Call, nullptr, dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens()),
      isa<CXXConversionDecl>(Method) ? "<convert>" : Method->getNameAsString(),
      argumentsOf(Call)};
  if (Made.Member) {
    Made.Object = Made.Member->getBase();
  } else if (isa<CXXOperatorCallExpr>(Call)) {
    Made.Object = Made.Arguments.front();
    Made.Arguments.erase(Made.Arguments.begin());
  } else {
    return std::nullopt;
  }
  return Made;
}

Body::Body(const Decl &Owner) : Owner(Owner) {
  if (const auto *Global = dyn_cast<VarDecl>(&Owner))
    add(Global->getInit(), Global);
  if (const auto *Field = dyn_cast<FieldDecl>(&Owner))
    add(Field->getInClassInitializer(), Field);
  const auto *Function = dyn_cast<FunctionDecl>(&Owner);
  if (!Function)
    return;
  for (const ParmVarDecl *Parameter : Function->parameters())
    if (Parameter->hasDefaultArg() && !Parameter->hasInheritedDefaultArg())
      add(Parameter->getInit(), Parameter);
  if (!Function->doesThisDeclarationHaveABody() || Function->isDefaulted())
    return;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (Each->isWritten())
        add(Each->getInit(), Each->getMember());
  add(Function->getBody());
}

void Body::addLocal(const VarDecl *Local, const Stmt *Within) {
  Locals.push_back(Local);
  ByName[Local->getDeclName()].push_back(Local);
  Statements[Local] = dyn_cast<DeclStmt>(Within);
  if (Local->getInit() && !Local->isCXXForRangeDecl()) {
    Initialized[Local->getInit()] = Local;
    Initializers.emplace_back(Local, Local->getInit());
  }
}

SmallVector<const Stmt *> Body::partsOf(const Stmt *S) {
  if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S)) {
    addLocal(Loop->getLoopVariable(), Loop);
    return {Loop->getInit(), Loop->getRangeInit(), Loop->getBody()};
  }
  if (const auto *Declared = dyn_cast<DeclStmt>(S))
    for (const Decl *Each : Declared->decls())
      if (const auto *Local = dyn_cast<VarDecl>(Each))
        addLocal(Local, S);
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      Uses[Variable].push_back(Name);
  const auto *Lambda = dyn_cast<LambdaExpr>(S);
  if (!Lambda)
    return {S->child_begin(), S->child_end()};

  SmallVector<const Stmt *> Parts;
  for (const LambdaCapture &Capture : Lambda->explicit_captures())
    if (Lambda->isInitCapture(&Capture)) {
      addLocal(cast<VarDecl>(Capture.getCapturedVar()), S);
      Parts.push_back(Locals.back()->getInit());
    }
  SmallVector<const FunctionDecl *> Instances;
  if (const FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
    llvm::copy_if(Generic->specializations(), std::back_inserter(Instances),
                  [](const FunctionDecl *Each) { return Each->hasBody(); });
  if (Instances.empty())
    Instances.push_back(Lambda->getCallOperator());
  for (const FunctionDecl *Each : Instances) {
    Lambdas[Each->getBody()] = Each;
    Parts.push_back(Each->getBody());
  }
  return Parts;
}

/// Without recursion, as a long chain of operators is as deep as it is long.
void Body::add(const Stmt *Root, const ValueDecl *Into) {
  if (!Root)
    return;
  if (Into) {
    Initialized[Root] = Into;
    Initializers.emplace_back(Into, cast<Expr>(Root));
  }
  SmallVector<std::pair<const Stmt *, bool>> Pending{{Root, false}};
  while (!Pending.empty()) {
    auto [Next, IsExpanded] = Pending.pop_back_val();
    if (IsExpanded) {
      Nodes.push_back(Next);
      Positions[Next] = Nodes.size();
      continue;
    }
    Pending.emplace_back(Next, true);
    SmallVector<const Stmt *> Parts = partsOf(Next);
    for (const Stmt *Part : llvm::reverse(Parts))
      if (Part && Parents.try_emplace(Part, Next).second)
        Pending.emplace_back(Part, false);
  }
}

const Expr *Body::dressed(const Expr *E) const {
  while (const auto *Outer = dyn_cast_or_null<Expr>(parentOf(E))) {
    if (wrappedBy(Outer) != E)
      break;
    E = Outer;
  }
  return E;
}

const Stmt *Body::userOf(const Expr *E) const {
  return initializedBy(E) ? nullptr : parentOf(dressed(E));
}

bool Body::isDiscarded(const Expr *E) const {
  const Stmt *User = userOf(E), *Own = dressed(E);
  if (const auto *Cast = dyn_cast_or_null<CastExpr>(User))
    return Cast->getCastKind() == CK_ToVoid;
  if (const auto *Branch = dyn_cast_or_null<IfStmt>(User))
    return Own != Branch->getCond();
  if (const auto *Loop = dyn_cast_or_null<ForStmt>(User))
    return Own != Loop->getCond();
  if (const auto *Loop = dyn_cast_or_null<WhileStmt>(User))
    return Own == Loop->getBody();
  if (const auto *Loop = dyn_cast_or_null<CXXForRangeStmt>(User))
    return Own == Loop->getBody();
  return isa_and_nonnull<CompoundStmt, SwitchCase, LabelStmt>(User) &&
         !isa_and_nonnull<StmtExpr>(parentOf(User));
}

const FunctionDecl *Body::functionOf(const Stmt *S) const {
  for (; S; S = parentOf(S))
    if (const FunctionDecl *Lambda = Lambdas.lookup(S))
      return Lambda;
  return dyn_cast<FunctionDecl>(&Owner);
}

const Stmt *Body::childHolding(const Stmt *Block, const Stmt *Inner) const {
  while (Inner && parentOf(Inner) != Block)
    Inner = parentOf(Inner);
  return Inner;
}

bool Body::contains(const Stmt *Outer, const Stmt *Inner) const {
  return Outer && (Outer == Inner || childHolding(Outer, Inner));
}

ArrayRef<const DeclRefExpr *> Body::usesOf(const VarDecl *V) const {
  auto Found = Uses.find(V);
  if (Found == Uses.end())
    return {};
  return Found->second;
}

ArrayRef<const VarDecl *> Body::namesakesOf(const NamedDecl &D) const {
  auto Found = ByName.find(D.getDeclName());
  if (Found == ByName.end())
    return {};
  return Found->second;
}

ArrayRef<const Stmt *> Body::between(const Stmt *First,
                                     const Stmt *Last) const {
  size_t Begin = Positions.lookup(First);
  return ArrayRef(Nodes).slice(Begin,
                               std::max(Positions.lookup(Last), Begin) - Begin);
}

void forEachDeclaration(
    ASTContext &AST, SourceMap &Sources,
    llvm::function_ref<void(const DeclaratorDecl &)> Visit) {
  std::deque<const Decl *> Pending{AST.getTranslationUnitDecl()};
  llvm::DenseSet<const Decl *> Seen;
  auto Add = [&](const Decl *D) {
    if (D && !D->isImplicit() && !Sources.isLibrary(D->getLocation()) &&
        Seen.insert(D).second)
      Pending.push_back(D);
  };
  for (; !Pending.empty(); Pending.pop_front()) {
    const Decl *D = Pending.front();
    if (const auto *Friend = dyn_cast<FriendDecl>(D))
      Add(Friend->getFriendDecl());
    if (const auto *Template = dyn_cast<TemplateDecl>(D))
      Add(Template->getTemplatedDecl());
    if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
      llvm::for_each(Template->specializations(), Add);
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
      for (const FunctionDecl *Instance : Template->specializations())
        Add(Instance->getDefinition());
    if (isa<FunctionDecl, FieldDecl, VarDecl>(D))
      Visit(*cast<DeclaratorDecl>(D));
    // A function's own declarations are in its Body, but for its classes.
    if (const auto *Scope = dyn_cast<DeclContext>(D))
      for (const Decl *Member : Scope->decls())
        if (const auto *Class = dyn_cast<CXXRecordDecl>(Member);
            Class ? !Class->isLambda() : !isa<FunctionDecl>(D))
          Add(Member);
  }
}

} // namespace torch_tidy::migrate
