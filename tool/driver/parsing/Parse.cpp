#include "tool/driver/parsing/Parse.h"
#include "checks/Engine.h"
#include "tool/driver/parsing/Frontend.h"
#include "tool/driver/parsing/LibrarySkipper.h"
#include "tool/driver/parsing/LibrarySlips.h"
#include "tool/driver/sharing/SharingGuard.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace torch_tidy {
namespace {

void noteProjectFiles(const SourceManager &SM, const ProjectRoot &Root,
                      ParsedUnit &Parsed) {
  LibraryFiles Libraries(SM);
  llvm::MapVector<Symbol, uint64_t> Hashes;
  for (unsigned I = 1; I != SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    auto Start = SourceLocation::getFromRawEncoding(Entry.getOffset());
    if (!Entry.isFile() || Libraries.contains(Start))
      continue;
    StringRef Text = SM.getBufferData(SM.getFileID(Start));
    Hashes[Symbol(Root.relative(SM.getFilename(Start)))] =
        versionOf(Text, Root);
    Parsed.NamesRoot |= Text.contains(Root.directory());
  }
  for (auto [Path, Hash] : Hashes)
    Parsed.Result.Files.push_back({Path, Hash});
}

/// An edit that changes no code, and moves none, leaves this as it is.
std::string digestForLinking(Summary &Contents) {
  llvm::SaveAndRestore Hashed(Contents.Files);
  for (SourceFile &File : Contents.Files)
    File.Hash = 0;
  return digest(encode(Contents));
}

class Summariser : public LibrarySkipper {
public:
  Summariser(CompilerInstance &Compiler, const ParseRequest &Request,
             ParsedUnit &Parsed)
      : LibrarySkipper(Compiler.getSourceManager(), Request.SkipsLibraries),
        Compiler(Compiler), Request(Request), Parsed(Parsed),
        Result(Parsed.Result), Slips(new LibrarySlips(Compiler)) {
    Compiler.getDiagnostics().setClient(Slips, /*ShouldOwnClient=*/true);
    Preprocessor &PP = Compiler.getPreprocessor();
    auto Finder = std::make_unique<SkippedCode>(PP);
    Skipped = Finder.get();
    PP.addPPCallbacks(std::move(Finder));
    if (!Request.Headers)
      return;
    auto Callbacks = std::make_unique<SharingGuard>(
        PP, Request.Headers->manifest(), Result.Failure);
    Guard = Callbacks.get();
    PP.addPPCallbacks(std::move(Callbacks));
  }

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *D) override {
    Slips->noteUse(*D);
    LibrarySkipper::HandleCXXImplicitFunctionInstantiation(D);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group) {
      SeesCode = SeesCode || isCode(D);
      if (Guard)
        Guard->noteDeclaration(D);
    }
    return LibrarySkipper::HandleTopLevelDecl(Group) && !hasFailed();
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    if (Guard && !hasFailed())
      Guard->finish();
    if (hasFailed())
      return;
    // Listing the declarations would load those of the shared headers, which
    // are all a library's.
    if (Request.Headers)
      AST.getTranslationUnitDecl()->setHasExternalLexicalStorage(false);
    if (Request.Inspect)
      Result.Inspection = Request.Inspect(AST, Skipped->ranges());
    else
      Result.Contents = collect(AST, Request.Settings, Request.Root);
    noteProjectFiles(AST.getSourceManager(), Request.Root, Parsed);
    Result.Digest = digestForLinking(Result.Contents);
    Result.Hidden = Skipped->lines(Request.Root);
    if (!SeesCode)
      Result.HiddenBy = Skipped->firstDirective();
  }

private:
  bool hasFailed() const {
    return !Result.Failure.empty() ||
           Compiler.getDiagnosticClient().getNumErrors() != 0;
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
  ParsedUnit &Parsed;
  Unit &Result;
  LibrarySlips *Slips;
  SharingGuard *Guard = nullptr;
  bool SeesCode = false;
  const SkippedCode *Skipped = nullptr;
};

class SummariseAction : public ASTFrontendAction {
public:
  SummariseAction(const ParseRequest &Request, ParsedUnit &Parsed)
      : Request(Request), Parsed(Parsed) {}

  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.getFrontendOpts().SkipFunctionBodies = true;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<Summariser>(Compiler, Request, Parsed);
  }

private:
  const ParseRequest &Request;
  ParsedUnit &Parsed;
};

} // namespace

uint64_t versionOf(StringRef Text, const ProjectRoot &Root) {
  // Only at the start of a string: the root may be as short as "/src".
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, "\"" + Root.directory());
  return llvm::xxh3_64bits(llvm::join(Pieces, "\""));
}

Unit failedUnit(const CompileJob &Job, const ProjectRoot &Root,
                llvm::Error Reason) {
  Unit Result;
  Result.Contents.MainFile = Symbol(Root.relative(Job.File));
  Result.Failure = toString(std::move(Reason));
  return Result;
}

static llvm::Error parseShared(const ParseRequest &Request,
                               ParsedUnit &Parsed) {
  OpenHeaders &Headers = *Request.Headers;
  if (llvm::Error Problem =
          Headers.parse(Request.Job, [&](CompilerInstance &Compiler) {
            return std::make_unique<Summariser>(Compiler, Request, Parsed);
          }))
    return Problem;
  Parsed.Inputs = Headers.inputs();
  Parsed.Loaded = Headers.loaded();
  return llvm::Error::success();
}

static llvm::Error parseAlone(const ParseRequest &Request, ParsedUnit &Parsed) {
  auto Recorder = llvm::makeIntrusiveRefCnt<InputRecorder>();
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files = Recorder;
  if (!Request.RecordsInputs)
    Files = llvm::vfs::getRealFileSystem();
  SummariseAction Summarise(Request, Parsed);
  llvm::Error Problem = runFrontend(Request.Job, Request.Root, Summarise, Files,
                                    Request.Replaced);
  Parsed.Inputs = Recorder->inputs();
  return Problem;
}

ParsedUnit parse(const ParseRequest &Request) {
  ParsedUnit Parsed;
  if (llvm::Error Problem =
          (Request.Headers ? parseShared : parseAlone)(Request, Parsed))
    return {failedUnit(Request.Job, Request.Root, std::move(Problem))};
  return Parsed;
}

} // namespace torch_tidy
