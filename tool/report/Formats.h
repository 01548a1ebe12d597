/// \file
/// A finished run, and the formats that print it, one to a source file.

#ifndef TORCH_TIDY_TOOL_REPORT_FORMATS_H
#define TORCH_TIDY_TOOL_REPORT_FORMATS_H

#include "lib/support/Inventory.h"
#include "tool/fix/Fixer.h"
#include "tool/report/Baseline.h"
#include "tool/report/Display.h"
#include "llvm/Support/JSON.h"

namespace torch_tidy {

struct ReportedFinding : Finding {
  std::string Fingerprint;
  FixState State = FixState::Offered;
};

struct AccessCounts {
  size_t Typed = 0, Verified = 0, Unverified = 0, Computed = 0;

  void add(AccessStatus Status);
  size_t total() const { return Typed + Verified + Unverified + Computed; }
};

/// "accesses: 1 typed, 2 verified, 3 unverified, 4 computed".
std::string toString(const AccessCounts &Counts);
/// The end of the closing line, for the files that load calls have bound.
std::string describeFound(llvm::ArrayRef<std::string> Files);

struct RunReport {
  const ProjectRoot &Root;
  const Sources &Files;
  std::vector<Symbol> MainFiles; ///< Sorted, each once.
  std::vector<ReportedFinding> Findings;
  std::vector<std::string> Problems;
  AccessCounts Accesses;
  bool HasBaseline = false;
  size_t KnownFindings = 0; ///< Those that the baseline kept out of Findings.
  Baseline NoLongerFound;
  std::vector<std::string> Warnings;
  std::vector<std::string> FoundFiles;
};

void printText(llvm::raw_ostream &OS, const RunReport &Run);
void printJson(llvm::raw_ostream &OS, const RunReport &Run);
void printSarif(llvm::raw_ostream &OS, const RunReport &Run);
void printGitHub(llvm::raw_ostream &OS, const RunReport &Run);
/// All that printGitHub annotates, as Markdown for a step's summary.
std::string stepSummary(const RunReport &Run);
void printGitLab(llvm::raw_ostream &OS, const RunReport &Run);
void printJUnit(llvm::raw_ostream &OS, const RunReport &Run);

/// The message, then each note and the fix on a line of its own, for a format
/// that has one text for a finding.
std::string messageWithNotes(const Finding &Found, const PathStyle &Path);

/// \name Attributes of the open object, shared by the JSON report and audit.
/// @{
void writeAttributes(llvm::json::OStream &JSON, const Location &Where,
                     const PathStyle &Path);
void writeAttributes(llvm::json::OStream &JSON, const Finding &Found,
                     const PathStyle &Path);
void writeAttributes(llvm::json::OStream &JSON, const AccessCounts &Counts);
/// @}

/// Writes \p Key as an array, with an object for each of \p Items.
template <typename Range, typename Writer>
void writeObjects(llvm::json::OStream &JSON, llvm::StringRef Key,
                  const Range &Items, Writer WriteAttributes) {
  JSON.attributeArray(Key, [&] {
    for (const auto &Item : Items)
      JSON.object([&] { WriteAttributes(Item); });
  });
}

} // namespace torch_tidy

#endif
