#include "lib/migrate/Pass.h"
#include "lib/codegen/CppText.h"
#include "lib/migrate/Places.h"
#include "lib/support/Text.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace torch_tidy::migrate {

const ClassRef *Pass::classOfPlace(const ValueDecl &D) const {
  if (!formatIn(typeOfPlace(D)))
    return nullptr;
  auto Found = Agreed.Places.find(idOfPlace(D, Sources));
  return Found == Agreed.Places.end() ? nullptr : &Found->second;
}

void Pass::stop(const Expr *E, const Twine &Reason) {
  Conceded.Stopped.insert(E);
  Conceded.Reasons.try_emplace(E, Reason.str());
  std::optional<MemberCall> Call = MemberCall::of(E);
  for (const Typed *Own : {typed(E), Call ? typed(Call->Object) : nullptr})
    if (Own && Own->Access)
      Conceded.Reasons.try_emplace(Own->Access, Reason.str());
}

std::string Pass::spell(const ClassRef &Class, Span Where) {
  Location At;
  if (Where.isValid())
    At = Sources.locate(
        AST.getSourceManager().getComposedLoc(Where.File, Where.Begin));
  Result.Mentions.push_back({Class.Index, Class.Path, false, At});
  std::string Name = classOf(Class).typeAt(Class.Path);
  for (const DeclContext *Outer = Code.Owner.getLexicalDeclContext(); Outer;
       Outer = Outer->getLexicalParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Outer))
      if (StringRef Rest = Name;
          Rest.consume_front(plainName(*Namespace) + "::"))
        return Rest.str();
  return Name;
}

static void shorten(Type &T) {
  if (T.Is == Type::Named)
    T.Name = simpleName(Definition{T.Name});
  llvm::for_each(T.Arguments, shorten);
}

std::string describe(Type T) {
  shorten(T);
  return toString(T);
}

/// Adds the words of \p Text that may name a variable.
static void addWords(StringRef Text, llvm::StringMap<unsigned> &Words) {
  auto IsInWord = [](char C) { return isAsciiIdentifierContinue(C); };
  while (!Text.empty()) {
    StringRef Gap = Text.take_until(IsInWord),
              Word = Text.drop_front(Gap.size()).take_while(IsInWord);
    if (!Gap.ends_with(".") && !Gap.ends_with("\""))
      Words.try_emplace(Word);
    Text = Text.drop_front(Gap.size() + Word.size());
  }
}

std::string Pass::newName(StringRef Wanted) {
  if (Words.empty()) {
    addWords(Text.textOf(Text.spanOf(Code.Owner.getSourceRange())), Words);
    if (const auto *Class =
            dyn_cast<CXXRecordDecl>(Code.Owner.getDeclContext()))
      for (const FieldDecl *Each : Class->fields())
        Words.try_emplace(Each->getName());
  }
  std::string Plain = toIdentifier(Wanted), Name = Plain;
  while (Words.contains(Name) || AST.Idents.get(Name).hadMacroDefinition()) {
    unsigned Count = ++Words[Plain];
    Name =
        toIdentifier(Plain + "_arg" + (Count > 1 ? llvm::utostr(Count) : ""));
  }
  Words.try_emplace(Name);
  return Name;
}

} // namespace torch_tidy::migrate
