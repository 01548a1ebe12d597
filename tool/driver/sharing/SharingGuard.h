#ifndef TORCH_TIDY_TOOL_DRIVER_SHARING_SHARINGGUARD_H
#define TORCH_TIDY_TOOL_DRIVER_SHARING_SHARINGGUARD_H

#include "lib/collect/LibraryFiles.h"
#include "tool/driver/sharing/SharedHeaders.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class Decl;
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace torch_tidy {

/// Proves that a file means the same on shared headers as it does without.
///
/// The precompiled header puts all of its files before the first line. This
/// follows the file's own #includes to learn where each would really have come,
/// and finds a conflict unless
///   - the file includes them outside any declaration;
///   - no macro that is set before one comes is a name that they use;
///   - nothing before one comes uses a macro or a declaration from it; and
///   - nothing at all does, if it never comes.
class SharingGuard : public clang::PPCallbacks {
public:
  SharingGuard(clang::Preprocessor &PP, const HeaderManifest &Manifest,
               std::string &Conflict);

  /// Call this with each top-level declaration, and then call finish.
  void noteDeclaration(clang::Decl *D);
  void finish();

  /// Checks that \p Used would have been declared by \p Where.
  void checkUse(const clang::Decl *Used, clang::SourceLocation Where);

  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &,
                          llvm::StringRef Name, bool, clang::CharSourceRange,
                          clang::OptionalFileEntryRef File, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *Directive) override;
  void MacroUndefined(const clang::Token &Name,
                      const clang::MacroDefinition &Old,
                      const clang::MacroDirective *) override;
  void MacroExpands(const clang::Token &Name,
                    const clang::MacroDefinition &Macro, clang::SourceRange,
                    const clang::MacroArgs *) override {
    checkMacroUse(Name, Macro);
  }
  void Defined(const clang::Token &Name, const clang::MacroDefinition &Macro,
               clang::SourceRange) override {
    checkMacroUse(Name, Macro);
  }
  void Ifdef(clang::SourceLocation, const clang::Token &Name,
             const clang::MacroDefinition &Macro) override {
    checkMacroUse(Name, Macro);
  }
  void Ifndef(clang::SourceLocation, const clang::Token &Name,
              const clang::MacroDefinition &Macro) override {
    checkMacroUse(Name, Macro);
  }
  using PPCallbacks::Elifdef;
  void Elifdef(clang::SourceLocation, const clang::Token &Name,
               const clang::MacroDefinition &Macro) override {
    checkMacroUse(Name, Macro);
  }
  using PPCallbacks::Elifndef;
  void Elifndef(clang::SourceLocation, const clang::Token &Name,
                const clang::MacroDefinition &Macro) override {
    checkMacroUse(Name, Macro);
  }

private:
  /// A macro that the headers name, and that was set before they all came.
  struct ChangedMacro {
    const clang::MacroInfo *Precompiled;
    bool ByProject = false;
  };

  std::optional<unsigned> indexOf(clang::OptionalFileEntryRef File) const;
  std::optional<unsigned> fileAt(clang::SourceLocation Loc) const;
  bool isLibtorch(unsigned File);
  void reach(unsigned File, clang::SourceLocation At);
  void rejectIfMissing(std::optional<unsigned> File);
  void noteChange(const clang::Token &Name, const clang::MacroInfo *Old);
  void checkChangedMacros(unsigned File);
  void checkMacroUse(const clang::Token &Name,
                     const clang::MacroDefinition &Macro);
  void reject(std::string Reason);

  clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  LibraryFiles Libraries;
  const HeaderManifest &Manifest;
  std::string &Conflict;

  llvm::StringMap<unsigned> Indices;
  /// For each file, the #include that would have brought it, once there is one.
  std::vector<clang::SourceLocation> ReachedAt;
  /// The #includes that brought more of libtorch.
  std::vector<clang::SourceLocation> Arrivals;
  bool HasReachedAll = false;
  /// The files whose macros a library used before they came.
  llvm::SetVector<unsigned> UsedByLibraries;
  llvm::MapVector<const clang::IdentifierInfo *, ChangedMacro> Changed;
  std::vector<clang::Decl *> Declarations;
};

} // namespace torch_tidy

#endif
