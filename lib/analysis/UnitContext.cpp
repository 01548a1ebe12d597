#include "lib/analysis/UnitContext.h"
#include "lib/support/Text.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {

UnitContext::UnitContext(ASTContext &AST, const Config &Options,
                         const ProjectRoot &Root)
    : AST(AST), Options(Options), Api(Options.ModuleClasses),
      Sources(AST, Root), Policy(AST.getLangOpts()) {
  Policy.SuppressTagKeyword = true;
  Policy.SuppressUnwrittenScope = true;
  // These would put the checkout's path into ids.
  Policy.AnonymousTagLocations = false;
}

std::string UnitContext::placeOf(const Decl &D) {
  const SourceManager &SM = AST.getSourceManager();
  SourceLocation Loc = D.getLocation();
  std::string Place = text("@{0}:{1}", Sources.pathOf(Loc),
                           SM.getFileOffset(SM.getFileLoc(Loc)));
  // One use of a macro can declare several things.
  if (Loc.isMacroID() && !SM.isWrittenInScratchSpace(SM.getSpellingLoc(Loc)))
    Place += text("+{0}", SM.getFileOffset(SM.getSpellingLoc(Loc)));
  return Place;
}

std::string UnitContext::fullName(const NamedDecl &D) {
  std::string Name;
  llvm::raw_string_ostream OS(Name);
  if (const auto *Outer = dyn_cast<CXXRecordDecl>(D.getDeclContext()))
    OS << idOf(Outer) << "::";
  else if (const auto *Outer = dyn_cast<FunctionDecl>(D.getDeclContext()))
    OS << idOf(*Outer) << "::";
  D.getNameForDiagnostic(OS, Policy, /*Qualified=*/Name.empty());
  return Name;
}

// Two programs in one project may each have a class called Net.
Symbol UnitContext::idOf(const CXXRecordDecl *Record) {
  if (!Record)
    return {};
  if (Record->hasDefinition())
    Record = Record->getDefinition();
  if (Symbol Known = Ids.lookup(Record); !Known.empty())
    return Known;
  const CXXRecordDecl *Pattern = Record->getTemplateInstantiationPattern();
  const CXXRecordDecl &Written = Pattern ? *Pattern : *Record;
  Symbol Id(isProject(Written) ? fullName(*Record) + placeOf(Written)
                               : plainName(*Record));
  return Ids[Record] = Id;
}

Symbol UnitContext::idOf(const FunctionDecl &Function) {
  const FunctionDecl *First = Function.getCanonicalDecl();
  if (Symbol Known = Ids.lookup(First); !Known.empty())
    return Known;
  std::string Id = fullName(*First) + "(";
  for (const ParmVarDecl *Parameter : First->parameters())
    Id += QualType(AST.getCanonicalParamType(Parameter->getType()))
              .getAsString(Policy) +
          ",";
  Id += ")";
  if (const auto *Method = dyn_cast<CXXMethodDecl>(First))
    Id += Method->getMethodQualifiers().getAsString();
  else if (First->isMain() || !First->isExternallyVisible())
    Id += placeOf(*First);
  return Ids[First] = Symbol(Id);
}

Symbol UnitContext::idOfStorage(const ValueDecl &Variable) {
  const auto &First = *cast<ValueDecl>(Variable.getCanonicalDecl());
  if (Symbol Known = Ids.lookup(&First); !Known.empty())
    return Known;
  std::string Id = fullName(First);
  if (isa<VarDecl>(First) && !First.isExternallyVisible())
    Id += placeOf(First);
  return Ids[&First] = Symbol(Id);
}

std::string UnitContext::spell(QualType T) {
  T = T.getNonReferenceType().getUnqualifiedType();
  if (Api.kindOf(T) == TypeKind::Tensor)
    return "torch::Tensor";
  // A template's argument has lost the name that it was written with.
  std::string Spelling = T.getAsString(Policy);
  constexpr StringRef Expanded = "std::basic_string<char>";
  for (size_t At; (At = Spelling.find(Expanded)) != std::string::npos;)
    Spelling.replace(At, Expanded.size(), "std::string");
  return Spelling;
}

std::string UnitContext::spellMember(QualType T) {
  const CXXRecordDecl *Module = Api.moduleClass(T);
  if (!Module)
    return spell(T);
  if (Api.kindOf(T) == TypeKind::Holder)
    return spell(T.getCanonicalType());
  // TORCH_MODULE(Linear) declares the holder of LinearImpl beside it.
  if (StringRef Name = Module->getName(); Name.consume_back("Impl"))
    for (const NamedDecl *Found :
         Module->getDeclContext()->lookup(&AST.Idents.get(Name)))
      if (Api.kindOf(dyn_cast<CXXRecordDecl>(Found)) == TypeKind::Holder)
        return plainName(*Found);
  return text("std::shared_ptr<{0}>", spell(Api.pointee(T).getCanonicalType()));
}

} // namespace torch_tidy
