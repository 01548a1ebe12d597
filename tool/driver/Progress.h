#ifndef TORCH_TIDY_TOOL_DRIVER_PROGRESS_H
#define TORCH_TIDY_TOOL_DRIVER_PROGRESS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

namespace torch_tidy {

/// One line on standard error that is rewritten as files are done, if that is
/// a terminal.
class Progress {
public:
  /// If \p IsVerbose, each step also leaves a line of its own.
  Progress(size_t Total, bool IsVerbose);
  Progress(const Progress &) = delete;
  ~Progress();

  void show(const llvm::Twine &Activity);
  void note(const llvm::Twine &Step);
  void fileDone(llvm::StringRef File, llvm::StringRef Method);

private:
  size_t Total;
  size_t Done = 0;
  bool IsVerbose;
  bool IsVisible;
};

/// Tells the user of something that does not fail the run.
void warn(const llvm::Twine &Message);

} // namespace torch_tidy

#endif
