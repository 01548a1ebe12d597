/// \file
/// Lists the methods of a class as they are written, a template's too.

#include "lib/collect/Declarations.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {

/// Whether \p T is, or leads to, a template parameter of \p Method itself.
static bool isCallersChoice(const CXXMethodDecl &Method, QualType T) {
  const FunctionTemplateDecl *Template = Method.getDescribedFunctionTemplate();
  if (!Template)
    return false;
  T = T.getNonReferenceType();
  if (T->isPointerType())
    return isCallersChoice(Method, T->getPointeeType());
  if (const auto *Parameter = T->getAs<TemplateTypeParmType>())
    return Parameter->getDepth() ==
           Template->getTemplateParameters()->getDepth();
  const auto *Wrapped = T->getAs<TemplateSpecializationType>();
  if (!Wrapped || Wrapped->template_arguments().size() != 1)
    return false;
  const TemplateArgument &Inner = Wrapped->template_arguments().front();
  return Inner.getKind() == TemplateArgument::Type &&
         isCallersChoice(Method, Inner.getAsType());
}

static WrittenType summariseType(Names &Ids, const CXXMethodDecl &Method,
                                 QualType T) {
  return {T->isDependentType() || T->isUndeducedType() ? Symbol() : Ids.idOf(T),
          isCallersChoice(Method, T)};
}

static void addClasses(const CXXRecordDecl *Record,
                       std::vector<Symbol> &Classes) {
  // A template may derive from itself.
  if (!Record || llvm::is_contained(Classes, Symbol(plainName(*Record))))
    return;
  Classes.emplace_back(plainName(*Record));
  if (!Record->hasDefinition())
    return;
  for (const CXXBaseSpecifier &Base : Record->bases()) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    // A base that depends on a parameter is known by its pattern.
    if (const auto *Dependent =
            Base.getType()->getAs<TemplateSpecializationType>();
        !Parent && Dependent)
      if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
              Dependent->getTemplateName().getAsTemplateDecl()))
        Parent = Template->getTemplatedDecl();
    addClasses(Parent, Classes);
  }
}

static void addOverridden(Names &Ids, const CXXMethodDecl &Method,
                          std::vector<Location> &Places) {
  for (const CXXMethodDecl *Base : Method.overridden_methods()) {
    Places.push_back(Ids.Sources.locate(Base->getLocation()));
    addOverridden(Ids, *Base, Places);
  }
}

static std::vector<Symbol> methodsNamedIn(const Stmt *Body) {
  std::vector<Symbol> Named;
  for (SmallVector<const Stmt *> Pending{Body}; !Pending.empty();) {
    const Stmt *Next = Pending.pop_back_val();
    if (!Next)
      continue;
    llvm::append_range(Pending, Next->children());
    if (const auto *Member = dyn_cast<MemberExpr>(Next);
        Member && isa<CXXMethodDecl>(Member->getMemberDecl()))
      Named.emplace_back(Member->getMemberDecl()->getNameAsString());
    else if (const auto *Overloads = dyn_cast<OverloadExpr>(Next))
      Named.emplace_back(Overloads->getName().getAsString());
    else if (const auto *Dependent =
                 dyn_cast<CXXDependentScopeMemberExpr>(Next))
      Named.emplace_back(Dependent->getMember().getAsString());
  }
  llvm::sort(Named);
  Named.erase(llvm::unique(Named), Named.end());
  return Named;
}

static WrittenMethod summariseMethod(Names &Ids, const CXXMethodDecl &Method) {
  WrittenMethod Result{Symbol(Method.getNameAsString()),
                       Ids.Sources.locate(Method.getLocation())};
  if (const FunctionDecl *Defined = Method.getDefinition()) {
    Result.Defined = Ids.Sources.locate(Defined->getLocation());
    Result.MethodsNamed = methodsNamedIn(Defined->getBody());
  }
  addClasses(Method.getParent(), Result.Classes);
  QualType Returns = Method.getReturnType();
  Result.Returns = summariseType(Ids, Method, Returns);
  Result.ReturnsSpelling =
      Symbol(Ids.spell(Returns.getNonReferenceType().getUnqualifiedType()));
  for (const ParmVarDecl *Parameter : Method.parameters()) {
    Result.Parameters.push_back(
        summariseType(Ids, Method, Parameter->getType()));
    Result.Parameters.back().HasDefault = Parameter->hasDefaultArg();
  }
  addOverridden(Ids, Method, Result.Overrides);
  return Result;
}

void addWrittenMethods(Names &Ids, const CXXRecordDecl &Record,
                       std::vector<WrittenMethod> &Methods) {
  if (!Record.isThisDeclarationADefinition() || Record.isLambda() ||
      Record.getTemplateInstantiationPattern())
    return;
  for (const Decl *Member : Record.decls()) {
    if (Member->isImplicit() || Member->isInvalidDecl())
      continue;
    const auto *Method =
        dyn_cast_or_null<CXXMethodDecl>(Member->getAsFunction());
    if (Method && !Method->isStatic() && !Method->param_empty() &&
        !Method->getReturnType()->isVoidType() &&
        !Method->getReturnType()->isArithmeticType())
      Methods.push_back(summariseMethod(Ids, *Method));
    // The collector does not go into a template.
    const auto *Template = dyn_cast<ClassTemplateDecl>(Member);
    const auto *Inner = Template ? Template->getTemplatedDecl()
                                 : dyn_cast<CXXRecordDecl>(Member);
    if (Inner && Record.isDependentContext())
      addWrittenMethods(Ids, *Inner, Methods);
  }
}

} // namespace torch_tidy
