#include "tool/driver/cache/Inputs.h"
#include "tool/driver/Paths.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <sys/stat.h>

using namespace llvm;

namespace torch_tidy {
namespace {

/// The states that are not hashes.
enum : uint64_t {
  Missing,
  Folder,
  Unreadable,
  /// A pipe or a device, or a file that changed during the parse. It never
  /// counts as unchanged.
  Unstable,
};

/// A file that has been read already, so that Clang parses the very bytes that
/// were hashed.
class LoadedFile : public vfs::File {
public:
  LoadedFile(vfs::Status Status, std::string RealPath,
             std::unique_ptr<MemoryBuffer> Contents)
      : Status(std::move(Status)), RealPath(std::move(RealPath)),
        Contents(std::move(Contents)) {}

  static ErrorOr<std::unique_ptr<LoadedFile>> load(const Twine &Path,
                                                   uint64_t Size) {
    auto File = vfs::getRealFileSystem()->openFileForRead(Path);
    if (!File)
      return File.getError();
    // A mapping could change under us, but a precompiled header is too large to
    // copy.
    constexpr uint64_t MaxCopied = 16 << 20;
    ErrorOr<vfs::Status> Status = (*File)->status();
    if (!Status)
      return Status.getError();
    auto Contents = (*File)->getBuffer(
        Path, Status->getSize(), /*RequiresNullTerminator=*/Size < MaxCopied,
        /*IsVolatile=*/Size < MaxCopied);
    if (!Contents)
      return Contents.getError();
    return std::make_unique<LoadedFile>(*Status, *(*File)->getName(),
                                        std::move(*Contents));
  }

  /// Findings name a file by its real path, so that is part of its state. What
  /// it shares with \p Path is left out, as that may move.
  uint64_t state(StringRef Path) const {
    StringRef Real = RealPath;
    size_t Shared =
        std::mismatch(Path.begin(), Path.end(), Real.begin(), Real.end())
            .first -
        Path.begin();
    return xxh3_64bits(Contents->getBuffer()) ^
           xxh3_64bits(utostr(Path.size() - Shared) + ":" +
                       Real.drop_front(Shared).str());
  }

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::string> getName() override { return RealPath; }
  std::error_code close() override { return {}; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool RequiresNullTerminator,
                                                   bool) override {
    if (RequiresNullTerminator &&
        Contents->getBufferKind() == MemoryBuffer::MemoryBuffer_MMap)
      return MemoryBuffer::getMemBufferCopy(Contents->getBuffer(), Name);
    return std::move(Contents);
  }

private:
  vfs::Status Status;
  std::string RealPath;
  std::unique_ptr<MemoryBuffer> Contents;
};

} // namespace

static uint64_t stateOf(StringRef Path) {
  if (Path.ends_with("/")) {
    std::string Names;
    for (StringRef Entry : listDirectory(Path))
      Names += sys::path::filename(Entry).str() + "/";
    return xxh3_64bits(Names);
  }
  ErrorOr<vfs::Status> Status = vfs::getRealFileSystem()->status(Path);
  if (!Status)
    return Missing;
  if (!Status->isRegularFile())
    return Status->isDirectory() ? Folder : Unstable;
  auto File = LoadedFile::load(Path, Status->getSize());
  return File ? (*File)->state(Path) : Unreadable;
}

InputRecorder::InputRecorder(ArrayRef<Input> KnownInputs)
    : ProxyFileSystem(vfs::getRealFileSystem()) {
  for (const Input &Next : KnownInputs)
    Known.insert(Next.Path);
}

Symbol InputRecorder::absolute(const Twine &Path) const {
  SmallString<256> Result;
  Path.toVector(Result);
  std::ignore = makeAbsolute(Result);
  if (Result.ends_with("/"))
    Result += ".";
  return Symbol(Result);
}

void InputRecorder::record(Symbol Path, uint64_t State) {
  auto [Entry, IsNew] = States.insert({Path, State});
  if (Entry->second != State)
    Entry->second = Unstable;
}

ErrorOr<vfs::Status> InputRecorder::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  Symbol Name = absolute(Path);
  if (Name == Ignored || Known.contains(Name))
    return Status;
  uint64_t State = Status ? stateOf(Name.text()) : Missing;
  record(Name, Status && State == Missing ? Unstable : State);
  return Status;
}

ErrorOr<std::unique_ptr<vfs::File>>
InputRecorder::openFileForRead(const Twine &Path) {
  Symbol Name = absolute(Path);
  if (Name == Ignored)
    return ProxyFileSystem::openFileForRead(Path);
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  if (!Status) {
    record(Name, Missing);
    return Status.getError();
  }
  if (!Status->isRegularFile()) {
    record(Name, Status->isDirectory() ? Folder : Unstable);
    return ProxyFileSystem::openFileForRead(Path);
  }
  auto File = LoadedFile::load(Path, Status->getSize());
  record(Name, File ? (*File)->state(Name.text()) : Unreadable);
  if (!File)
    return File.getError();
  return std::move(*File);
}

vfs::directory_iterator InputRecorder::dir_begin(const Twine &Folder,
                                                 std::error_code &Problem) {
  Symbol Listing(absolute(Folder).str() + "/");
  record(Listing, stateOf(Listing.text()));
  return ProxyFileSystem::dir_begin(Folder, Problem);
}

std::vector<Input> InputRecorder::inputs() const {
  std::vector<Input> Result;
  for (auto [Path, State] : States)
    Result.push_back({Path, State});
  return Result;
}

Input InputChecker::current(Symbol Path) {
  auto [Entry, IsNew] = States.try_emplace(Path);
  if (IsNew)
    Entry->second = stateOf(Movable.resolved(Path.text()));
  return {Path, Entry->second};
}

bool InputChecker::exists(Symbol Path) {
  return current(Path).State != Missing;
}

bool InputChecker::areUnchanged(ArrayRef<Input> Inputs) {
  return all_of(Inputs, [&](const Input &Old) {
    return Old.State != Unstable && current(Old.Path).State == Old.State;
  });
}

std::vector<Input> InputChecker::marked(std::vector<Input> Inputs) const {
  for (Input &Next : Inputs)
    Next.Path = Symbol(Movable.marked(Next.Path.text()));
  return Inputs;
}

std::string InputChecker::share(const std::vector<Input> &Inputs) {
  std::vector<Input> Marked = marked(Inputs);
  std::string Key = Cache::key(Marked);
  if (Stored.insert(Key).second)
    Store.store(Key, Marked);
  return Key;
}

// No program can set a file's change time back, as one can the others.
InputChecker::Stamp InputChecker::stampOf(Symbol Path) {
  if (auto Known = Stamps.find(Path); Known != Stamps.end())
    return Known->second;
  // Some file systems keep times to two seconds.
  constexpr time_t Coarseness = 2;
  Stamp &Result = Stamps[Path];
  struct stat File;
  if (Path.text().ends_with("/"))
    Result.Hash = current(Path).State;
  else if (stat(Movable.resolved(Path.text()).c_str(), &File) != 0)
    Result.Hash = Missing;
  else if (S_ISDIR(File.st_mode))
    Result.Hash = Folder;
  else
    Result = {xxh3_64bits(encode(std::vector<int64_t>{
                  int64_t(File.st_dev), int64_t(File.st_ino), File.st_size,
                  File.st_mtim.tv_sec, File.st_mtim.tv_nsec,
                  File.st_ctim.tv_sec, File.st_ctim.tv_nsec})),
              File.st_ctim.tv_sec + Coarseness < Started};
  return Result;
}

bool InputChecker::areUnchangedByStamp(StringRef Key, ArrayRef<Input> Inputs) {
  std::vector<uint64_t> Hashes;
  bool AreSettled = true;
  for (const Input &Next : Inputs) {
    Stamp Now = stampOf(Next.Path);
    Hashes.push_back(Now.Hash);
    AreSettled &= Now.IsSettled;
  }
  std::string Proof = Cache::key(Key.str(), Movable.folders(), Hashes);
  if (Store.load<bool>(Proof))
    return true;
  if (!areUnchanged(Inputs))
    return false;
  if (AreSettled)
    Store.store(Proof, true);
  return true;
}

bool InputChecker::isUnchanged(StringRef SharedKey) {
  auto [Entry, IsNew] = SharedLists.try_emplace(SharedKey, false);
  if (IsNew)
    if (auto Inputs = Store.load<std::vector<Input>>(SharedKey)) {
      Stored.insert(SharedKey);
      Entry->second = areUnchangedByStamp(SharedKey, *Inputs);
    }
  return Entry->second;
}

} // namespace torch_tidy
