#include "tool/driver/cache/Cache.h"
#include "lib/support/ProjectRoot.h"
#include "lib/support/Text.h"
#include "tool/driver/Build.h"
#include "clang/Basic/Version.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/xxhash.h"
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace torch_tidy {

std::string digest(StringRef Bytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return text("{0:x-16}{1:x-16}", Hash.high64, Hash.low64);
}

const std::string &buildId() {
  static const std::string Id = [] {
    std::string All = TORCH_TIDY_VERSION + clang::getClangFullVersion();
    // The linker has hashed the program, which would take us longer than all
    // the rest of a run in which nothing has changed.
    if (auto Program = expectedToOptional(
            object::ObjectFile::createObjectFile("/proc/self/exe")))
      All += toHex(object::getBuildID(Program->getBinary())) +
             utostr(Program->getBinary()->getData().size());
    return digest(All);
  }();
  return Id;
}

Expected<Cache> Cache::open(StringRef Directory, uint64_t MaxBytes) {
  std::error_code Problem = fs::create_directories(Directory);
  if (!Problem && !fs::is_directory(Directory))
    Problem = std::make_error_code(std::errc::not_a_directory);
  if (!Problem)
    Problem = fs::access(Directory, fs::AccessMode::Write);
  if (Problem)
    return failure("cannot use the cache in {0}: {1}", Directory,
                   Problem.message());
  Cache Result;
  Result.Directory = canonicalPath(Directory);
  Result.MaxBytes = MaxBytes;
  return Result;
}

// LLVM's pruning deletes only files with this prefix.
std::string Cache::pathOf(StringRef Key) const {
  return text("{0}/llvmcache-{1}", Directory, Key);
}

std::optional<int> Cache::openEntry(StringRef Key) const {
  int File = -1;
  if (!isEnabled() || fs::openFileForRead(pathOf(Key), File))
    return std::nullopt;
  // Eviction goes by the time of access, which few file systems keep exactly.
  const timespec Times[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  futimens(File, Times);
  return File;
}

static std::unique_ptr<MemoryBuffer> contentsOf(int File) {
  auto Buffer = MemoryBuffer::getOpenFile(File, "cache entry", /*FileSize=*/-1,
                                          /*RequiresNullTerminator=*/false);
  return Buffer ? std::move(*Buffer) : nullptr;
}

std::unique_ptr<MemoryBuffer> Cache::read(StringRef Key) const {
  std::optional<int> File = openEntry(Key);
  if (!File)
    return nullptr;
  std::unique_ptr<MemoryBuffer> Entry = contentsOf(*File);
  close(*File);
  return Entry;
}

std::optional<int> Cache::openFile(StringRef Digest) const {
  std::optional<int> File = openEntry(Digest);
  if (!File)
    return std::nullopt;
  // It is large, so it is hashed again only if it was written or replaced.
  fs::file_status Status;
  bool IsKnown = !fs::status(*File, Status);
  std::string Proof =
      key(Digest.str(), Status.getUniqueID().getFile(), Status.getSize(),
          Status.getLastModificationTime().time_since_epoch().count());
  if (IsKnown && load<bool>(Proof))
    return File;
  if (auto Entry = contentsOf(*File);
      Entry && digest(Entry->getBuffer()) == Digest) {
    store(Proof, true);
    return File;
  }
  close(*File);
  return std::nullopt;
}

// An entry that cannot be written, as on a full disk, only costs time later.
void Cache::write(StringRef Key, StringRef Bytes) const {
  int File = -1;
  SmallString<256> Temporary;
  if (!isEnabled() ||
      fs::createUniqueFile(pathOf("partial-%%%%%%%%%%%%"), File, Temporary))
    return;
  raw_fd_ostream Output(File, /*shouldClose=*/true);
  Output << Bytes;
  Output.close();
  if (Output.has_error() || fs::rename(Temporary, pathOf(Key)))
    std::ignore = fs::remove(Temporary);
  Output.clear_error();
}

std::string Cache::storeFile(StringRef Bytes) const {
  std::string Digest = digest(Bytes);
  write(Digest, Bytes);
  return Digest;
}

void Cache::prune() const {
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::hours(30 * 24);
  Policy.MaxSizeBytes = MaxBytes;
  if (isEnabled())
    pruneCache(Directory, Policy);
}

} // namespace torch_tidy
