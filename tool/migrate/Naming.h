#ifndef TORCH_TIDY_TOOL_MIGRATE_NAMING_H
#define TORCH_TIDY_TOOL_MIGRATE_NAMING_H

#include "tool/migrate/Planner.h"

namespace torch_tidy::migrate {

/// The qualified name of the class for \p Model, which \p First holds. It also
/// chooses the file of \p Own, whose models are set. A header that was
/// generated from the same models is renewed, and no other file is overwritten.
llvm::Expected<std::string> nameClass(const Project &Code, const Request &Asked,
                                      const Signature &Model,
                                      const Place &First, const Layout &SoFar,
                                      Header &Own);

/// What a header's first line calls the models of \p Own.
std::vector<std::string> modelNames(const Header &Own);

} // namespace torch_tidy::migrate

#endif
