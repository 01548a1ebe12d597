/// \file
/// Recognises a module's catch-all accessors.

#include "lib/analysis/Syntax.h"
#include "lib/analysis/UnitContext.h"
#include "lib/support/Text.h"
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

/// `T add(name, T module)` has the shape of a getter with a default.
static bool registersSomething(const CXXMethodDecl &Method) {
  bool Found = false;
  forEachNode(Method.getBody(), [&](const Stmt &Node) {
    std::string Name;
    if (const auto *Member = dyn_cast<MemberExpr>(&Node))
      Name = Member->getMemberDecl()->getNameAsString();
    else if (const auto *Overloads = dyn_cast<OverloadExpr>(&Node))
      Name = Overloads->getName().getAsString();
    else if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(&Node))
      Name = Member->getMember().getAsString();
    Meaning Means = findCallRule("torch::nn::Module::" + Name).Means;
    Found |= Means == Meaning::Register || Means == Meaning::Replace;
  });
  return Found;
}

const CXXMethodDecl *asCatchAll(UnitContext &TU, const FunctionDecl &Callee) {
  const FunctionDecl *Pattern =
      Callee.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  const auto *Method = dyn_cast<CXXMethodDecl>(
      (Pattern ? Pattern : &Callee)->getCanonicalDecl());
  if (!Method || Method->isStatic() || Method->param_empty() ||
      !TU.Api.isString(Method->getParamDecl(0)->getType()) ||
      !TU.isProject(*Method))
    return nullptr;
  TypeKind Owner = TU.Api.kindOf(Method->getParent());
  // The string that a model is called with is its input, and not a name.
  std::string Name = Method->getNameAsString();
  if ((Owner != TypeKind::Module && Owner != TypeKind::ScriptModule) ||
      Name == "forward" || Name == "operator()")
    return nullptr;

  auto IsErased = [&](QualType T) {
    return TU.Api.isErased(T) || isCallersChoice(*Method, T);
  };
  if (!IsErased(Method->getReturnType()))
    return nullptr;
  for (const ParmVarDecl *Extra : Method->parameters().drop_front())
    if (!Extra->hasDefaultArg() && !IsErased(Extra->getType()))
      return nullptr;
  if (registersSomething(*Method))
    return nullptr;
  // The cure for an override is in the base class.
  for (const CXXMethodDecl *Base : Method->overridden_methods())
    if (const CXXMethodDecl *First = asCatchAll(TU, *Base))
      return First;
  return Method;
}

Symbol catchAllId(UnitContext &TU, const CXXMethodDecl &Accessor) {
  Location Where = TU.Sources.locate(Accessor.getLocation());
  return Symbol(text("{0}:{1}", Where.File, Where.Offset));
}

} // namespace torch_tidy
