/// \file
/// How type-safe a codebase is, and where to start. Each sentence that depends
/// on the analysis is made here, so that every format says the same.

#ifndef TORCH_TIDY_TOOL_AUDIT_AUDIT_H
#define TORCH_TIDY_TOOL_AUDIT_AUDIT_H

#include "tool/audit/Comparison.h"
#include "tool/audit/Completeness.h"
#include "tool/audit/Provenance.h"
#include "tool/audit/SourceUrl.h"
#include "tool/report/Unverified.h"

namespace torch_tidy {

/// The accesses of one folder, or of one class.
struct AccessGroup {
  std::string Name; ///< Empty for the accesses that belong to no class.
  Tally Accesses;
  size_t Findings = 0; ///< Of a folder.
  /// What to add to the class, and how many accesses each would serve.
  std::map<std::string, size_t> Declarations;
  std::set<std::string> Omissions; ///< The names that get none, and why.
  std::set<std::string> Commands;  ///< That migrate the class.
};

/// A thing to do next.
struct Action {
  llvm::StringRef Kind; ///< For programs.
  std::string Title, Gain;
  std::string Code; ///< To run, or to paste.
};

struct GpuVerdict {
  llvm::StringRef Name; ///< For programs.
  std::string Sentence;
};

struct Audit {
  /// \p Skipped says what was left out without that being a problem.
  Audit(const Outcome &Result, llvm::ArrayRef<const Summary *> Summaries,
        const ProjectRoot &Root, std::vector<std::string> Skipped,
        Completeness Covered = {}, Provenance Origin = {});

  std::string headline() const;
  GpuVerdict verdictOn(const InventoryGpuPath &Path) const;
  /// That there is no \p Thing, as far as the run can tell.
  std::string none(llvm::StringRef Thing) const;
  std::string noModel() const;
  std::string migration(Symbol Place) const;
  /// Whether \p Found, one of the result's, is not in the audit compared with.
  bool isNew(const Finding &Found) const {
    return Compared && Compared->IsNew[&Found - Result.Findings.data()];
  }

  const Outcome &Result;
  std::string Project;
  Sources Files;
  PathStyle Path;
  std::vector<std::string> Skipped;
  Completeness Covered;
  Provenance Origin;
  /// What the shares count: the run's accesses, and each other use of a module
  /// that is proved to fail.
  std::vector<InventoryAccess> Counted;
  Tally Accesses;
  /// The worst come first.
  std::vector<AccessGroup> Folders, Classes;
  /// Their doubts include the code that was not read.
  std::vector<InventoryModel> Models;
  std::vector<UnreadModel> Unread;
  std::vector<Action> Actions;
  SourceUrl Link;
  std::optional<Comparison> Compared;
};

/// In the order in which to do them.
std::vector<Action> planActions(const Audit &Report);
std::vector<InventoryModel> withUnreadCode(std::vector<InventoryModel> Models,
                                           const Audit &Report);

llvm::StringRef statusOf(const InventoryAccess &Access);
/// Whether \p Access may be on a bound model and is not proved, although the
/// shares of its class, which has no model, do not say so.
bool isUncountedDoubt(const InventoryAccess &Access);
/// "used", "unknown" or "unused".
llvm::StringRef stateOf(const ModelMember &Member);
/// "The code uses 3 of 5 members; 2 are unused."
std::string describeUse(const InventoryModel &Model);
llvm::StringRef toString(InventoryCommHook::Verdict Is);
/// "typed", "untyped" or "no typed form".
llvm::StringRef formOf(const InventoryHook &Hook);

std::string toJson(const Audit &Report);
std::string toHtml(const Audit &Report);
std::string toMarkdown(const Audit &Report);

} // namespace torch_tidy

#endif
