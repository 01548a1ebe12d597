#ifndef TORCH_TIDY_LIB_FORMATS_PT2_EXPORTED_H
#define TORCH_TIDY_LIB_FORMATS_PT2_EXPORTED_H

#include "lib/signature/EntryPoint.h"
#include "llvm/Support/Error.h"

namespace torch_tidy {

/// Fills in \p Entry from the graph that torch.export.save writes, with the
/// inputs and outputs that it would have once compiled.
llvm::Error readExported(std::string Json, EntryPoint &Entry);

} // namespace torch_tidy

#endif
