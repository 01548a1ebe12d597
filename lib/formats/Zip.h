#ifndef TORCH_TIDY_LIB_FORMATS_ZIP_H
#define TORCH_TIDY_LIB_FORMATS_ZIP_H

#include "llvm/Support/Error.h"
#include <memory>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming)
struct zip_error;
struct zip_source;
// NOLINTEND(readability-identifier-naming)

namespace torch_tidy {

/// A zip file, open for reading. Opening reads only its directory.
class Zip {
public:
  struct Entry {
    llvm::StringRef Name;
    uint64_t Index = 0;
    uint64_t Size = 0; ///< Uncompressed.
    uint32_t Checksum = 0;
  };

  static llvm::Expected<Zip> open(llvm::StringRef Path);
  /// \p Bytes must outlive the result.
  static llvm::Expected<Zip> openBytes(llvm::StringRef Bytes);

  const std::vector<Entry> &entries() const { return Entries; }

  /// The first \p Limit bytes of \p File, or all of a shorter one.
  llvm::Expected<std::string> read(const Entry &File, uint64_t Limit) const;

private:
  static llvm::Expected<Zip>
  openSource(llvm::function_ref<zip_source *(zip_error *)> Create);

  /// A zip_t, whose declaration here would clash with llvm::zip.
  std::shared_ptr<void> Opened;
  std::vector<Entry> Entries;
};

} // namespace torch_tidy

#endif
