#ifndef TORCH_TIDY_TOOL_DRIVER_PARSE_H
#define TORCH_TIDY_TOOL_DRIVER_PARSE_H

#include "lib/config/Config.h"
#include "lib/core/ProjectRoot.h"
#include "lib/core/Summary.h"
#include "tool/driver/CompileJob.h"

namespace torch_tidy {

/// What came of one translation unit.
struct Unit {
  /// If there is a failure, this holds only the main file.
  Summary Contents;
  std::string Failure;
  /// The directive, such as "#ifdef USE_CUDA", that hid all of the file's code.
  std::string HiddenBy;
};

struct ParseRequest {
  const CompileJob &Job;
  const Config &Settings;
  const ProjectRoot &Root;
  bool SkipsLibraries = true;
};

/// Parses and summarises one translation unit. Call this in a worker.
Unit parse(const ParseRequest &Request);

Unit failedUnit(const CompileJob &Job, const ProjectRoot &Root,
                llvm::Error Reason);

} // namespace torch_tidy

#endif
