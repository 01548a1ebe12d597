/// \file
/// What a run did not look at, which bounds all that an audit can say.

#ifndef TORCH_TIDY_TOOL_AUDIT_COMPLETENESS_H
#define TORCH_TIDY_TOOL_AUDIT_COMPLETENESS_H

#include "tool/driver/running/Analysis.h"
#include <set>

namespace torch_tidy {

/// The things that were left out for one reason.
struct Gap {
  llvm::StringRef Kind; ///< For programs.
  size_t Count;
  std::string Text;
  std::vector<std::string> Items;
};

struct Completeness {
  static Completeness of(Project &Code);

  /// "1 of 3 files analysed; 2 hidden by WITH_CUDA".
  std::string summary() const;
  /// Whether no code of the project's went unread.
  bool seesAllCode() const {
    return !HasBlindSpot && Unparsed.empty() && Hidden.empty();
  }

  size_t Analysed = 0, Total = 0;
  std::vector<Gap> OfSources; ///< They add up to what is not Analysed.
  std::vector<Gap> Others;
  /// The files that are not excluded, and of which only the text is known.
  std::vector<Symbol> Unparsed;
  std::set<Symbol> Read; ///< By the sources that were parsed.
  /// The unqualified names of the variables and members that hold models.
  llvm::DenseSet<llvm::StringRef> Holders;
  bool HasBlindSpot = false;  ///< Some code that was parsed was not followed.
  std::set<Symbol> Unchecked; ///< The sources and headers in any gap.
  /// The lines that no translation unit compiles.
  std::vector<HiddenLine> Hidden;
  std::set<std::string> ChecksOff; ///< In at least one source.
  bool IsLinked = true;
};

} // namespace torch_tidy

#endif
