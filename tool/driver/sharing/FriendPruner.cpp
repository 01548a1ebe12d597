#include "tool/driver/sharing/FriendPruner.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace torch_tidy {
namespace {

/// Clang has no call that undoes setPreviousDecl.
template <typename Kind> struct RedeclarationList : Redeclarable<Kind> {
  static void dropLatest(Kind &Latest) {
    constexpr auto Link = &RedeclarationList::RedeclLink;
    (Latest.getFirstDecl()->*Link).setLatest(Latest.getPreviousDecl());
  }
};

} // namespace

/// Whether \p D only repeats what lookup finds without any friend's help.
/// Two others must stay, or Clang would write it as the only declaration.
template <typename Kind> static bool isRepetition(const Kind *D) {
  return D && D->getPreviousDecl() && !D->getPreviousDecl()->isFirstDecl() &&
         D == D->getMostRecentDecl() && !D->isThisDeclarationADefinition() &&
         D->getDeclContext()->isFileContext() &&
         D->getPreviousDecl()->isInIdentifierNamespace(Decl::IDNS_Ordinary |
                                                       Decl::IDNS_Tag);
}

void FriendPruner::HandleTagDeclDefinition(TagDecl *Tag) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
  if (!Class || !Class->getTemplateInstantiationPattern())
    return;
  // The latest friend comes first.
  for (const FriendDecl *Friend : Class->friends()) {
    auto *Template =
        dyn_cast_if_present<RedeclarableTemplateDecl>(Friend->getFriendDecl());
    if (!Template || !Template->getPreviousDecl())
      continue;
    NamedDecl *Pattern = Template->getTemplatedDecl();
    if (auto *Function = dyn_cast<FunctionDecl>(Pattern);
        isRepetition(Function) &&
        !Function->isThisDeclarationInstantiatedFromAFriendDefinition())
      RedeclarationList<FunctionDecl>::dropLatest(*Function);
    else if (auto *Record = dyn_cast<TagDecl>(Pattern); isRepetition(Record))
      RedeclarationList<TagDecl>::dropLatest(*Record);
    else
      continue;
    RedeclarationList<RedeclarableTemplateDecl>::dropLatest(*Template);
    Template->getDeclContext()->makeDeclVisibleInContext(
        Template->getPreviousDecl());
  }
}

} // namespace torch_tidy
