#include "lib/api/Library.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {

std::string plainName(const NamedDecl &D) {
  std::string Name =
      isa<CXXConstructorDecl>(D)
          ? cast<CXXConstructorDecl>(D).getParent()->getName().str()
          : D.getNameAsString();
  for (const DeclContext *Outer = D.getDeclContext(); Outer;
       Outer = Outer->getParent()) {
    const auto *Named = dyn_cast<NamedDecl>(Outer);
    const auto *Method = dyn_cast<CXXMethodDecl>(Outer);
    if (Method && Method->getParent()->isLambda())
      continue;
    if (isa<FunctionDecl>(Outer))
      return plainName(*Named) + "::" + Name;
    if (Named && Named->getIdentifier() && !Outer->isInlineNamespace())
      Name.insert(0, (Named->getName() + "::").str());
  }
  return Name;
}

static QualType typeAt(ArrayRef<TemplateArgument> Arguments, unsigned Index) {
  if (!Arguments.empty() && Arguments[0].getKind() == TemplateArgument::Pack)
    Arguments = Arguments[0].pack_elements();
  if (Index < Arguments.size() &&
      Arguments[Index].getKind() == TemplateArgument::Type)
    return Arguments[Index].getAsType();
  return {};
}

QualType typeArgument(QualType T, unsigned Index) {
  if (T.isNull())
    return {};
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T.getNonReferenceType()->getAsCXXRecordDecl());
  return Instance ? typeAt(Instance->getTemplateArgs().asArray(), Index)
                  : QualType();
}

QualType typeArgument(const FunctionDecl &F) {
  const TemplateArgumentList *Arguments = F.getTemplateSpecializationArgs();
  return Arguments ? typeAt(Arguments->asArray(), 0) : QualType();
}

const CXXRecordDecl *findBase(const CXXRecordDecl *Record, StringRef Name) {
  if (!Record)
    return nullptr;
  if (Record->getIdentifier() && Name.ends_with(Record->getName()) &&
      plainName(*Record) == Name)
    return Record;
  if (Record->hasDefinition())
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (auto *Found = findBase(Base.getType()->getAsCXXRecordDecl(), Name))
        return Found;
  return nullptr;
}

const CallRule &Library::ruleFor(const FunctionDecl &Callee) {
  const CallRule *&Rule = Rules[&Callee];
  if (!Rule) {
    std::string Name = plainName(Callee);
    // A constructor goes by its class's name alone.
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Callee))
      Name = plainName(*Constructor->getParent());
    Rule = &findCallRule(Name);
  }
  return *Rule;
}

} // namespace torch_tidy
