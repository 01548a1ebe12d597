/// \file
/// Lists the places of a translation unit, and where their models come from.

#include "lib/migrate/Editor.h"
#include "lib/migrate/Migrate.h"
#include "lib/migrate/Places.h"
#include "lib/support/Text.h"

using namespace clang;

namespace torch_tidy::migrate {
namespace {

class Surveyor {
public:
  Surveyor(ASTContext &AST, const ProjectRoot &Root)
      : AST(AST), Sources(AST, Root), Text(AST, Sources) {}

  Survey run() {
    forEachDeclaration(AST, Sources,
                       [&](const DeclaratorDecl &D) { visit(D); });
    return std::move(Result);
  }

private:
  void visit(const DeclaratorDecl &D) {
    Body Code(D);
    for (const DeclaratorDecl *Each : declarationsOf(D, Code))
      if (formatIn(typeOfPlace(*Each)))
        addPlace(*Each);
      else if (isTyped(typeOfPlace(*Each)))
        Result.Typed.emplace_back(plainName(*Each));
    for (const Sink &Each : sinksOf(Code)) {
      if (Sources.isLibrary(Each.Into->getLocation()))
        continue;
      Flow Made{idOfPlace(*Each.Into, Sources)};
      Made.IsShared = Each.IsBound || isIndirect(bare(Each.Source)->getType());
      Made.Function = Symbol(plainName(D));
      Made.Source = Sources.pathOf(D.getLocation());
      if (Each.Emplaces.isNull())
        addFlows(Each.Source, Made);
      else
        addFlows(Creation{{}, Each.Emplaces, argumentsOf(Each.Source)}, Made);
    }
    for (const Stmt *S : Code.Nodes)
      notice(Code, S);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D.getDeclContext());
        Class && isNeuralModule(*Class))
      noticeInModule(*Class, Code);
  }

  static bool isNeuralModule(const CXXRecordDecl &Class) {
    return Class.hasDefinition() &&
           !Class.forallBases([](const CXXRecordDecl *Base) {
             return plainName(*Base) != "torch::nn::Module";
           });
  }

  void noticeInModule(const CXXRecordDecl &Class, const Body &Code) {
    const Stmt *Whole = Code.Owner.getBody();
    for (const Stmt *S : Code.Nodes) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(S);
          Name && !Name->hasQualifier() && Name->getDecl()->getIdentifier() &&
          !Name->getDecl()->getParentFunctionOrMethod())
        Result.Hideable.emplace_back(Name->getDecl()->getName());
      if (!isa<CXXThisExpr>(S) || Code.contains(Whole, S))
        continue;
      const auto *Member =
          dyn_cast_or_null<MemberExpr>(Code.userOf(cast<Expr>(S)));
      if (!Member ||
          (isa<CXXMethodDecl>(Member->getMemberDecl()) &&
           !Sources.isLibrary(Member->getMemberDecl()->getLocation())))
        Result.EarlyStarters.emplace_back(plainName(Class));
    }
  }

  static bool isFreezer(const NamedDecl &Function) {
    return llvm::is_contained({"torch::jit::freeze",
                               "torch::jit::freeze_module",
                               "torch::jit::optimize_for_inference"},
                              plainName(Function));
  }

  bool isTyped(QualType T) {
    for (; !T.isNull(); T = heldBy(T))
      if (const auto *Class = T.getNonReferenceType()->getAsCXXRecordDecl();
          Class && Sources.isGenerated(*Class))
        return true;
    return false;
  }

  void notice(const Body &Code, const Stmt *S) {
    if (const auto *Handler = dyn_cast<CXXCatchStmt>(S))
      Result.CatchesTorchError |=
          classOf(Handler->getCaughtType()) == "c10::Error";
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Function =
        Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
    if (!Function)
      return;
    if (Sources.isLibrary(Function->getLocation())) {
      Result.Freezes |=
          formatOf(Function->getReturnType())
              ? isFreezer(*Function)
              : Function->getIdentifier() &&
                    Function->getName() == "freeze_module_inplace";
      return;
    }
    const auto *Call =
        dyn_cast_or_null<CallExpr>(Code.parentOf(Code.parentOf(S)));
    if (Call && Call->getDirectCallee() == Function)
      return;
    Result.Pinned.push_back(idOfPlace(*Function, Sources));
    for (const ParmVarDecl *Parameter : Function->parameters())
      Result.Pinned.push_back(idOfPlace(*Parameter, Sources));
  }

  std::string obstacleTo(const DeclaratorDecl &D) const {
    const auto *Function = dyn_cast<FunctionDecl>(
        isa<ParmVarDecl>(D) ? cast<Decl>(D.getDeclContext()) : &D);
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
    if (Method && Method->isVirtual())
      return "it belongs to a virtual function";
    if (Function &&
        (Function->isTemplated() ||
         Function->getTemplatedKind() != FunctionDecl::TK_NonTemplate))
      return "it belongs to a template";
    if (Function && Function->isExternC())
      return "it belongs to a function with C linkage";
    std::optional<WrittenClass> Written = findClassIn(D);
    if (!Written)
      return "its declaration does not name its type";
    if (Written->Range.isValid() && (Written->Range.getBegin().isMacroID() ||
                                     !Text.spanOf(Written->Range).isValid()))
      return "a macro declares it";
    return "";
  }

  void addPlace(const DeclaratorDecl &D) {
    std::string Namespace;
    for (const DeclContext *Outer = D.getDeclContext();
         Outer && Namespace.empty(); Outer = Outer->getParent())
      if (const auto *Named = dyn_cast<NamespaceDecl>(Outer);
          Named && !Named->isAnonymousNamespace() && !Named->isInline())
        Namespace = plainName(*Named);
    const auto *Owner =
        isa<ParmVarDecl>(D) ? cast<FunctionDecl>(D.getDeclContext()) : &D;
    const auto *Function = dyn_cast<FunctionDecl>(Owner);
    const auto *Variable = dyn_cast<VarDecl>(Owner);
    Symbol Linked = Function || (Variable && Variable->isFileVarDecl())
                        ? idOfPlace(*Owner, Sources)
                        : Symbol();
    if (Function ? Function->isDefined()
                 : !Linked.empty() && Variable->hasDefinition())
      Result.Defined.push_back(Linked);
    Result.Places.push_back(
        {idOfPlace(D, Sources), Symbol(plainName(D)), Symbol(Namespace), Linked,
         Sources.locate(D.getLocation()), *formatIn(typeOfPlace(D)),
         obstacleTo(D), isa<ParmVarDecl>(D)});
  }

  void add(Flow Made, Flow::Kind Is) {
    Made.Is = Is;
    Result.Flows.push_back(std::move(Made));
  }

  void addLoad(ArrayRef<const Expr *> Arguments, Flow Made) {
    if (!Made.Path.empty())
      return add(Made, Flow::Other);
    Made.File = constantText(Arguments[0]).value_or("");
    add(Made, Flow::Loaded);
  }

  void addFlows(const Creation &New, Flow Made) {
    std::optional<Format> Makes = formatOf(New.Makes);
    if (New.Arguments.empty())
      return add(Made, Flow::Empty);
    if (Makes && Makes != Format::TorchScript) {
      addLoad(New.Arguments, Made);
      if (Makes == Format::Package)
        Result.Flows.back().Path =
            New.Arguments.size() > 1
                ? constantText(New.Arguments[1]).value_or("")
                : "model";
      return;
    }
    for (const Expr *Item : New.Arguments) {
      Made.IsShared = !Makes && isIndirect(bare(Item)->getType());
      addFlows(Item, Made);
    }
  }

  void addFlows(const Expr *E, Flow Made) {
    E = bare(E);
    if (E->isNullPointerConstant(AST, Expr::NPC_ValueDependentIsNotNull) ||
        isa<CXXNullPtrLiteralExpr>(E->IgnoreImplicit()) ||
        StringRef(classOf(E->getType())).ends_with("::nullopt_t"))
      return add(Made, Flow::Empty);
    if (!formatIn(E->getType()))
      return add(Made, Flow::Other);
    if (const Expr *Inner = viewedBy(E))
      return addFlows(Inner, Made);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
      addFlows(Choice->getTrueExpr(), Made);
      return addFlows(Choice->getFalseExpr(), Made);
    }
    if (std::optional<Creation> New = Creation::of(E))
      return addFlows(*New, Made);
    const ValueDecl *Named = namedBy(E);
    if (Named && !Sources.isLibrary(Named->getLocation())) {
      Made.From = idOfPlace(*Named, Sources);
      return add(Made, Flow::FromPlace);
    }
    if (Named && plainName(*Named) == "torch::jit::load")
      return addLoad(argumentsOf(E), Made);
    if (Named && isFreezer(*Named))
      return addFlows(argumentsOf(E).front(), Made);
    std::optional<MemberCall> Call = MemberCall::of(E);
    if (Call && llvm::is_contained({"clone", "copy", "deepcopy"}, Call->Name))
      return addFlows(Call->Object, Made);
    std::optional<MemberCall> Lookup = Call && Call->Name == "toModule"
                                           ? MemberCall::of(bare(Call->Object))
                                           : std::nullopt;
    std::optional<std::string> Name =
        Lookup && Lookup->Name == "attr" && Lookup->Arguments.size() == 1
            ? constantText(Lookup->Arguments[0])
            : std::nullopt;
    if (!Name || Name->empty() || llvm::is_contained(*Name, '.'))
      return add(Made, Flow::Other);
    Made.Path = ClassRef{0, *Name}.pathOf(Made.Path);
    addFlows(Lookup->Object, Made);
  }

  ASTContext &AST;
  SourceMap Sources;
  Editor Text;
  Survey Result;
};

} // namespace

Survey survey(ASTContext &AST, const ProjectRoot &Root) {
  return Surveyor(AST, Root).run();
}

} // namespace torch_tidy::migrate
