#include "lib/migrate/HiddenCode.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace torch_tidy::migrate {

static bool holds(const Location &Outer, const Location &Inner) {
  return Outer.File == Inner.File && Outer.Offset <= Inner.Offset &&
         Inner.Offset < Outer.Offset + Outer.Length;
}

HiddenCode::HiddenCode(const ASTContext &AST, SourceMap &Sources,
                       ArrayRef<SourceRange> Skipped)
    : Sources(Sources) {
  const SourceManager &SM = AST.getSourceManager();
  for (SourceRange Range : Skipped) {
    if (Sources.isLibrary(Range.getBegin()))
      continue;
    auto [File, Offset] = SM.getDecomposedLoc(Range.getBegin());
    Region &Own =
        Regions.emplace_back(Region{Sources.locate(Range.getBegin())});
    Own.Extent.Length = SM.getFileOffset(Range.getEnd()) - Offset;
    StringRef Text = SM.getBufferData(File);
    Lexer Reader(SM.getLocForStartOfFile(File), AST.getLangOpts(), Text.begin(),
                 Text.begin() + Offset, Text.end());
    for (Token Next;
         !Reader.LexFromRawLexer(Next) && Next.getLocation() < Range.getEnd();)
      Own.Tokens.push_back(Next);
  }
}

static StringRef wordAt(ArrayRef<Token> Tokens, size_t Index) {
  return Index < Tokens.size() && Tokens[Index].is(tok::raw_identifier)
             ? Tokens[Index].getRawIdentifier()
             : "";
}

llvm::StringSet<> HiddenCode::namesIn(const Location &Extent) const {
  llvm::StringSet<> Names;
  for (const Region &Own : Regions)
    if (holds(Extent, Own.Extent))
      for (const Token &Next : Own.Tokens)
        Names.insert(wordAt(Next, 0));
  return Names;
}

void HiddenCode::notePlace(const ValueDecl &Place, const Location &Scope) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Place.getDeclContext());
  if (Place.getIdentifier() && !Regions.empty())
    Sights[Place.getName()].push_back(
        {Scope, Class ? Class->getName() : "",
         Place.getDeclContext()->isFileContext()});
}

std::vector<Change> HiddenCode::unwrapUses() {
  std::vector<Change> All;
  for (const auto &[Extent, Tokens] : Regions) {
    Change Own{Extent, Change::OfHiddenCode};
    llvm::StringSet<> Words = namesIn(Extent);
    for (size_t Index = 0; Index + 2 < Tokens.size(); ++Index) {
      auto Known = Sights.find(wordAt(Tokens, Index));
      if (Known == Sights.end() ||
          llvm::none_of(Known->second, [&](const Sight &Each) {
            return Each.IsGlobal || holds(Each.Scope, Own.Extent) ||
                   (!Each.Class.empty() && Words.contains(Each.Class));
          }))
        continue;
      StringRef Member = Tokens[Index + 1].isOneOf(tok::period, tok::arrow)
                             ? wordAt(Tokens, Index + 2)
                             : "";
      if (llvm::is_contained({"eval", "train", "to", "unwrap"}, Member))
        continue;
      Location Where =
          Sources.locate(Tokens[Index + 2 * !Member.empty()].getLocation());
      bool IsModules =
          Member.starts_with("named_") ||
          llvm::is_contained({"attr", "setattr", "hasattr", "forward",
                              "run_method", "get_method", "find_method",
                              "parameters", "buffers", "children", "modules",
                              "save", "is_training", "run", "execute"},
                             Member);
      Own.Unwrapped.push_back({Where, IsModules
                                          ? "this build does not compile it"
                                          : "this build does not compile it, "
                                            "and it may need an edit by hand"});
      Where.Length = 0;
      if (IsModules)
        Own.Edits.push_back({Where, "unwrap()."});
    }
    if (!Own.Unwrapped.empty())
      All.push_back(std::move(Own));
  }
  return All;
}

} // namespace torch_tidy::migrate
