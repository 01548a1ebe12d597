#include "lib/migrate/HiddenCode.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace torch_tidy::migrate {

static bool holds(const Location &Outer, const Location &Inner) {
  return Outer.File == Inner.File && Outer.Offset <= Inner.Offset &&
         Inner.Offset < Outer.Offset + Outer.Length;
}

std::vector<Token> HiddenCode::tokensOf(SourceLocation Begin,
                                        SourceLocation End) const {
  const SourceManager &SM = AST.getSourceManager();
  auto [File, Offset] = SM.getDecomposedLoc(Begin);
  StringRef Text = SM.getBufferData(File);
  Lexer Reader(SM.getLocForStartOfFile(File), AST.getLangOpts(), Text.begin(),
               Text.begin() + Offset, Text.end());
  std::vector<Token> Tokens;
  for (Token Next; !Reader.LexFromRawLexer(Next) && Next.getLocation() < End;)
    Tokens.push_back(Next);
  return Tokens;
}

HiddenCode::HiddenCode(const ASTContext &AST, SourceMap &Sources,
                       ArrayRef<SourceRange> Skipped)
    : AST(AST), Sources(Sources) {
  const SourceManager &SM = AST.getSourceManager();
  for (SourceRange Range : Skipped) {
    if (Sources.isLibrary(Range.getBegin()))
      continue;
    Location Extent = Sources.locate(Range.getBegin());
    Extent.Length = SM.getFileOffset(Range.getEnd()) - Extent.Offset;
    Regions.push_back({Extent, tokensOf(Range.getBegin(), Range.getEnd())});
  }
}

static StringRef wordAt(ArrayRef<Token> Tokens, size_t Index) {
  return Index < Tokens.size() && Tokens[Index].is(tok::raw_identifier)
             ? Tokens[Index].getRawIdentifier()
             : "";
}

llvm::StringSet<> HiddenCode::read(const Body &Code, const Location &Extent) {
  const SourceManager &SM = AST.getSourceManager();
  const Stmt *Whole = Code.Owner.getBody();
  if (!Whole || Code.Nodes.empty() || !Code.contains(Whole, Code.Nodes.back()))
    return {};
  llvm::DenseSet<SourceLocation> Shown;
  auto Show = [&](SourceLocation Name) {
    Shown.insert(SM.getSpellingLoc(Name));
  };
  for (const VarDecl *Local : Code.Locals)
    Show(Local->getLocation());
  for (const Stmt *S : Code.Nodes)
    if (isa<DeclRefExpr, MemberExpr>(S))
      Show(cast<Expr>(S)->getExprLoc());
    else if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      for (const LambdaCapture &Capture : Lambda->explicit_captures())
        Show(Capture.getLocation());

  llvm::StringSet<> Names;
  CharSourceRange Text = SM.getExpansionRange(Whole->getSourceRange());
  std::vector<Token> Tokens = tokensOf(Text.getBegin(), Text.getEnd());
  for (size_t Index = 0; Index + 2 < Tokens.size(); ++Index) {
    if (wordAt(Tokens, Index).empty() ||
        Shown.contains(Tokens[Index].getLocation()) ||
        Tokens[Index + 1].is(tok::coloncolon) ||
        (Index > 0 && Tokens[Index - 1].is(tok::coloncolon)))
      continue;
    Names.insert(wordAt(Tokens, Index));
    if (!Tokens[Index + 1].isOneOf(tok::period, tok::arrow))
      continue;
    Location Use = Sources.locate(Tokens[Index].getLocation());
    Use.Length = SM.getFileOffset(Tokens[Index + 2].getEndLoc()) - Use.Offset;
    if (holds(Extent, Use))
      Regions.push_back(
          {Use, ArrayRef(Tokens).slice(Index, 3), /*IsSkipped=*/false});
  }
  return Names;
}

void HiddenCode::notePlace(const ValueDecl &Place, const Location &Scope) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Place.getDeclContext());
  if (Place.getIdentifier())
    Sights[Place.getName()].push_back(
        {Scope, Class ? Class->getName() : "",
         Place.getDeclContext()->isFileContext()});
}

std::vector<Change> HiddenCode::unwrapUses() {
  std::vector<Change> All;
  for (const auto &[Extent, Tokens, IsSkipped] : Regions) {
    Change Own{Extent, Change::OfHiddenCode};
    llvm::StringSet<> Words;
    for (const Token &Next : Tokens)
      Words.insert(wordAt(Next, 0));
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
      Location Where = Sources.locate(
          Tokens[Member.empty() ? Index : Index + 2].getLocation());
      bool IsModules =
          Member.starts_with("named_") ||
          llvm::is_contained({"attr", "setattr", "hasattr", "forward",
                              "run_method", "get_method", "find_method",
                              "parameters", "buffers", "children", "modules",
                              "save", "is_training", "run", "execute"},
                             Member);
      if (IsModules || IsSkipped)
        Own.Unwrapped.push_back(
            {Where, IsModules ? "this build does not compile it"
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
