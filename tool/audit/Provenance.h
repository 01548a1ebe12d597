/// \file
/// What an audit was made from.

#ifndef TORCH_TIDY_TOOL_AUDIT_PROVENANCE_H
#define TORCH_TIDY_TOOL_AUDIT_PROVENANCE_H

#include <string>
#include <vector>

namespace torch_tidy {

struct InputOptions;
struct Project;

struct Provenance {
  static Provenance of(const Project &Code, const InputOptions &Input);

  std::string Version, Date;
  std::string Commit;      ///< Empty outside a git repository.
  bool IsModified = false; ///< A tracked file differs from that commit.
  /// As shell words. Those that cannot change a result are left out.
  std::vector<std::string> Options;
  std::vector<std::string> Configurations, Models;
  std::vector<std::string> BuildOptions; ///< Those that every command takes.
};

} // namespace torch_tidy

#endif
