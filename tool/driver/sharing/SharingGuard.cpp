#include "tool/driver/sharing/SharingGuard.h"
#include "lib/support/Text.h"
#include "tool/driver/sharing/HeaderScan.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace torch_tidy {
namespace {

class UseFinder : public RecursiveASTVisitor<UseFinder> {
public:
  explicit UseFinder(SharingGuard &Guard) : Guard(Guard) {}

  bool shouldVisitTemplateInstantiations() const { return true; }
  bool shouldVisitImplicitCode() const { return true; }

  bool VisitDeclRefExpr(DeclRefExpr *E) {
    return use(E->getFoundDecl(), E->getLocation());
  }
  bool VisitMemberExpr(MemberExpr *E) {
    return use(E->getMemberDecl(), E->getExprLoc());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *E) {
    return use(E->getConstructor(), E->getLocation());
  }
  bool VisitUsingDirectiveDecl(UsingDirectiveDecl *D) {
    return use(D->getNominatedNamespaceAsWritten(), D->getLocation());
  }
  bool VisitNamespaceAliasDecl(NamespaceAliasDecl *D) {
    return use(D->getAliasedNamespace(), D->getLocation());
  }
  bool VisitUsingShadowDecl(UsingShadowDecl *D) {
    return use(D->getTargetDecl(), D->getLocation());
  }
  bool VisitUsingDecl(UsingDecl *D) {
    return llvm::all_of(D->shadows(), [&](UsingShadowDecl *Shadow) {
      return VisitUsingShadowDecl(Shadow);
    });
  }
  bool VisitTagTypeLoc(TagTypeLoc Type) {
    return use(Type.getDecl(), Type.getNameLoc());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) {
    return use(Type.getTypePtr()->getDecl(), Type.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Type) {
    return use(Type.getTypePtr()->getTemplateName().getAsTemplateDecl(),
               Type.getTemplateNameLoc());
  }

private:
  bool use(const Decl *Used, SourceLocation Where) {
    if (Used && Where.isValid())
      Guard.checkUse(Used, Where);
    return true;
  }

  SharingGuard &Guard;
};

} // namespace

SharingGuard::SharingGuard(Preprocessor &PP, const HeaderManifest &Manifest,
                           std::string &Conflict)
    : PP(PP), SM(PP.getSourceManager()), Libraries(SM), Manifest(Manifest),
      Conflict(Conflict), ReachedAt(Manifest.Files.size()) {
  for (auto [Index, File] : llvm::enumerate(Manifest.Files))
    Indices[File.Path.text()] = Index;
  for (unsigned File : Manifest.Implicit)
    reach(File, SM.getLocForStartOfFile(SM.getMainFileID()));
  if (indexOf(SM.getFileEntryRefForID(SM.getMainFileID())))
    reject("it is one of them");
}

void SharingGuard::reject(std::string Reason) {
  if (Conflict.empty())
    Conflict = std::move(Reason);
}

std::optional<unsigned> SharingGuard::indexOf(OptionalFileEntryRef File) const {
  auto Entry = File ? Indices.find(File->getName()) : Indices.end();
  return Entry == Indices.end() ? std::nullopt : std::optional(Entry->second);
}

std::optional<unsigned> SharingGuard::fileAt(SourceLocation Loc) const {
  if (!SM.isLoadedSourceLocation(Loc))
    return std::nullopt;
  return indexOf(
      SM.getFileEntryRefForID(SM.getFileID(SM.getExpansionLoc(Loc))));
}

bool SharingGuard::isLibtorch(unsigned File) {
  namespace path = llvm::sys::path;
  StringRef Folder = path::parent_path(Manifest.Files[File].Path.text());
  return Libraries.containsDirectory(Folder) &&
         std::any_of(path::begin(Folder), path::end(Folder), isShareable);
}

void SharingGuard::reach(unsigned File, SourceLocation At) {
  if (ReachedAt[File].isValid())
    return;
  ReachedAt[File] = At;
  for (unsigned Included : Manifest.Files[File].Includes)
    reach(Included, At);
}

void SharingGuard::rejectIfMissing(std::optional<unsigned> File) {
  if (!HasReachedAll && File && ReachedAt[*File].isInvalid())
    reject(text("it does not include {0}, and uses something from it",
                Manifest.Files[*File].Path));
}

void SharingGuard::InclusionDirective(SourceLocation Hash, const Token &,
                                      StringRef, bool, CharSourceRange,
                                      OptionalFileEntryRef File, StringRef,
                                      StringRef, const Module *, bool,
                                      SrcMgr::CharacteristicKind) {
  std::optional<unsigned> Index = indexOf(File);
  if (HasReachedAll || !Index || ReachedAt[*Index].isValid())
    return;
  checkChangedMacros(*Index);
  if (isLibtorch(*Index))
    Arrivals.push_back(Hash);
  reach(*Index, Hash);
  HasReachedAll =
      llvm::all_of(Manifest.Files.front().Includes, [&](unsigned Header) {
        return ReachedAt[Header].isValid();
      });
}

void SharingGuard::noteChange(const Token &Name, const MacroInfo *Old) {
  const IdentifierInfo *Identifier = Name.getIdentifierInfo();
  if (HasReachedAll ||
      !llvm::binary_search(Manifest.Identifiers,
                           llvm::xxh3_64bits(Identifier->getName())))
    return;
  Changed.insert({Identifier, {Old}}).first->second.ByProject |=
      !Libraries.contains(Name.getLocation());
}

void SharingGuard::MacroDefined(const Token &Name,
                                const MacroDirective *Directive) {
  const MacroDirective *Old = Directive->getPrevious();
  noteChange(Name, Old && Old->isDefined() ? Old->getMacroInfo() : nullptr);
}

void SharingGuard::MacroUndefined(const Token &Name, const MacroDefinition &Old,
                                  const MacroDirective *) {
  noteChange(Name, Old.getMacroInfo());
}

void SharingGuard::checkChangedMacros(unsigned File) {
  for (auto [Name, Macro] : Changed) {
    const MacroInfo *Now = PP.getMacroInfo(Name);
    if (!Now && !Macro.Precompiled)
      continue;
    // System headers repeat each other's macros, test each other's guards, and
    // set some macros for the length of an #include.
    bool IsGuard =
        Now && Now->isUsedForHeaderGuard() && Name->getName().starts_with("_");
    bool IsSame = Now && Macro.Precompiled &&
                  Now->isIdenticalTo(*Macro.Precompiled, PP,
                                     /*Syntactically=*/true);
    if (Macro.ByProject || (!IsSame && !IsGuard && isLibtorch(File)))
      reject(text("the macro {0} is set before {1}", Name->getName(),
                  Manifest.Files[File].Path));
  }
}

void SharingGuard::checkMacroUse(const Token &Name,
                                 const MacroDefinition &Macro) {
  if (HasReachedAll || !Macro)
    return;
  std::optional<unsigned> File =
      fileAt(Macro.getMacroInfo()->getDefinitionLoc());
  if (!File || ReachedAt[*File].isValid())
    return;
  if (Libraries.contains(Name.getLocation()))
    UsedByLibraries.insert(*File);
  else
    reject(text("it uses the name {0} before {1} makes it a macro",
                Name.getIdentifierInfo()->getName(),
                Manifest.Files[*File].Path));
}

void SharingGuard::checkUse(const Decl *Used, SourceLocation Where) {
  // Clang declares a builtin where it is first used.
  if (Used->isImplicit() &&
      Used->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return;
  if (const auto *Tag = dyn_cast<TagDecl>(Used); Tag && Tag->getDefinition())
    rejectIfMissing(fileAt(Tag->getDefinition()->getLocation()));
  std::optional<unsigned> Late, Missing;
  for (const Decl *Declaration : Used->redecls()) {
    std::optional<unsigned> File = fileAt(Declaration->getLocation());
    if (File && ReachedAt[*File].isInvalid())
      Missing = File;
    else if (!File || !isLibtorch(*File) ||
             SM.isBeforeInTranslationUnit(ReachedAt[*File], Where))
      return;
    else
      Late = File;
  }
  if (Late)
    reject(text("it uses a declaration from {0} before it includes that",
                Manifest.Files[*Late].Path));
  rejectIfMissing(Missing);
}

void SharingGuard::noteDeclaration(Decl *D) {
  if (!Libraries.contains(D->getLocation()))
    Declarations.push_back(D);
}

void SharingGuard::finish() {
  for (unsigned File : UsedByLibraries)
    rejectIfMissing(File);
  for (Decl *D : Declarations) {
    SourceRange Range = SM.getExpansionRange(D->getSourceRange()).getAsRange();
    if (Range.isInvalid())
      continue;
    for (SourceLocation Arrival : Arrivals)
      if (SM.isPointWithin(Arrival, Range.getBegin(), Range.getEnd()))
        reject("it includes them inside a declaration");
    if (!HasReachedAll ||
        (!Arrivals.empty() &&
         !SM.isBeforeInTranslationUnit(Arrivals.back(), Range.getBegin())))
      UseFinder(*this).TraverseDecl(D);
  }
}

} // namespace torch_tidy
