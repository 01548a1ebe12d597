#include "tool/driver/parsing/Frontend.h"
#include "lib/support/LlvmCompat.h"
#include "lib/support/Text.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/BuryPointer.h"

using namespace clang;

namespace torch_tidy {
namespace {

class FirstError : public DiagnosticConsumer {
public:
  explicit FirstError(const ProjectRoot &Root) : Root(Root) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error || !Message.empty() ||
        isHarmless(Info.getID()))
      return;
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Message = placeOf(Info) + Text.str().str() + adviceFor(Info, Text);
  }

  std::string Message;

private:
  static bool isHarmless(unsigned Id) {
    switch (Id) {
    // Flags that suit the build's compiler or machine, and not ours.
    case diag::err_drv_unsupported_opt:
    case diag::err_drv_unsupported_opt_for_target:
    case diag::err_drv_unsupported_option_argument:
    case diag::err_drv_unsupported_option_argument_for_target:
    // Only a linker would miss a body that was not instantiated.
    case diag::err_undefined_internal_type:
      return true;
    default:
      return false;
    }
  }

  std::string placeOf(const Diagnostic &Info) const {
    if (Info.getLocation().isInvalid() || !Info.hasSourceManager())
      return "";
    const SourceManager &SM = Info.getSourceManager();
    SourceLocation Loc = SM.getFileLoc(Info.getLocation());
    StringRef File = SM.getFilename(Loc);
    if (File.empty())
      return "";
    return text("{0}:{1}:{2}: ", Root.relative(File),
                SM.getSpellingLineNumber(Loc), SM.getSpellingColumnNumber(Loc));
  }

  static const char *adviceFor(const Diagnostic &Info, StringRef Text) {
    if (Info.getID() == diag::err_pp_hash_error && Text.contains("C++"))
      return "; pass that standard as a flag, such as '-- -std=c++20'";
    if (Info.getID() != diag::err_pp_file_not_found)
      return "";
    auto Names = [&](std::initializer_list<StringRef> Prefixes) {
      return llvm::any_of(Prefixes, [&](StringRef Prefix) {
        return Text.drop_front().starts_with(Prefix);
      });
    };
    if (Names({"torch/torch.h", "torch/script.h", "torch/extension.h",
               "torch/all.h", "torch/library.h", "ATen/ATen.h"}))
      return "; pass --libtorch DIR, activate the Python environment that has "
             "torch, or pass -p BUILD_DIR";
    if (Names({"Python.h"}))
      return "; install Python's headers (python3-dev), or pass their folder "
             "as '-- -I DIR'";
    if (Names({"cuda", "cublas", "cusparse", "cusolver", "curand", "thrust/"}))
      return "; set CUDA_HOME to a CUDA toolkit, or pass '-- -I DIR'";
    return "; if the build generates it, build first; otherwise pass its "
           "folder as '-- -I DIR'";
  }

  const ProjectRoot &Root;
};

class InvocationTaker : public tooling::ToolAction {
public:
  InvocationTaker(InvocationUser Use, const ProjectRoot &Root)
      : Use(Use), Root(Root) {}

  bool runInvocation(std::shared_ptr<CompilerInvocation> Invocation,
                     FileManager *, std::shared_ptr<PCHContainerOperations>,
                     DiagnosticConsumer *Errors) override {
    Invocation->getFrontendOpts().DisableFree = true;
    // Without carets, Clang does not print its own count of errors.
    Invocation->getDiagnosticOpts().ShowCarets = false;
    Invocation->getLangOpts().SpellChecking = false;
    // So __FILE__, and with it a summary, is the same in every checkout.
    Invocation->getLangOpts().MacroPrefixMap.emplace(Root.directory() + "/",
                                                     "");
    return Use(std::move(Invocation), *Errors);
  }

private:
  InvocationUser Use;
  const ProjectRoot &Root;
};

} // namespace

IntrusiveRefCntPtr<FileManager>
makeFileManager(IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                ArrayRef<BuiltinFile> Replaced) {
  if (!Replaced.empty())
    Files = replaceFiles(std::move(Files), Replaced);
  return llvm::makeIntrusiveRefCnt<FileManager>(
      FileSystemOptions(), addFiles(std::move(Files), standInHeaders()));
}

// Most paths are absolute by now, so a deleted build folder may do no harm.
void enterDirectory(const CompileJob &Job) {
  std::ignore = llvm::sys::fs::set_current_path(Job.Directory);
}

llvm::Error withInvocation(const CompileJob &Job, const ProjectRoot &Root,
                           FileManager &Files, InvocationUser Use) {
  InvocationTaker Taker(Use, Root);
  FirstError Errors(Root);
  tooling::ToolInvocation Invocation(
      clangCommand(Job), &Taker, &Files,
      std::make_shared<PCHContainerOperations>());
  Invocation.setDiagnosticConsumer(&Errors);
  bool Succeeded = Invocation.run();
  if (!Errors.Message.empty())
    return llvm::createStringError(Errors.Message);
  return Succeeded ? llvm::Error::success()
                   : failure("Clang did not accept its compile command");
}

llvm::Error runFrontend(const CompileJob &Job, const ProjectRoot &Root,
                        FrontendAction &Action,
                        IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
                        ArrayRef<BuiltinFile> Replaced) {
  enterDirectory(Job);
  auto Manager = makeFileManager(std::move(Files), Replaced);
  return withInvocation(Job, Root, *Manager,
                        [&](std::shared_ptr<CompilerInvocation> Invocation,
                            DiagnosticConsumer &Errors) {
                          auto Compiler =
                              compat::makeCompiler<CompilerInstance>(
                                  std::move(Invocation), Manager, Errors);
                          bool Succeeded = Compiler->ExecuteAction(Action);
                          llvm::BuryPointer(std::move(Compiler));
                          return Succeeded;
                        });
}

} // namespace torch_tidy
