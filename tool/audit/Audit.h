/// \file
/// How type-safe a codebase is, and where to start.

#ifndef TORCH_TIDY_TOOL_AUDIT_AUDIT_H
#define TORCH_TIDY_TOOL_AUDIT_AUDIT_H

#include "checks/Engine.h"
#include "tool/report/Formats.h"
#include "tool/report/Unverified.h"

namespace torch_tidy {

/// The accesses of one folder, or of one class.
struct AccessGroup {
  std::string Name; ///< Empty for the accesses that belong to no class.
  AccessCounts Accesses;
  /// What to add to the class, and how many accesses each would serve.
  std::map<std::string, size_t> Declarations;
};

struct Audit {
  /// \p Skipped says which files were left out without that being a problem.
  Audit(const Outcome &Result, llvm::ArrayRef<const Summary *> Summaries,
        const ProjectRoot &Root, std::vector<std::string> Skipped);

  const Outcome &Result;
  std::string Project;
  Sources Files;
  PathStyle Path;
  size_t FileCount;
  std::vector<std::string> Skipped;
  AccessCounts Accesses;
  /// Those with the most unverified accesses come first.
  std::vector<AccessGroup> Folders, Classes;
};

struct GpuVerdict {
  llvm::StringRef Name; ///< For programs.
  llvm::StringRef Sentence;
};

GpuVerdict verdictOn(const InventoryGpuPath &Path);
llvm::StringRef toString(AccessStatus Status);
llvm::StringRef toString(InventoryCommHook::Verdict Is);
/// "typed", "untyped" or "no typed form".
llvm::StringRef formOf(const InventoryHook &Hook);

std::string toJson(const Audit &Report);
std::string toHtml(const Audit &Report);
std::string toMarkdown(const Audit &Report);

} // namespace torch_tidy

#endif
