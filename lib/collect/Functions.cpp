/// \file
/// A function's header, parameters and member initializers.

#include "lib/collect/Declarations.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {

static void addOverridden(Names &Ids, const CXXMethodDecl &Method,
                          std::vector<Symbol> &Found) {
  for (const CXXMethodDecl *Base : Method.overridden_methods()) {
    Found.push_back(Ids.idOf(*Base));
    addOverridden(Ids, *Base, Found);
  }
}

static void describeMethod(Names &Ids, const CXXMethodDecl &Method,
                           FunctionHeader &Header) {
  addOverridden(Ids, *Method.getCanonicalDecl(), Header.Overrides);
  if (Method.isImplicitObjectMemberFunction())
    Header.ThisType = Ids.idOf(typeOf(*Method.getParent()));
  Header.IsExternal &= Method.getAccess() != AS_private;
  if (Method.getParent()->isLambda()) {
    Header.Is = FunctionHeader::Lambda;
    Header.Name = Symbol(scopeName(Method));
    Header.IsExternal = false;
  }
  for (const DeclContext *Scope = Method.getParent(); Scope;
       Scope = Scope->getParent())
    if (const auto *Record = dyn_cast<CXXRecordDecl>(Scope);
        Record && !Record->isLambda()) {
      Header.Class = Ids.idOf(typeOf(*Record));
      break;
    }
  if (isa<CXXDestructorDecl>(Method))
    Header.Is = FunctionHeader::Destructor;
  if (!isa<CXXConstructorDecl>(Method))
    return;
  Header.Is = FunctionHeader::Constructor;
  if (!Method.isDefaulted() && isa<CompoundStmt>(Method.getBody()) &&
      Method.getParent()->getNumBases())
    Header.BodyStart =
        Ids.Sources.lineAfterBrace(Method.getBody()->getSourceRange());
}

static NodeId initialize(FunctionBuilder &B, const FieldDecl &Field,
                         const CXXRecordDecl &Class, const Expr *Init,
                         SourceLocation Loc) {
  NodeId Item = lowerExpression(B, Init);
  NodeId Address = B.member(B.add(node::This{}), typeOf(Class), Field, {});
  return B.add(node::Assign{Address, Item, /*IsInitializer=*/true},
               Field.getType(), Loc);
}

static NodeId initialize(FunctionBuilder &B,
                         const CXXConstructorDecl &Constructor,
                         const CXXCtorInitializer &Initializer) {
  const Expr *Init = Initializer.getInit();
  if (const FieldDecl *Field = Initializer.getMember())
    return initialize(B, *Field, *Constructor.getParent(), Init,
                      Initializer.isWritten() ? Initializer.getMemberLocation()
                                              : Field->getLocation());
  const auto *Built = dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit());
  if (Built && !Initializer.isAnyMemberInitializer())
    return lowerConstruction(B, *Built, /*IsOfThis=*/true);
  return B.add(
      node::Opaque{Symbol("this initializer"), {lowerExpression(B, Init)}},
      B.Ids.AST.VoidTy, Initializer.getSourceLocation());
}

void lowerFunction(FunctionBuilder &B, const FunctionDecl &D) {
  Names &Ids = B.Ids;
  FunctionHeader &Header = B.Result.Header;
  Header.Id = Ids.idOf(D);
  Header.Name = Symbol(plainName(D));
  const FunctionDecl *Pattern = D.getTemplateInstantiationPattern();
  Header.Where = Ids.Sources.locate((Pattern ? Pattern : &D)->getLocation());
  Header.Declared = Ids.Sources.locate(D.getCanonicalDecl()->getLocation());
  Header.Returns = Ids.idOf(D.getReturnType());
  Header.IsExternal = D.isExternallyVisible();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&D))
    describeMethod(Ids, *Method, Header);

  for (const ParmVarDecl *Parameter : D.parameters())
    B.indexOf(*Parameter);
  B.Result.ParameterCount = D.getNumParams();
  // A rule that builds or calls something may leave these out.
  if (isa<CXXConstructorDecl>(D) || isa<CXXMethodDecl>(D))
    for (auto [Index, Parameter] : llvm::enumerate(D.parameters())) {
      if (!Parameter->hasDefaultArg() || Parameter->hasUnparsedDefaultArg())
        continue;
      NodeId Default =
          Parameter->hasUninstantiatedDefaultArg()
              ? B.add(node::Opaque{Symbol("this default argument")},
                      Parameter->getType())
              : lowerExpression(B, Parameter->getDefaultArg());
      B.Result.Variables[Index].Default = Default;
    }

  std::vector<NodeId> Steps;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Steps.push_back(initialize(B, *Constructor, *Initializer));
  Steps.push_back(lowerStatement(B, D.getBody()));
  B.Result.Body = B.sequence(std::move(Steps));
}

void lowerGlobal(FunctionBuilder &B, const VarDecl &D) {
  Location Where = B.Ids.Sources.locate(D.getLocation());
  B.Result.Header = {B.Ids.idOf(D), Symbol(plainName(D)),       {}, {}, Where,
                     Where,         FunctionHeader::Initializer};
  NodeId Item =
      D.hasInit() ? lowerExpression(B, D.getInit()) : lowerZero(B, D.getType());
  NodeId Address = B.storageOf(D, D.getLocation())->first;
  B.Result.Body = B.add(node::Assign{Address, Item, /*IsInitializer=*/true},
                        D.getType(), D.getLocation());
}

void lowerDefaults(FunctionBuilder &B, const CXXRecordDecl &D) {
  Location Where = B.Ids.Sources.locate(D.getLocation());
  Symbol Class = B.Ids.idOf(typeOf(D));
  B.Result.Header = {Class, Symbol(plainName(D)),       Class, Class, Where,
                     Where, FunctionHeader::Initializer};
  std::vector<NodeId> Steps;
  for (const FieldDecl *Field : D.fields())
    if (const Expr *Init = Field->getInClassInitializer())
      Steps.push_back(initialize(B, *Field, D, Init, Field->getLocation()));
  B.Result.Body = B.sequence(std::move(Steps));
}

} // namespace torch_tidy
