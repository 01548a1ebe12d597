#ifndef TORCH_TIDY_LIB_FORMATS_TORCHSCRIPT_ARCHIVE_H
#define TORCH_TIDY_LIB_FORMATS_TORCHSCRIPT_ARCHIVE_H

#include "lib/formats/Zip.h"
#include "lib/signature/Signature.h"

namespace torch_tidy {

/// Limits on an archive's code, unpacked. Weights are never read.
constexpr uint64_t MaxSourceBytes = uint64_t{16} << 20;
constexpr uint64_t MaxCodeBytes = uint64_t{64} << 20;

/// Reads a TorchScript model or a checkpoint, or says what else \p Archive is.
llvm::Expected<Signature> readArchive(const Zip &Archive);

/// The message for a file that is \p What, and so of no format that we read.
llvm::Error needsExport(llvm::StringRef What);

} // namespace torch_tidy

#endif
