/// \file
/// Formats a migration, and writes it or shows it.

#ifndef TORCH_TIDY_TOOL_MIGRATE_OUTPUT_H
#define TORCH_TIDY_TOOL_MIGRATE_OUTPUT_H

#include "tool/migrate/Migration.h"

namespace torch_tidy::migrate {

/// Adds edits that lay out the changed lines as the nearest .clang-format says.
/// A file without one is left as it is.
llvm::Error formatChanges(Migration &Result, const ProjectRoot &Root);

std::string toDiff(const Migration &Result, const ProjectRoot &Root);

/// Changes every file, or none.
llvm::Error writeChanges(const Migration &Result, const ProjectRoot &Root);

} // namespace torch_tidy::migrate

#endif
