/// \file
/// Chooses the places to migrate, and a class and a header for each.

#ifndef TORCH_TIDY_TOOL_MIGRATE_PLANNER_H
#define TORCH_TIDY_TOOL_MIGRATE_PLANNER_H

#include "tool/migrate/Places.h"

namespace torch_tidy::migrate {

struct Request {
  std::vector<std::string> Places; ///< As `bind` takes them; empty for all.
  std::string Class, Header;       ///< Empty to have them chosen.
};

struct Header {
  Symbol File;
  std::vector<std::string> Models; ///< As summaries name them.
  Needs Kept;                      ///< What typed code already uses of it.
};

struct Layout {
  Plan Agreed;
  std::vector<Header> Headers; ///< One for each class.
  std::vector<const Place *> Migrated;
  /// The bound places that stay as they are, and why.
  std::vector<std::string> Left;
};

/// No place in \p Blocked changes. With \p Spreads, one that only ever gets a
/// typed value is typed too.
llvm::Expected<Layout> plan(const Project &Code, const Request &Asked,
                            const ProjectPlaces &Places,
                            const std::map<Symbol, Note> &Blocked,
                            bool Spreads);

} // namespace torch_tidy::migrate

#endif
