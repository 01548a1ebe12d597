/// \file
/// The checks as a clang-tidy module. The engine runs once for a translation
/// unit, and each check that the host enabled reports its own share.

#include "checks/Catalogue.h"
#include "checks/Engine.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "lib/support/LlvmCompat.h"
#include TORCH_TIDY_MODULE_REGISTRY_H
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace clang::tidy;

namespace torch_tidy {
namespace {

/// What the engine made of one translation unit.
struct UnitResult {
  std::optional<ProjectRoot> Root;
  Outcome Decided;

  void analyse(ASTContext &AST);
  SourceLocation locate(const SourceManager &SM, const Location &Where) const;
};

void UnitResult::analyse(ASTContext &AST) {
  const SourceManager &SM = AST.getSourceManager();
  SmallString<256> Path(SM.getFileEntryRefForID(SM.getMainFileID())->getName());
  SM.getFileManager().makeAbsolutePath(Path);
  std::string Folder = llvm::sys::path::parent_path(canonicalPath(Path)).str();
  Expected<Config> Options = Config{"", Folder};
  if (std::optional<std::string> File = findConfig(Folder); Options && File)
    Options = readConfig(*File, checkNames());
  Root.emplace(Options ? Options->Directory : Folder);
  if (!Options) {
    Decided.Problems.push_back(toString(Options.takeError()));
    return;
  }
  Summary Seen = collect(AST, *Options, *Root);
  Decided = decide({&Seen}, *Options, *Root, Coverage::Partial);
}

SourceLocation UnitResult::locate(const SourceManager &SM,
                                  const Location &Where) const {
  OptionalFileEntryRef File =
      SM.getFileManager().getOptionalFileRef(Root->absolute(Where.File.text()));
  FileID Id = File ? SM.translateFile(*File) : FileID();
  return Id.isValid() ? SM.getComposedLoc(Id, Where.Offset) : SourceLocation();
}

class EngineCheck : public ClangTidyCheck {
public:
  EngineCheck(StringRef Name, ClangTidyContext *Host)
      : ClangTidyCheck(Name, Host), Name(Name), Host(*Host) {}

  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }
  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    // The checks of one translation unit live together, on one thread.
    static thread_local std::pair<const void *, std::weak_ptr<UnitResult>> Last;
    if (Last.first == Finder)
      Shared = Last.second.lock();
    if (!Shared)
      Last = {Finder, Shared = std::make_shared<UnitResult>()};
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }
  void check(const ast_matchers::MatchFinder::MatchResult &Match) override;

private:
  bool hostHides(const SourceManager &SM, SourceLocation Loc) const;
  std::vector<FixItHint> hints(const SourceManager &SM,
                               const Fix &Repair) const;
  void emit(const SourceManager &SM, const Finding &Found, SourceLocation Loc);

  Symbol Name;
  ClangTidyContext &Host;
  std::shared_ptr<UnitResult> Shared;
};

bool EngineCheck::hostHides(const SourceManager &SM, SourceLocation Loc) const {
  if (SM.isInMainFile(Loc))
    return false;
  // Only an editor asks for self-contained diagnostics.
  std::string Filter = Host.getOptions().HeaderFilterRegex.value_or("");
  return areDiagsSelfContained() || Filter.empty() ||
         !llvm::Regex(Filter).match(SM.getFilename(Loc));
}

std::vector<FixItHint> EngineCheck::hints(const SourceManager &SM,
                                          const Fix &Repair) const {
  std::vector<FixItHint> Hints;
  for (const Edit &Change : Repair.Edits) {
    SourceLocation Start = Shared->locate(SM, Change.Range);
    if (Start.isInvalid())
      return {};
    Hints.push_back(FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(
            Start, Start.getLocWithOffset(Change.Range.Length)),
        Change.Text));
  }
  return Hints;
}

void EngineCheck::emit(const SourceManager &SM, const Finding &Found,
                       SourceLocation Loc) {
  const std::optional<Fix> &Repair = Found.Repair;
  diag(Loc, "%0") << Found.Message
                  << (Repair && Repair->IsSafe ? hints(SM, *Repair)
                                               : std::vector<FixItHint>());
  for (const Note &Next : Found.Notes) {
    SourceLocation At = Shared->locate(SM, Next.Where);
    diag(At.isValid() && Next.Where != Found.Where ? At : Loc, "%0",
         DiagnosticIDs::Note)
        << Next.Message;
  }
  if (Repair && !Repair->IsSafe)
    diag(Loc, "unsafe fix: %0", DiagnosticIDs::Note)
        << Repair->Description << hints(SM, *Repair);
}

void EngineCheck::check(const ast_matchers::MatchFinder::MatchResult &Match) {
  const SourceManager &SM = *Match.SourceManager;
  if (!Shared->Root) {
    Shared->analyse(*Match.Context);
    for (const std::string &Problem : Shared->Decided.Problems)
      diag(SM.getLocForStartOfFile(SM.getMainFileID()), "%0",
           DiagnosticIDs::Error)
          << Problem;
  }
  for (const Finding &Found : Shared->Decided.Findings) {
    SourceLocation Loc = Shared->locate(SM, Found.Where);
    if (Found.Check != Name || Loc.isInvalid())
      continue;
    emit(SM, Found, Loc);
    if (hostHides(SM, Loc))
      for (const Location &Echo : Found.Echoes)
        if (SourceLocation At = Shared->locate(SM, Echo);
            At.isValid() && SM.isInMainFile(At))
          emit(SM, Found, At);
  }
}

class TorchModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    for (const CheckInfo &Check : allChecks())
      Factories.registerCheck<EngineCheck>(Check.Name);
  }
};

const ClangTidyModuleRegistry::Add<TorchModule>
    Registered("torch-module", "Type-safety checks for C++ that uses PyTorch.");

} // namespace
} // namespace torch_tidy
