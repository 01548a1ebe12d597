#ifndef TORCH_TIDY_TOOL_DRIVER_PARSING_PARSE_H
#define TORCH_TIDY_TOOL_DRIVER_PARSING_PARSE_H

#include "lib/config/Config.h"
#include "lib/summary/Summary.h"
#include "lib/support/ProjectRoot.h"
#include "tool/driver/parsing/BuiltinFiles.h"
#include "tool/driver/parsing/SkippedCode.h"
#include "tool/driver/sharing/OpenHeaders.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace torch_tidy {

struct FileVersion {
  Symbol Path;
  uint64_t Hash = 0; ///< From versionOf.
};

/// A hash of \p Text that is the same in any checkout, even if it is a
/// generated header which names the checkout's folder.
uint64_t versionOf(llvm::StringRef Text, const ProjectRoot &Root);

/// What came of one translation unit.
struct Unit {
  /// If there is a failure, this holds only the main file.
  Summary Contents;
  /// Every project file that it read; the summary has only those that it cites.
  std::vector<FileVersion> Files;
  std::string Failure;
  /// The directive, such as "#ifdef USE_CUDA", that hid all of the file's code.
  std::string HiddenBy;
  std::string Inspection; ///< What an Inspector gave.
  std::vector<HiddenLine> Hidden;
  /// Of all that linking reads in Contents.
  std::string Digest;
};

/// Runs in the place of collect(). \p Hidden is what the preprocessor skipped.
using Inspector = std::function<std::string(
    clang::ASTContext &, llvm::ArrayRef<clang::SourceRange> Hidden)>;

struct ParseRequest {
  const CompileJob &Job;
  const Config &Settings;
  const ProjectRoot &Root;
  bool SkipsLibraries = true;
  bool RecordsInputs = false;
  /// If these do not suit the file, the parse fails and says why.
  OpenHeaders *Headers = nullptr;
  Inspector Inspect;
  llvm::ArrayRef<BuiltinFile> Replaced; ///< Read in the place of the disk's.
};

struct ParsedUnit {
  Unit Result;
  std::vector<Input> Inputs; ///< Beyond those of the shared headers.
  /// Whether a project file spells out the root, as an #include may.
  bool NamesRoot = false;
  DeclarationNumbers Loaded; ///< From the shared headers.
};

/// Parses and summarises one translation unit. Call this in a worker.
ParsedUnit parse(const ParseRequest &Request);

Unit failedUnit(const CompileJob &Job, const ProjectRoot &Root,
                llvm::Error Reason);

} // namespace torch_tidy

#endif
