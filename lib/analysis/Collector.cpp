#include "lib/analysis/Collector.h"
#include "lib/analysis/Syntax.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {
namespace {

class Collector {
public:
  Collector(UnitContext &TU,
            llvm::function_ref<void(const FunctionDecl &)> Inspect)
      : TU(TU), Inspect(Inspect) {}

  void visitMembers(const DeclContext &Scope) {
    for (const Decl *Member : Scope.decls())
      if (TU.isProject(*Member))
        visit(*Member);
  }

private:
  void visit(const Decl &D);
  void visitClass(const CXXRecordDecl &Record);
  void visitFunction(const FunctionDecl &D);
  void visitVariable(const ValueDecl &D);
  void visitNested(const Stmt *Body);
  void visitLambda(const LambdaExpr &Lambda);
  void keep(std::optional<Function> Summarised) {
    if (Summarised)
      TU.Result.Functions.push_back(std::move(*Summarised));
  }

  UnitContext &TU;
  llvm::function_ref<void(const FunctionDecl &)> Inspect;
  llvm::DenseSet<const Decl *> Seen;
};

void Collector::visit(const Decl &D) {
  if (D.isInvalidDecl() || !Seen.insert(&D).second)
    return;
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(D)) {
    visitMembers(*cast<DeclContext>(&D));
  } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(&D)) {
    visit(*Template->getTemplatedDecl());
    for (const CXXRecordDecl *Instance : Template->specializations())
      visit(*Instance);
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&D)) {
    for (const FunctionDecl *Instance : Template->specializations())
      if (const FunctionDecl *Defined = Instance->getDefinition())
        visit(*Defined);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    if (Friend->getFriendDecl())
      visit(*Friend->getFriendDecl());
  } else if (const auto *Record = dyn_cast<CXXRecordDecl>(&D)) {
    visitClass(*Record);
  } else if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    visitFunction(*Function);
  } else if (isa<VarDecl, FieldDecl>(D)) {
    visitVariable(cast<ValueDecl>(D));
  }
}

void Collector::visitClass(const CXXRecordDecl &Record) {
  if (!Record.isThisDeclarationADefinition() || Record.isLambda())
    return;
  Class Summarised = summariseClass(TU, Record);
  if (!Record.isDependentContext())
    visitMembers(Record);
  TU.Result.Classes.push_back(std::move(Summarised));
}

void Collector::visitFunction(const FunctionDecl &D) {
  if (!D.doesThisDeclarationHaveABody() || !D.getBody() ||
      D.isDependentContext())
    return;
  // Of what the compiler writes, only a default constructor sets new values.
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D);
  if (D.isDefaulted() && !(Constructor && Constructor->isDefaultConstructor()))
    return;
  for (const ParmVarDecl *Parameter : D.parameters())
    visit(*Parameter);
  // Lambdas come first, to learn which of the function's locals they change.
  if (Constructor)
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      visitNested(Initializer->getInit());
  visitNested(D.getBody());
  keep(summariseFunction(TU, D));
  Inspect(D);
}

void Collector::visitVariable(const ValueDecl &D) {
  if (TU.Api.kindOf(TU.Api.innermost(D.getType())) == TypeKind::ScriptModule)
    TU.Result.ScriptModules.emplace_back(plainName(D));
  const auto *Field = dyn_cast<FieldDecl>(&D);
  const auto *Global = dyn_cast<VarDecl>(&D);
  const Expr *Init = Field                     ? Field->getInClassInitializer()
                     : Global->isFileVarDecl() ? Global->getInit()
                                               : nullptr;
  if (!Init || D.isTemplated())
    return;
  visitNested(Init);
  // Clang writes an implicit constructor only if the class is used.
  if (Global || llvm::none_of(cast<CXXRecordDecl>(Field->getParent())->ctors(),
                              std::mem_fn(&FunctionDecl::isUserProvided)))
    keep(summariseInitializer(TU, D, *Init));
}

void Collector::visitNested(const Stmt *Body) {
  SmallVector<const LambdaExpr *> Lambdas;
  forEachNode(Body, [&](const Stmt &Node) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
      for (const Decl *Local : Declarations->decls())
        if (!Local->isTemplated())
          visit(*Local);
    const auto *Lambda = dyn_cast<LambdaExpr>(&Node);
    if (!Lambda)
      return;
    Lambdas.push_back(Lambda);
    for (const LambdaCapture &Capture : Lambda->captures())
      if (Capture.capturesVariable())
        TU.Captured.insert(Capture.getCapturedVar());
  });
  for (const LambdaExpr *Lambda : llvm::reverse(Lambdas))
    visitLambda(*Lambda);
}

void Collector::visitLambda(const LambdaExpr &Lambda) {
  if (const FunctionTemplateDecl *Generic = Lambda.getDependentCallOperator())
    visit(*Generic);
  else
    visit(*Lambda.getCallOperator());
}

} // namespace

Summary summariseUnit(UnitContext &TU,
                      llvm::function_ref<void(const FunctionDecl &)> Inspect) {
  TU.Result.MainFile = TU.Sources.mainFile();
  Collector(TU, Inspect).visitMembers(*TU.AST.getTranslationUnitDecl());
  TU.Result.Files = TU.Sources.takeFiles();
  return std::move(TU.Result);
}

} // namespace torch_tidy
