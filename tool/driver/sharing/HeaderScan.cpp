#include "tool/driver/sharing/HeaderScan.h"
#include "lib/collect/LibraryFiles.h"
#include "tool/driver/parsing/Frontend.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;
namespace path = llvm::sys::path;

namespace torch_tidy {
namespace {

class IncludeWatcher : public PPCallbacks {
public:
  IncludeWatcher(SourceManager &SM, HeaderScan &Result)
      : SM(SM), Libraries(SM), Result(Result) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!File || SM.isFileOverridden(*File) ||
        SM.isMainFile(File->getFileEntry()))
      return;
    bool IsLibtorch =
        isShareable(Name) &&
        Libraries.containsDirectory(path::parent_path(File->getName()));
    bool IsStandard = SrcMgr::isSystem(Kind) && !path::has_extension(Name);
    if (IsLibtorch)
      Result.Names.push_back(Name.str());
    if (IsLibtorch || IsStandard)
      SM.overrideFileContents(*File, llvm::MemoryBuffer::getMemBuffer(""));
  }

private:
  SourceManager &SM;
  LibraryFiles Libraries;
  HeaderScan &Result;
};

class ScanAction : public PreprocessOnlyAction {
public:
  explicit ScanAction(HeaderScan &Result) : Result(Result) {}

  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(
        std::make_unique<IncludeWatcher>(PP.getSourceManager(), Result));
    PP.SetMacroExpansionOnlyInDirectives();
    PP.SetSuppressIncludeNotFoundError(true);
    Compiler.getDiagnostics().setSuppressAllDiagnostics(true);
    for (const DirectoryLookup &Folder :
         PP.getHeaderSearchInfo().search_dir_range())
      Result.IncludeFolders.push_back(Folder.getName().str());
    return true;
  }

private:
  HeaderScan &Result;
};

} // namespace

bool isShareable(StringRef Name) {
  static constexpr StringRef Libraries[] = {
      "torch", "ATen", "c10", "caffe2", "pybind11", "nanobind", "Python.h"};
  return llvm::is_contained(Libraries, Name.split('/').first);
}

HeaderScan scanHeaders(const CompileJob &Job, const ProjectRoot &Root) {
  HeaderScan Result;
  ScanAction Scan(Result);
  // The parse reports any error.
  consumeError(runFrontend(Job, Root, Scan, llvm::vfs::getRealFileSystem()));
  return Result;
}

} // namespace torch_tidy
