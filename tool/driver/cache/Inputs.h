/// \file
/// What a parse learnt from the file system. A stored result is good for as
/// long as every answer stays the same, those about missing files included.

#ifndef TORCH_TIDY_TOOL_DRIVER_CACHE_INPUTS_H
#define TORCH_TIDY_TOOL_DRIVER_CACHE_INPUTS_H

#include "tool/driver/cache/Cache.h"
#include "tool/driver/cache/Places.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace torch_tidy {

struct Input {
  /// Absolute, or marked as Places does. A final "/" stands for the list of a
  /// folder's entries.
  Symbol Path;
  uint64_t State = 0; ///< A hash of what is there.
};

/// The real file system, noting each question and its answer.
class InputRecorder : public llvm::vfs::ProxyFileSystem {
public:
  /// The caller answers for \p Known, unless they are read again.
  explicit InputRecorder(llvm::ArrayRef<Input> Known = {});

  /// Leaves \p Path out of the record.
  void ignore(llvm::StringRef Path) { Ignored = Symbol(Path); }

  std::vector<Input> inputs() const;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Problem) override;

private:
  Symbol absolute(const llvm::Twine &Path) const;
  void record(Symbol Path, uint64_t State);

  llvm::DenseSet<Symbol> Known;
  Symbol Ignored;
  llvm::MapVector<Symbol, uint64_t> States;
};

/// Compares inputs with the file system, looking at each path once.
class InputChecker {
public:
  InputChecker(const Cache &Store, const Places &Movable)
      : Store(Store), Movable(Movable) {}

  Input current(Symbol Path);
  bool exists(Symbol Path);
  bool areUnchanged(llvm::ArrayRef<Input> Inputs);

  /// \p Inputs as the cache holds them.
  std::vector<Input> marked(std::vector<Input> Inputs) const;

  /// Stores a list of the libraries' files, which many results share, and
  /// returns its key.
  std::string share(const std::vector<Input> &Inputs);
  /// Reads the files only if the kernel has noted a change to one since they
  /// were last read.
  bool isUnchanged(llvm::StringRef SharedKey);

private:
  /// What the kernel says of a file, or of several.
  struct Stamp {
    uint64_t Hash = 0;
    /// Whether a change from now on is sure to give another hash.
    bool IsSettled = true;
  };

  Stamp stampOf(Symbol Path);
  bool areUnchangedByStamp(llvm::StringRef Key, llvm::ArrayRef<Input> Inputs);

  const Cache &Store;
  const Places &Movable;
  time_t Started = time(nullptr);
  llvm::DenseMap<Symbol, uint64_t> States;
  llvm::DenseMap<Symbol, Stamp> Stamps;
  llvm::StringMap<bool> SharedLists;
  llvm::StringSet<> Stored;
};

} // namespace torch_tidy

#endif
