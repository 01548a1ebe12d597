#include "tool/driver/parsing/LibrarySlips.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace torch_tidy {

LibrarySlips::LibrarySlips(CompilerInstance &Compiler)
    : Compiler(Compiler), Next(Compiler.getDiagnosticClient()),
      Libraries(Compiler.getSourceManager()) {
  Compiler.getDiagnostics().setErrorLimit(0);
}

const FunctionDecl *LibrarySlips::templateBeingParsed() {
  if (!Compiler.hasSema() || Compiler.getSema().inTemplateInstantiation())
    return nullptr;
  const FunctionDecl *Outermost = nullptr;
  for (const DeclContext *Scope = Compiler.getSema().CurContext; Scope;
       Scope = Scope->getLexicalParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      Outermost = Function;
  // A type or a constant may come from a body without any call of it.
  if (!Outermost || !Outermost->isTemplated() || Outermost->isInvalidDecl() ||
      Outermost->isConstexpr() ||
      Outermost->getReturnType()->getContainedDeducedType() ||
      !Libraries.contains(Outermost->getLocation()))
    return nullptr;
  return Outermost->getCanonicalDecl();
}

void LibrarySlips::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                    const Diagnostic &Info) {
  // After an error of syntax, the parser may skip past the end of the body.
  bool IsOfMeaning = Info.getID() >= diag::DIAG_START_SEMA &&
                     Info.getID() < diag::DIAG_START_ANALYSIS;
  if (const FunctionDecl *Template =
          Level == DiagnosticsEngine::Error && IsOfMeaning && !IsReleasing
              ? templateBeingParsed()
              : nullptr) {
    Held.try_emplace(Template, Level, Info);
    return;
  }
  Next.HandleDiagnostic(Level, Info);
  NumErrors = Next.getNumErrors();
}

void LibrarySlips::noteUse(const FunctionDecl &Instance) {
  const FunctionDecl *Pattern =
      Held.empty() ? nullptr : Instance.getTemplateInstantiationPattern();
  if (!Pattern)
    return;
  if (auto Slip = Held.find(Pattern->getCanonicalDecl()); Slip != Held.end()) {
    llvm::SaveAndRestore Releasing(IsReleasing, true);
    Compiler.getDiagnostics().Report(Slip->second);
  }
}

} // namespace torch_tidy
