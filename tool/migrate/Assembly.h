#ifndef TORCH_TIDY_TOOL_MIGRATE_ASSEMBLY_H
#define TORCH_TIDY_TOOL_MIGRATE_ASSEMBLY_H

#include "tool/migrate/Migration.h"

namespace torch_tidy::migrate {

/// Gathers \p Changes by file, and adds each header and the lines that include
/// it.
llvm::Expected<Migration> assemble(Project &Code, const Layout &Plan,
                                   llvm::ArrayRef<Change> Changes);

} // namespace torch_tidy::migrate

#endif
