#include "checks/Engine.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/xxhash.h"

namespace torch_tidy {

Summary collect(clang::ASTContext &AST, const Config &Options,
                const ProjectRoot &Root) {
  const clang::SourceManager &SM = AST.getSourceManager();
  clang::FileID Main = SM.getMainFileID();
  llvm::SmallString<256> Path(SM.getFileEntryRefForID(Main)->getName());
  SM.getFileManager().makeAbsolutePath(Path);
  Summary Result;
  Result.MainFile = Symbol(Root.relative(Path));
  Result.Files = {{Result.MainFile, llvm::xxh3_64bits(SM.getBufferData(Main))}};
  return Result;
}

Outcome decide(llvm::ArrayRef<const Summary *> Summaries, const Config &Options,
               const ProjectRoot &Root, Coverage Covered) {
  Outcome Result;
  for (const Summary *Unit : Summaries)
    llvm::append_range(Result.Findings, Unit->Findings);
  sortAndMerge(Result.Findings);
  return Result;
}

} // namespace torch_tidy
