#include "tool/driver/parsing/LibrarySkipper.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace torch_tidy {

bool LibrarySkipper::shouldSkipFunctionBody(Decl *D) {
  const FunctionDecl *Function = D->getAsFunction();
  if (!Function)
    return false;
  // Device code cannot use a module, and may need what only nvcc accepts.
  if (Function->hasAttr<CUDAGlobalAttr>() ||
      (Function->hasAttr<CUDADeviceAttr>() &&
       !Function->hasAttr<CUDAHostAttr>()))
    return true;
  return SkipsLibraries && !Function->isTemplated() &&
         Libraries.contains(D->getLocation());
}

bool LibrarySkipper::leadsToProject(QualType Sugared) {
  const clang::Type *T = Sugared.getCanonicalType().getTypePtr();
  if (const TagDecl *Tag = T->getAsTagDecl())
    // Lookup by argument finds the project's templates beside a global type.
    return leadsToProject(Tag) ||
           Tag->getEnclosingNamespaceContext()->isTranslationUnit();
  if (T->isPointerType() || T->isReferenceType())
    return leadsToProject(T->getPointeeType());
  if (const auto *Array = dyn_cast<clang::ArrayType>(T))
    return leadsToProject(Array->getElementType());
  if (const auto *Function = dyn_cast<FunctionProtoType>(T))
    return leadsToProject(Function->getReturnType()) ||
           any_of(Function->param_types(), [&](QualType Parameter) {
             return leadsToProject(Parameter);
           });
  return !T->isBuiltinType();
}

bool LibrarySkipper::leadsToProject(ArrayRef<TemplateArgument> Arguments) {
  return any_of(Arguments, [&](const TemplateArgument &Argument) {
    switch (Argument.getKind()) {
    case TemplateArgument::Type:
      return leadsToProject(Argument.getAsType());
    case TemplateArgument::Integral:
      return leadsToProject(Argument.getIntegralType());
    case TemplateArgument::Pack:
      return leadsToProject(Argument.pack_elements());
    case TemplateArgument::Template:
      const Decl *Template;
      Template = Argument.getAsTemplate().getAsTemplateDecl();
      return !Template || leadsToProject(Template);
    default:
      return true;
    }
  });
}

bool LibrarySkipper::leadsToProject(const Decl *D) {
  if (D->getDeclContext() == nullptr || isa<NamespaceDecl>(D))
    return false;
  if (auto Known = LeadsToProject.find(D); Known != LeadsToProject.end())
    return Known->second;
  ArrayRef<TemplateArgument> Arguments;
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    Arguments = Class->getTemplateArgs().asArray();
  else if (const auto *Function = dyn_cast<FunctionDecl>(D))
    if (const auto *List = Function->getTemplateSpecializationArgs())
      Arguments = List->asArray();
  // A friend that is defined in a class template takes that one's arguments.
  bool Result = !Libraries.contains(D->getLocation()) ||
                leadsToProject(Arguments) ||
                leadsToProject(cast<Decl>(D->getDeclContext())) ||
                leadsToProject(cast<Decl>(D->getLexicalDeclContext()));
  return LeadsToProject[D] = Result;
}

void LibrarySkipper::HandleCXXImplicitFunctionInstantiation(FunctionDecl *D) {
  // Sema says this just after it has queued the instantiation.
  auto &Queue = Semantics->PendingInstantiations;
  if (InstantiatesAll || Queue.empty() || Queue.back().first != D ||
      leadsToProject(D))
    return;
  const FunctionDecl *Pattern = D->getTemplateInstantiationPattern();
  if (!Pattern || !Pattern->isDefined() ||
      !Libraries.contains(Pattern->getLocation()))
    return;
  Withheld.push_back(Queue.back());
  Queue.pop_back();
}

/// Whether \p D is, or holds, a template that library code could choose with no
/// help from its arguments: a partial specialisation, or an overload.
bool LibrarySkipper::extendsLibrary(const Decl *D) {
  auto Extends = [&](const Decl *Member) { return extendsLibrary(Member); };
  if (isa<NamespaceDecl, LinkageSpecDecl>(D))
    return any_of(cast<DeclContext>(D)->decls(), Extends);
  const auto *Home = dyn_cast<NamespaceDecl>(
      D->getDeclContext()->getEnclosingNamespaceContext());
  if (!Home || !Libraries.contains(Home->getFirstDecl()->getLocation()))
    return false;
  const auto *Class = dyn_cast<CXXRecordDecl>(D);
  return D->isTemplated() || (Class && any_of(Class->decls(), Extends));
}

void LibrarySkipper::withholdVirtualTables() {
  llvm::erase_if(Semantics->VTableUses, [&](const Sema::VTableUse &Use) {
    if (leadsToProject(Use.first))
      return false;
    WithheldTables.push_back(Use);
    return true;
  });
}

bool LibrarySkipper::HandleTopLevelDecl(DeclGroupRef Group) {
  for (const Decl *D : Group) {
    // Instantiations come here too, while the queue is being worked through.
    if (InstantiatesAll || Semantics->inTemplateInstantiation() ||
        Libraries.contains(D->getLocation()) || !extendsLibrary(D))
      continue;
    InstantiatesAll = true;
    llvm::append_range(Semantics->PendingInstantiations, Withheld);
    llvm::append_range(Semantics->VTableUses, WithheldTables);
  }
  // Sema may be going through the list while it instantiates.
  if (!InstantiatesAll && !Semantics->inTemplateInstantiation())
    withholdVirtualTables();
  return true;
}

} // namespace torch_tidy
