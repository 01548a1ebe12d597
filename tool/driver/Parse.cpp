#include "tool/driver/Parse.h"
#include "checks/Engine.h"
#include "tool/driver/Frontend.h"
#include "tool/driver/LibrarySkipper.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace torch_tidy {
namespace {

/// Finds the first directive in the main file that hides code.
class HiddenCodeFinder : public PPCallbacks {
public:
  HiddenCodeFinder(const SourceManager &SM, std::string &Directive)
      : SM(SM), Directive(Directive) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (!Directive.empty() || !SM.isWrittenInMainFile(Range.getBegin()))
      return;
    StringRef Text = SM.getBufferData(SM.getMainFileID())
                         .slice(SM.getFileOffset(Range.getBegin()),
                                SM.getFileOffset(Range.getEnd()));
    if (Text.find_first_of(";{") != StringRef::npos)
      Directive = Text.split('\n').first.trim();
  }

private:
  const SourceManager &SM;
  std::string &Directive;
};

class Summariser : public LibrarySkipper {
public:
  Summariser(CompilerInstance &Compiler, const ParseRequest &Request,
             Unit &Result)
      : LibrarySkipper(Compiler.getSourceManager()), Compiler(Compiler),
        Request(Request), Result(Result) {}

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *D) override {
    if (Request.SkipsLibraries)
      LibrarySkipper::HandleCXXImplicitFunctionInstantiation(D);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    SeesCode |= llvm::any_of(Group, [&](const Decl *D) { return isCode(D); });
    return LibrarySkipper::HandleTopLevelDecl(Group) && !hasFailed();
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    if (hasFailed())
      return;
    Result.Contents = collect(AST, Request.Settings, Request.Root);
    if (SeesCode)
      Result.HiddenBy.clear();
  }

private:
  bool hasFailed() const {
    return Compiler.getDiagnosticClient().getNumErrors() != 0;
  }

  bool isCode(const Decl *D) const {
    if (!Compiler.getSourceManager().isInMainFile(D->getLocation()) ||
        isa<UsingDirectiveDecl, EmptyDecl>(D))
      return false;
    return !isa<NamespaceDecl, LinkageSpecDecl>(D) ||
           llvm::any_of(cast<DeclContext>(D)->decls(),
                        [&](const Decl *Member) { return isCode(Member); });
  }

  CompilerInstance &Compiler;
  const ParseRequest &Request;
  Unit &Result;
  bool SeesCode = false;
};

class SummariseAction : public ASTFrontendAction {
public:
  SummariseAction(const ParseRequest &Request, Unit &Result)
      : Request(Request), Result(Result) {}

  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.getFrontendOpts().SkipFunctionBodies = Request.SkipsLibraries;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<HiddenCodeFinder>(Compiler.getSourceManager(),
                                           Result.HiddenBy));
    return std::make_unique<Summariser>(Compiler, Request, Result);
  }

private:
  const ParseRequest &Request;
  Unit &Result;
};

} // namespace

Unit failedUnit(const CompileJob &Job, const ProjectRoot &Root,
                llvm::Error Reason) {
  Unit Result;
  Result.Contents.MainFile = Symbol(Root.relative(Job.File));
  Result.Failure = toString(std::move(Reason));
  return Result;
}

Unit parse(const ParseRequest &Request) {
  Unit Result;
  if (llvm::Error Problem =
          runFrontend(Request.Job, Request.Root,
                      std::make_unique<SummariseAction>(Request, Result),
                      llvm::vfs::getRealFileSystem()))
    return failedUnit(Request.Job, Request.Root, std::move(Problem));
  return Result;
}

} // namespace torch_tidy
