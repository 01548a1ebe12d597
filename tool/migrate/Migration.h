/// \file
/// Works out a whole migration, and proves that its result compiles. It writes
/// no file.

#ifndef TORCH_TIDY_TOOL_MIGRATE_MIGRATION_H
#define TORCH_TIDY_TOOL_MIGRATE_MIGRATION_H

#include "tool/migrate/Planner.h"

namespace torch_tidy::migrate {

struct FileChange {
  std::string Old; ///< Empty for a new file.
  std::vector<Edit> Edits;
  bool IsGenerated = false;
};

struct Migration {
  std::map<Symbol, FileChange> Files;
  /// Each place that has a new type, as "name: class".
  std::vector<Note> Places;
  size_t Typed = 0;              ///< The accesses that no longer take a name.
  std::vector<Note> ByName;      ///< The uses that stay as they were, and why.
  std::vector<std::string> Left; ///< As Layout::Left.
};

llvm::Expected<Migration> prepare(Project &Code, const Request &Asked);

} // namespace torch_tidy::migrate

#endif
