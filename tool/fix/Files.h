/// \file
/// Writes a file whole or not at all.

#ifndef TORCH_TIDY_TOOL_FIX_FILES_H
#define TORCH_TIDY_TOOL_FIX_FILES_H

#include "llvm/Support/Error.h"
#include <csignal>
#include <memory>

namespace torch_tidy {

/// Holds back signals for as long as it lives.
class Uninterrupted {
public:
  Uninterrupted() {
    sigset_t All;
    sigfillset(&All);
    pthread_sigmask(SIG_BLOCK, &All, &Previous);
  }
  ~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &Previous, nullptr); }

private:
  sigset_t Previous;
};

/// A file's new contents, waiting beside it. Unless it is committed, it is
/// removed, on an interrupt too.
class StagedFile {
public:
  /// Follows a symbolic link at \p Path, and copies the file's permissions.
  /// Refuses a read-only file. An error gives only the cause.
  static llvm::Expected<std::unique_ptr<StagedFile>>
  create(llvm::StringRef Path, llvm::StringRef Bytes);
  /// Likewise for a source, which must not have other hard links.
  static llvm::Expected<std::unique_ptr<StagedFile>>
  createEdited(llvm::StringRef Path, llvm::StringRef Bytes);
  ~StagedFile();

  llvm::Error commit();

private:
  StagedFile() = default;

  std::string Target;
  std::string Temporary;
};

inline bool isStandardOutput(llvm::StringRef Path) {
  return Path.empty() || Path == "-";
}

/// Writes \p Bytes to a file, a device or standard output, creating folders as
/// needed.
llvm::Error writeOutput(llvm::StringRef Path, llvm::StringRef Bytes);

} // namespace torch_tidy

#endif
