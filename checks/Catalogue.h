#ifndef TORCH_TIDY_CHECKS_CATALOGUE_H
#define TORCH_TIDY_CHECKS_CATALOGUE_H

#include "lib/support/Finding.h"
#include "llvm/ADT/ArrayRef.h"

namespace torch_tidy {

class CheckContext;

namespace checks {
#define CHECK(Name, Level, Function, Headline) void Function(CheckContext &);
#include "checks/Checks.def"
} // namespace checks

struct CheckInfo {
  llvm::StringLiteral Name;
  Severity Level;               ///< The highest that it reports by default.
  llvm::StringLiteral Headline; ///< What it finds, in one line.
  llvm::StringRef Page;         ///< Its page of the manual, in Markdown.
  void (*Decide)(CheckContext &);
};

/// Every check. This feeds registration, `explain` and the reports.
llvm::ArrayRef<CheckInfo> allChecks();

const CheckInfo *findCheck(llvm::StringRef Name);
std::vector<std::string> checkNames();

} // namespace torch_tidy

#endif
