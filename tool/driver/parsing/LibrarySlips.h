#ifndef TORCH_TIDY_TOOL_DRIVER_PARSING_LIBRARYSLIPS_H
#define TORCH_TIDY_TOOL_DRIVER_PARSING_LIBRARYSLIPS_H

#include "lib/collect/LibraryFiles.h"
#include "clang/Basic/Diagnostic.h"

namespace clang {
class CompilerInstance;
class FunctionDecl;
} // namespace clang

namespace torch_tidy {

/// Holds back each error in the body of a library's template, which gcc reports
/// only once that is instantiated. Nothing can rest on a body that has no use.
class LibrarySlips : public clang::DiagnosticConsumer {
public:
  /// It passes the other errors on to the client that \p Compiler has now.
  explicit LibrarySlips(clang::CompilerInstance &Compiler);

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  /// Reports the error in the pattern of \p Instance, if that has one.
  void noteUse(const clang::FunctionDecl &Instance);

private:
  const clang::FunctionDecl *templateBeingParsed();

  clang::CompilerInstance &Compiler;
  clang::DiagnosticConsumer &Next;
  LibraryFiles Libraries;
  llvm::DenseMap<const clang::FunctionDecl *, clang::StoredDiagnostic> Held;
  bool IsReleasing = false;
};

} // namespace torch_tidy

#endif
