#include "tool/driver/cache/Inputs.h"
#include "tool/driver/Paths.h"
#include "llvm/Support/xxhash.h"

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

  /// Findings name a file by its real path, so that is part of its state.
  uint64_t state() const {
    return xxh3_64bits(Contents->getBuffer()) ^ xxh3_64bits(RealPath);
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
  if (Path.ends_with("/"))
    return xxh3_64bits(encode(listDirectory(Path)));
  ErrorOr<vfs::Status> Status = vfs::getRealFileSystem()->status(Path);
  if (!Status)
    return Missing;
  if (!Status->isRegularFile())
    return Status->isDirectory() ? Folder : Unstable;
  auto File = LoadedFile::load(Path, Status->getSize());
  return File ? (*File)->state() : Unreadable;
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
  record(Name, File ? (*File)->state() : Unreadable);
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
    Entry->second = stateOf(Path.text());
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

std::string InputChecker::share(const std::vector<Input> &Inputs) {
  std::string Key = Cache::key(Inputs);
  Store.store(Key, Inputs);
  return Key;
}

bool InputChecker::isUnchanged(StringRef SharedKey) {
  auto [Entry, IsNew] = SharedLists.try_emplace(SharedKey, false);
  if (IsNew)
    if (auto Inputs = Store.load<std::vector<Input>>(SharedKey))
      Entry->second = areUnchanged(*Inputs);
  return Entry->second;
}

} // namespace torch_tidy
