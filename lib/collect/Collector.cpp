#include "lib/collect/Collector.h"
#include "lib/collect/Declarations.h"
#include "lib/support/Text.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {
namespace {

class Collector {
public:
  Collector(Names &Ids, Summary &Result) : Ids(Ids), Result(Result) {}

  void visitMembers(const DeclContext &Scope) {
    for (const Decl *Member : Scope.decls())
      if (Ids.isProject(*Member))
        visit(*Member);
  }

private:
  void visit(const Decl &D);
  void visitClass(const CXXRecordDecl &Record);
  void visitFunction(const FunctionDecl &D);

  template <typename T>
  void keep(const T &D, void (*Lower)(FunctionBuilder &, const T &)) {
    FunctionBuilder B(Ids, D);
    Lower(B, D);
    if (B.IsTooDeep)
      Result.Abandoned.push_back(
          {Ids.Sources.locate(D.getLocation()),
           text("'{0}' was not analysed: it is nested more than {1} deep",
                plainName(D), MostNesting)});
    // The compiler has said what is wrong, and half a function proves nothing.
    if (B.IsTooDeep || B.HasErrors)
      return;
    Result.Functions.push_back(std::move(B.Result));
    for (const Decl *Inner : B.Nested)
      visit(*Inner);
  }

  Names &Ids;
  Summary &Result;
  llvm::DenseSet<const Decl *> Seen;
};

void Collector::visit(const Decl &D) {
  if (D.isInvalidDecl() || !Seen.insert(&D).second)
    return;
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(D)) {
    visitMembers(*cast<DeclContext>(&D));
  } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(&D)) {
    addWrittenMethods(Ids, *Template->getTemplatedDecl(),
                      Result.WrittenMethods);
    for (const CXXRecordDecl *Instance : Template->specializations())
      visit(*Instance);
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&D)) {
    for (const FunctionDecl *Instance : Template->specializations())
      if (const FunctionDecl *Defined = Instance->getDefinition())
        visit(*Defined);
  } else if (const auto *Template = dyn_cast<VarTemplateDecl>(&D)) {
    for (const VarDecl *Instance : Template->specializations())
      visit(*Instance);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    // To befriend a library's template does not make it the project's.
    if (const Decl *Named = Friend->getFriendDecl();
        Named && (!isa<TemplateDecl>(Named) ||
                  Ids.isProject(*Named->getCanonicalDecl())))
      visit(*Named);
  } else if (const auto *Record = dyn_cast<CXXRecordDecl>(&D)) {
    addWrittenMethods(Ids, *Record, Result.WrittenMethods);
    visitClass(*Record);
  } else if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    visitFunction(*Function);
  } else if (const auto *Global = dyn_cast<VarDecl>(&D);
             Global && !Global->isTemplated()) {
    // A constant number is put where it is used, and needs no place.
    bool IsFolded = Global->getType().isConstQualified() &&
                    Global->hasConstantInitialization() &&
                    Global->getType()->isIntegralOrEnumerationType() &&
                    !Global->isExternallyVisible();
    if (!IsFolded &&
        (Global->hasInit() ||
         Global->isThisDeclarationADefinition() == VarDecl::Definition))
      keep(*Global, lowerGlobal);
    else if (!IsFolded)
      Ids.idOf(*Global);
  }
}

void Collector::visitClass(const CXXRecordDecl &Record) {
  if (!Record.isThisDeclarationADefinition() || Record.isDependentContext())
    return;
  Result.Classes.push_back(summariseClass(Ids, Record));
  if (Record.isLambda()) {
    if (const FunctionTemplateDecl *Generic =
            Record.getDependentLambdaCallOperator())
      visit(*Generic);
    else
      visit(*Record.getLambdaCallOperator());
    return;
  }
  visitMembers(Record);
  // Clang writes an implicit constructor only if the class is used.
  if (Record.hasInClassInitializer() &&
      llvm::none_of(Record.ctors(), std::mem_fn(&FunctionDecl::isUserProvided)))
    keep(Record, lowerDefaults);
}

void Collector::visitFunction(const FunctionDecl &D) {
  if (!D.doesThisDeclarationHaveABody() || !D.getBody() ||
      D.isDependentContext())
    return;
  // The linker knows what a copy does, and a class's bases do the rest.
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D);
  const auto *Method = dyn_cast<CXXMethodDecl>(&D);
  bool IsSpecial =
      Constructor ? !Constructor->isDefaultConstructor()
                  : Method && (isa<CXXDestructorDecl>(D) ||
                               Method->getOverloadedOperator() == OO_Equal);
  if (!(IsSpecial && (D.isDefaulted() || D.isImplicit())))
    keep(D, lowerFunction);
}

} // namespace

Summary summariseUnit(ASTContext &AST, const ProjectRoot &Root) {
  Summary Result;
  SourceMap Sources(AST, Root);
  Names Ids(AST, Sources, Result);
  Result.MainFile = Sources.mainFile();
  Collector(Ids, Result).visitMembers(*AST.getTranslationUnitDecl());
  Result.Files = Sources.takeFiles();
  return Result;
}

std::string headerOf(ASTContext &AST, StringRef Namespace, StringRef Class) {
  const auto *Scope = AST.getTranslationUnitDecl()
                          ->lookup(&AST.Idents.get(Namespace))
                          .find_first<NamespaceDecl>();
  const auto *Found =
      Scope ? Scope->lookup(&AST.Idents.get(Class)).find_first<CXXRecordDecl>()
            : nullptr;
  if (!Found || !Found->hasDefinition())
    return "";
  const SourceManager &Sources = AST.getSourceManager();
  llvm::SmallString<128> Path(
      Sources.getFilename(Found->getDefinition()->getLocation()));
  Sources.getFileManager().makeAbsolutePath(Path);
  return Path.str().str();
}

} // namespace torch_tidy
