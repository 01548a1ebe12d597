#include "lib/collect/Generated.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/LiteralSupport.h"

using namespace clang;

namespace torch_tidy {

/// The tokens of \p Defined after its parameters.
static std::vector<Token> tokensOf(const FunctionDecl &Defined) {
  const ASTContext &AST = Defined.getASTContext();
  const SourceManager &SM = AST.getSourceManager();
  auto [File, Offset] = SM.getDecomposedExpansionLoc(Defined.getLocation());
  StringRef Text = SM.getBufferData(File);
  Lexer Reader(SM.getLocForStartOfFile(File), AST.getLangOpts(), Text.begin(),
               Text.begin() + Offset, Text.end());
  std::vector<Token> Tokens;
  bool IsPastParameters = false;
  int Depth = 0;
  for (Token Next; !Reader.LexFromRawLexer(Next);) {
    if (IsPastParameters)
      Tokens.push_back(Next);
    Depth += Next.isOneOf(tok::l_paren, tok::l_brace);
    Depth -= Next.isOneOf(tok::r_paren, tok::r_brace);
    IsPastParameters |= Depth == 0 && Next.is(tok::r_paren);
    if (Depth == 0 && Next.isOneOf(tok::r_brace, tok::semi))
      break;
  }
  return Tokens;
}

static std::vector<GeneratedStatement> bodyOf(const FunctionDecl &Defined) {
  const ASTContext &AST = Defined.getASTContext();
  std::vector<Token> Tokens = tokensOf(Defined);
  std::vector<GeneratedStatement> Body(1);
  for (ArrayRef<Token> Rest = Tokens; !Rest.empty();) {
    ArrayRef<Token> Literal = Rest.take_while(
        [](const Token &Next) { return Next.is(tok::string_literal); });
    if (!Literal.empty())
      Body.back().Strings.emplace_back(
          StringLiteralParser(Literal, AST.getSourceManager(),
                              AST.getLangOpts(), AST.getTargetInfo())
              .GetString());
    else if (Rest.size() > 2 &&
             Rest[0].isOneOf(tok::period, tok::arrow, tok::coloncolon) &&
             Rest[1].is(tok::raw_identifier) &&
             Rest[2].isOneOf(tok::l_paren, tok::less))
      Body.back().Calls.emplace_back(Rest[1].getRawIdentifier());
    else if (Rest[0].is(tok::semi))
      Body.emplace_back();
    Rest = Rest.drop_front(std::max<size_t>(Literal.size(), 1));
  }
  llvm::erase_if(
      Body, [](const GeneratedStatement &Next) { return Next.Calls.empty(); });
  return Body;
}

GeneratedClass describeGenerated(Names &Ids, const TagDecl &Written,
                                 CppType &Described) {
  GeneratedClass Result{Described.Id,
                        Ids.Sources.pathOf(Written.getLocation())};
  for (const Decl *Member : Written.decls()) {
    const auto *Named = dyn_cast<ValueDecl>(Member);
    if (!Named || Named->isImplicit())
      continue;
    GeneratedMember Own{Symbol(Named->getIdentifier() ? Named->getName() : "")};
    if (!isa<EnumConstantDecl>(Named))
      Own.Type = Ids.idOf(Named->getType());
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Named)) {
      if (const FunctionDecl *Defined = Method->getDefinition())
        Own.Body = bodyOf(*Defined);
      QualType Wrapped = Method->getReturnType().getNonReferenceType();
      if (Own.Name.text() == "unwrap" && Wrapped->isRecordType())
        Described.Bases = {Ids.idOf(Wrapped)};
      // A package of several models wraps what each of them does.
      if (const CXXRecordDecl *Part = Wrapped->getAsCXXRecordDecl();
          Described.Bases.empty() && Part && Part->getParent() == &Written)
        for (const CXXMethodDecl *Inner : Part->methods())
          if (Inner->getIdentifier() && Inner->getName() == "unwrap")
            Described.Bases = {
                Ids.idOf(Inner->getReturnType().getNonReferenceType())};
    }
    Result.Members.push_back(std::move(Own));
  }
  return Result;
}

} // namespace torch_tidy
