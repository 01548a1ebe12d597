/// \file
/// Summarises a class's declaration.

#include "lib/analysis/UnitContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {

static DataMember::Form formOf(Library &Api, QualType T) {
  TypeKind Is = Api.kindOf(T);
  if (Is == TypeKind::Tensor && !T->isReferenceType())
    return DataMember::Tensor;
  if (Is == TypeKind::AnyModule)
    return DataMember::AnyModule;
  if (Api.kindOf(Api.innermost(T)) != TypeKind::Module)
    return DataMember::Other;
  if (T->isReferenceType() || T->isPointerType())
    return DataMember::Borrowed;
  if (Is == TypeKind::Holder)
    return DataMember::Holder;
  if (Is == TypeKind::Pointer)
    return T->getAsCXXRecordDecl()->getName() == "shared_ptr"
               ? DataMember::Shared
               : DataMember::Borrowed;
  return Is == TypeKind::Collection || Is == TypeKind::Optional
             ? DataMember::Collection
             : DataMember::Other;
}

static DataMember summariseMember(UnitContext &TU, const FieldDecl &Field) {
  QualType T = Field.getType();
  return {TU.idOfStorage(Field),
          Symbol(Field.getName()),
          Symbol(TU.spell(T)),
          TU.moduleClassId(TU.Api.innermost(T)),
          TU.Sources.locate(Field.getLocation()),
          formOf(TU.Api, T),
          Field.getAccess() == AS_public      ? DataMember::Public
          : Field.getAccess() == AS_protected ? DataMember::Protected
                                              : DataMember::Private};
}

static void addNames(const CXXRecordDecl *Record, std::vector<Symbol> &Names) {
  if (!Record || !Record->hasDefinition())
    return;
  for (const Decl *Member : Record->decls())
    if (const auto *Named = dyn_cast<NamedDecl>(Member);
        Named && Named->getIdentifier())
      Names.emplace_back(Named->getName());
  for (const CXXBaseSpecifier &Base : Record->bases())
    addNames(Base.getType()->getAsCXXRecordDecl(), Names);
}

static void addAccessors(UnitContext &TU, const CXXRecordDecl &Record,
                         Class &Result) {
  for (const Decl *Member : Record.decls()) {
    const FunctionDecl *Method = Member->getAsFunction();
    if (Method && asCatchAll(TU, *Method) == Method)
      Result.Accessors.push_back({catchAllId(TU, *cast<CXXMethodDecl>(Method)),
                                  Symbol(Method->getNameAsString()),
                                  Symbol(TU.spell(Method->getReturnType())),
                                  TU.Sources.locate(Method->getLocation())});
  }
}

static void addModuleDetails(UnitContext &TU, const CXXRecordDecl &Record,
                             Class &Result) {
  bool EndsPublic = !Record.isClass();
  for (const Decl *Member : Record.decls()) {
    if (const auto *Field = dyn_cast<FieldDecl>(Member))
      Result.Members.push_back(summariseMember(TU, *Field));
    if (isa<AccessSpecDecl>(Member))
      EndsPublic = Member->getAccess() == AS_public;
  }
  addNames(&Record, Result.TakenNames);
  llvm::sort(Result.TakenNames);
  Result.TakenNames.erase(llvm::unique(Result.TakenNames),
                          Result.TakenNames.end());
  // A member's type in one instance of a template need not suit the others.
  if (!Record.getTemplateInstantiationPattern())
    Result.NewMember = TU.Sources.lineBeforeBrace(Record.getBraceRange(),
                                                  EndsPublic ? "" : "public:");
}

Class summariseClass(UnitContext &TU, const CXXRecordDecl &Record) {
  Class Result;
  Result.Id = TU.idOf(&Record);
  Result.Name = Symbol(plainName(Record));
  Result.Where = TU.Sources.locate(Record.getLocation());
  TypeKind Is = TU.Api.kindOf(&Record);
  Result.IsModule = Is == TypeKind::Module || Is == TypeKind::ScriptModule;
  if (Result.IsModule)
    addAccessors(TU, Record, Result);
  // A template's accessors are at fault whether or not it has an instance.
  if (Record.isDependentContext())
    return Result;
  Result.HasRegistry = findBase(&Record, "torch::nn::Module") != nullptr;
  Result.IsCloneable = findBase(&Record, "torch::nn::Cloneable") != nullptr;

  for (const CXXBaseSpecifier &Base : Record.bases()) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    Symbol Id = TU.idOf(Parent);
    // A library's mix-in registers nothing.
    bool IsMixIn = Parent && Result.IsModule && !TU.isProject(*Parent) &&
                   TU.Api.kindOf(Parent) == TypeKind::Other;
    if (Parent && !IsMixIn && !Parent->isInStdNamespace() &&
        Id.text() != "torch::nn::Module" && Id.text() != "torch::nn::Cloneable")
      Result.Bases.push_back(Id);
  }
  for (const FieldDecl *Field : Record.fields())
    Result.MemberIds.push_back(TU.idOfStorage(*Field));
  for (const CXXMethodDecl *Method : Record.methods()) {
    // What an instance of a template does not use, it does not define.
    const FunctionDecl *Pattern = Method->getTemplateInstantiationPattern();
    if (!Method->isUserProvided() || Method->isPureVirtual() ||
        (Pattern && Pattern->isDefined() && !Method->isDefined()))
      continue;
    if (isa<CXXConstructorDecl>(Method))
      Result.Constructors.push_back(TU.idOf(*Method));
    else if (!Method->isConst() && !Method->isStatic() &&
             !isa<CXXDestructorDecl>(Method) &&
             Method->getNameAsString() != "forward")
      Result.Mutators.push_back(TU.idOf(*Method));
  }
  if (Result.IsModule)
    addModuleDetails(TU, Record, Result);
  return Result;
}

} // namespace torch_tidy
