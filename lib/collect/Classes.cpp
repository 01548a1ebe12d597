/// \file
/// Summarises a class's declaration.

#include "lib/collect/Declarations.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {

static Field summariseField(Names &Ids, const FieldDecl &Member) {
  QualType T = Member.getType();
  return {Ids.idOf(Member),
          Symbol(Member.getName()),
          Ids.idOf(T),
          Symbol(Ids.spell(T.getNonReferenceType().getUnqualifiedType())),
          Ids.Sources.locate(Member.getLocation()),
          Member.getAccess() == AS_public      ? Visibility::Public
          : Member.getAccess() == AS_protected ? Visibility::Protected
                                               : Visibility::Private,
          T.isConstQualified(),
          Member.isMutable()};
}

static void addOwnNames(const DeclContext &Scope, std::vector<Symbol> &Taken) {
  for (const Decl *Member : Scope.decls()) {
    if (const auto *Named = dyn_cast<NamedDecl>(Member);
        Named && Named->getIdentifier())
      Taken.emplace_back(Named->getName());
    if (const auto *Enum = dyn_cast<EnumDecl>(Member);
        Enum && !Enum->isScoped())
      addOwnNames(*Enum, Taken);
  }
}

static void addInheritedNames(const CXXRecordDecl &Record,
                              std::vector<Symbol> &Taken) {
  for (const CXXBaseSpecifier &Base : Record.bases())
    if (const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
        Part && Part->hasDefinition()) {
      addOwnNames(*Part, Taken);
      addInheritedNames(*Part, Taken);
    }
}

static void addRoomForFixes(Names &Ids, const CXXRecordDecl &Record,
                            Class &Result) {
  bool EndsPublic = !Record.isClass();
  for (const Decl *Member : Record.decls())
    if (isa<AccessSpecDecl>(Member))
      EndsPublic = Member->getAccess() == AS_public;
  addInheritedNames(Record, Result.TakenNames);
  // A member's type in one instance of a template need not suit the others.
  if (!Record.getTemplateInstantiationPattern())
    Result.NewMember = Ids.Sources.lineBeforeBrace(Record.getBraceRange(),
                                                   EndsPublic ? "" : "public:");
}

static bool repeatsBase(Names &Ids, const CXXRecordDecl &Record,
                        llvm::SmallPtrSetImpl<const CXXRecordDecl *> &Parts) {
  return llvm::any_of(Record.bases(), [&](const CXXBaseSpecifier &Base) {
    const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
    if (!Part || !Ids.isProject(*Part))
      return false;
    if (!Parts.insert(Part).second)
      return !Base.isVirtual() && !Part->isEmpty();
    return repeatsBase(Ids, *Part, Parts);
  });
}

Class summariseClass(Names &Ids, const CXXRecordDecl &Record) {
  Class Result{Ids.idOf(typeOf(Record)), Symbol(plainName(Record)),
               Ids.Sources.locate(Record.getLocation()), Record.isLambda()};
  for (const FieldDecl *Member : Record.fields())
    Result.Fields.push_back(summariseField(Ids, *Member));
  if (Record.isLambda())
    return Result;

  llvm::SmallPtrSet<const CXXRecordDecl *, 4> Parts;
  Result.RepeatsBase = repeatsBase(Ids, Record, Parts);
  for (const CXXMethodDecl *Method : Record.methods()) {
    const auto *Maker = dyn_cast<CXXConstructorDecl>(Method);
    Result.HasOwnCopy |= Method->isUserProvided() &&
                         !Method->getMostRecentDecl()->isDefaulted() &&
                         (Maker ? Maker->isCopyOrMoveConstructor()
                                : Method->isCopyAssignmentOperator() ||
                                      Method->isMoveAssignmentOperator());
    // What an instance of a template does not use, it does not define.
    const FunctionDecl *Pattern = Method->getTemplateInstantiationPattern();
    if (!Method->isUserProvided() || Method->isImplicit() ||
        Method->isPureVirtual() ||
        (Pattern && Pattern->isDefined() && !Method->isDefined()))
      continue;
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    // A copy gives the members no value that they did not have.
    if (Constructor && Constructor->isCopyOrMoveConstructor())
      continue;
    Result.Methods.push_back(
        {Ids.idOf(*Method), Symbol(Method->getNameAsString()),
         Constructor                      ? MethodDeclaration::Constructor
         : isa<CXXDestructorDecl>(Method) ? MethodDeclaration::Destructor
         : Method->isStatic()             ? MethodDeclaration::Static
         : Method->isConst()              ? MethodDeclaration::Const
                                          : MethodDeclaration::Mutator});
  }
  if (!Record.forallBases(
          [&](const CXXRecordDecl *Base) { return Ids.isProject(*Base); }))
    addRoomForFixes(Ids, Record, Result);
  addOwnNames(Record, Result.TakenNames);
  llvm::sort(Result.TakenNames);
  Result.TakenNames.erase(llvm::unique(Result.TakenNames),
                          Result.TakenNames.end());
  return Result;
}

} // namespace torch_tidy
