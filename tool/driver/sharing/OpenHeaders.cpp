#include "tool/driver/sharing/OpenHeaders.h"
#include "lib/support/LlvmCompat.h"
#include "lib/support/Text.h"
#include "tool/driver/parsing/Frontend.h"
#include "tool/driver/sharing/SparingReader.h"
#include "clang/Basic/Stack.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Parse/ParseAST.h"
#include "clang/Serialization/ASTDeserializationListener.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace clang;

namespace torch_tidy {

/// As options, the macros by which -fPIC and its kin show.
static std::vector<std::pair<std::string, bool>>
macrosOfCodeModel(const LangOptions &Language) {
  std::vector<std::pair<std::string, bool>> Macros;
  for (StringRef Name : {"__PIC__", "__pic__", "__PIE__", "__pie__"}) {
    Macros.emplace_back(Name, /*IsUndefinition=*/true);
    if (Language.PICLevel &&
        (Language.PIE || Name.equals_insensitive("__pic__")))
      Macros.emplace_back(text("{0}={1}", Name, +Language.PICLevel), false);
  }
  return Macros;
}

class OpenHeaders::Reading : public ASTDeserializationListener {
public:
  Reading(const SharedHeaders &Headers, ArrayRef<BuiltinFile> Replaced)
      : Recorder(new InputRecorder(Headers.manifest().Inputs)),
        Files(makeFileManager(Headers.addSource(Recorder), Replaced)) {
    Recorder->ignore(Headers.path());
  }

  ~Reading() override {
    if (IsBegun)
      Action.EndSourceFile();
  }

  /// Does what Clang does before it parses, with an empty source.
  bool begin(const SharedHeaders &Headers,
             std::shared_ptr<CompilerInvocation> Invocation) {
    Invocation->getFrontendOpts().DisableFree = false;
    PreprocessorOptions &Options = Invocation->getPreprocessorOpts();
    Options.ImplicitPCHInclude = Headers.path();
    // Clang would go by file times; we have compared contents.
    Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
    FrontendInputFile Empty(llvm::MemoryBufferRef("", "<empty>"),
                            Invocation->getFrontendOpts().Inputs[0].getKind(),
                            /*IsSystem=*/true);
    Compiler = compat::makeCompiler<CompilerInstance>(std::move(Invocation),
                                                      Files, Complaints);
    noteBottomOfStack();
    IsBegun =
        Compiler->createTarget() && Action.BeginSourceFile(*Compiler, Empty);
    if (!IsBegun)
      return false;
    readSparingly(*Compiler, Headers.manifest().Instances);
    return Complaints.getNumErrors() == 0;
  }

  /// Takes from \p Own all that libraryFlags() leaves out, and its source.
  bool adopt(const CompilerInvocation &Own) {
    Preprocessor &PP = Compiler->getPreprocessor();
    Compiler->getLangOpts().IsHeaderFile = Own.getLangOpts().IsHeaderFile;
    Compiler->getHeaderSearchOpts() = Own.getHeaderSearchOpts();
    ApplyHeaderSearchOptions(PP.getHeaderSearchInfo(),
                             Compiler->getHeaderSearchOpts(), PP.getLangOpts(),
                             Compiler->getTarget().getTriple());
    PreprocessorOptions &Options = Compiler->getPreprocessorOpts();
    PreprocessorOptions Precompiled = Options;
    Options.Macros = macrosOfCodeModel(Own.getLangOpts());
    llvm::append_range(Options.Macros, Own.getPreprocessorOpts().Macros);
    Options.Includes = Own.getPreprocessorOpts().Includes;
    PP.setPredefines(
        compat::predefinesBeyond(SimpleASTReaderListener(PP), Precompiled));
    Compiler->getASTReader()->setDeserializationListener(this);
    return Compiler->InitializeSourceManager(Own.getFrontendOpts().Inputs[0]);
  }

  void DeclRead(GlobalDeclID Number, const Decl *) override {
    Loaded.push_back(Number.getRawValue());
  }

  IntrusiveRefCntPtr<InputRecorder> Recorder;
  IntrusiveRefCntPtr<FileManager> Files;
  DiagnosticConsumer Complaints;
  std::unique_ptr<CompilerInstance> Compiler;
  DeclarationNumbers Loaded;

private:
  SyntaxOnlyAction Action;
  bool IsBegun = false;
};

OpenHeaders::OpenHeaders(std::shared_ptr<const SharedHeaders> Headers,
                         const ProjectRoot &Root,
                         ArrayRef<BuiltinFile> Replaced)
    : Headers(std::move(Headers)), Root(Root), Replaced(Replaced) {}

OpenHeaders::~OpenHeaders() = default;

llvm::Error OpenHeaders::open() {
  if (Opened)
    return llvm::Error::success();
  Opened = std::make_unique<Reading>(*Headers, Replaced);
  return withInvocation(Headers->job(), Root, *Opened->Files,
                        [&](std::shared_ptr<CompilerInvocation> Invocation,
                            DiagnosticConsumer &) {
                          return Opened->begin(*Headers, std::move(Invocation));
                        });
}

llvm::Error OpenHeaders::parse(const CompileJob &Job,
                               ConsumerMaker MakeConsumer) {
  enterDirectory(Job);
  if (llvm::Error Problem = open())
    return Problem;
  CompilerInstance &Compiler = *Opened->Compiler;
  return withInvocation(
      Job, Root, *Opened->Files,
      [&](const std::shared_ptr<CompilerInvocation> &Own,
          DiagnosticConsumer &Errors) {
        Compiler.getDiagnostics().setClient(&Errors, /*ShouldOwnClient=*/false);
        if (!Opened->adopt(*Own))
          return false;
        Compiler.setASTConsumer(MakeConsumer(Compiler));
        Compiler.createSema(TU_Complete, /*CompletionConsumer=*/nullptr);
        ParseAST(Compiler.getSema(), /*PrintStats=*/false,
                 /*SkipFunctionBodies=*/true);
        return true;
      });
}

std::vector<Input> OpenHeaders::inputs() const {
  return Opened->Recorder->inputs();
}

DeclarationNumbers OpenHeaders::loaded() const { return Opened->Loaded; }

void OpenHeaders::learn(ArrayRef<uint64_t> Loaded) {
  // Each worker starts with all that is loaded here, so the rare stay out.
  constexpr unsigned RarestIsOneIn = 4;
  ++Parses;
  DeclarationNumbers Common;
  for (uint64_t Number : Loaded)
    if (unsigned Users = ++Demand[Number];
        Users > 1 && Users * RarestIsOneIn >= Parses)
      Common.push_back(Number);
  if (Common.empty() || !CanLearn)
    return;
  // A crash of Clang's must cost no more here than it does in a worker.
  llvm::CrashRecoveryContext::Enable();
  CanLearn = false;
  llvm::CrashRecoveryContext().RunSafely([&] {
    if (errorToBool(open()))
      return;
    for (uint64_t Number : Common)
      Opened->Compiler->getASTReader()->GetDecl(GlobalDeclID(Number));
    CanLearn = Opened->Complaints.getNumErrors() == 0;
  });
  llvm::CrashRecoveryContext::Disable();
  if (!CanLearn)
    llvm::BuryPointer(std::move(Opened));
}

} // namespace torch_tidy
