#ifndef TORCH_TIDY_TOOL_DRIVER_CACHE_CACHE_H
#define TORCH_TIDY_TOOL_DRIVER_CACHE_CACHE_H

#include "lib/support/Codec.h"
#include "llvm/Support/MemoryBuffer.h"

namespace torch_tidy {

/// A 128-bit hash of \p Bytes, in hexadecimal.
std::string digest(llvm::StringRef Bytes);

/// Identifies this program and the Clang that it runs on. Only the build that
/// encoded a summary can decode it.
const std::string &buildId();

/// A folder of entries, each written whole and checked when it is read. One
/// that is damaged is simply absent, so runs can share the folder with no lock.
class Cache {
public:
  /// A cache that holds nothing.
  Cache() = default;

  static llvm::Expected<Cache> open(llvm::StringRef Directory,
                                    uint64_t MaxBytes);

  bool isEnabled() const { return !Directory.empty(); }

  /// The key of the entry that \p Parts, and this build, determine.
  template <typename... Ts> static std::string key(const Ts &...Parts) {
    return digest((buildId() + ... + encode(Parts)));
  }

  template <typename T> std::optional<T> load(llvm::StringRef Key) const {
    std::unique_ptr<llvm::MemoryBuffer> Entry = read(Key);
    if (!Entry)
      return std::nullopt;
    auto [Checksum, Bytes] = Entry->getBuffer().split('\n');
    if (Checksum != digest(Bytes))
      return std::nullopt;
    return llvm::expectedToOptional(decode<T>(Bytes));
  }

  template <typename T> void store(llvm::StringRef Key, const T &Data) const {
    std::string Bytes = encode(Data);
    write(Key, digest(Bytes) + "\n" + Bytes);
  }

  /// Stores \p Bytes as they are, under their digest, which it returns.
  std::string storeFile(llvm::StringRef Bytes) const;

  /// A descriptor of what storeFile stored. It stays valid if the entry is
  /// evicted.
  std::optional<int> openFile(llvm::StringRef Digest) const;

  /// Evicts the entries that were used longest ago, until the rest fit.
  void prune() const;

private:
  std::string pathOf(llvm::StringRef Key) const;
  std::optional<int> openEntry(llvm::StringRef Key) const;
  std::unique_ptr<llvm::MemoryBuffer> read(llvm::StringRef Key) const;
  void write(llvm::StringRef Key, llvm::StringRef Bytes) const;

  std::string Directory;
  uint64_t MaxBytes = 0;
};

} // namespace torch_tidy

#endif
