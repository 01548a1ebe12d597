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

static bool hasWord(StringRef Text, StringRef Word) {
  for (size_t At = 0; (At = Text.find(Word, At)) != StringRef::npos; ++At) {
    StringRef Before = Text.take_front(At),
              After = Text.drop_front(At + Word.size());
    if ((Before.empty() || !isAsciiIdentifierContinue(Before.back())) &&
        (After.empty() || !isAsciiIdentifierContinue(After.front())) &&
        !Before.ends_with(".") && !Before.ends_with("\""))
      return true;
  }
  return false;
}

std::string Pass::newName(StringRef Wanted) {
  StringRef Written = Text.textOf(Text.spanOf(Code.Owner.getSourceRange()));
  std::string Name = toIdentifier(Wanted);
  for (unsigned Count = 1; hasWord(Written, Name) || NewNames.contains(Name) ||
                           AST.Idents.get(Name).hadMacroDefinition();
       ++Count)
    Name = toIdentifier(Wanted.str() + "_arg" +
                        (Count > 1 ? llvm::utostr(Count) : ""));
  NewNames.insert(Name);
  return Name;
}

} // namespace torch_tidy::migrate
