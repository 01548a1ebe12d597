/// \file
/// Reads a pickle as data. A call is recorded, and never made.

#ifndef TORCH_TIDY_LIB_FORMATS_CHECKPOINT_PICKLE_H
#define TORCH_TIDY_LIB_FORMATS_CHECKPOINT_PICKLE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include <deque>
#include <optional>

namespace torch_tidy {

constexpr size_t MaxPickleBytes = size_t{32} << 20;
/// How many values a pickle may push, and how many places its memo may have.
constexpr size_t MaxPickleValues = 2000000;

/// A value in a pickle. Others can share it, and it can hold itself.
struct Pickled {
  enum Kind : uint8_t {
    None,
    Bool,
    Int,
    Float,
    String,
    Bytes,
    List,
    Tuple,
    Dict,
    Set,
    Global,     ///< The class or function Text, of Module.
    Call,       ///< Callee(*Arguments)
    Instance,   ///< Callee.__new__(Callee, *Arguments)
    Persistent, ///< Kept outside the pickle; Arguments says where.
  };

  Kind Is = None;
  /// For an Int, its bytes if Python wrote it as a long.
  llvm::StringRef Text;
  llvm::StringRef Module;
  /// Of an Int that fits in 64 bits.
  std::optional<int64_t> Number;
  const Pickled *Callee = nullptr;
  const Pickled *Arguments = nullptr;
  const Pickled *State = nullptr; ///< What __setstate__ would be given.
  llvm::SmallVector<const Pickled *, 0> Items;
  llvm::SmallVector<std::pair<const Pickled *, const Pickled *>, 0> Entries;

  bool names(llvm::StringRef InModule, llvm::StringRef Name) const {
    return Is == Global && Module == InModule && Text == Name;
  }
  bool calls(llvm::StringRef InModule, llvm::StringRef Name) const {
    return Is == Call && Callee->names(InModule, Name);
  }
  /// Null unless this is a tuple with such an item.
  const Pickled *item(size_t Index) const {
    return Is == Tuple && Index < Items.size() ? Items[Index] : nullptr;
  }
};

/// It refers to the bytes that it was read from.
struct Pickle {
  Pickle() = default;
  /// It cannot be copied, as its values point at one another.
  Pickle(Pickle &&) noexcept = default;

  unsigned Protocol = 0;
  const Pickled *Root = nullptr;
  std::deque<Pickled> Values; ///< In the file's order.
};

/// Removes one pickle, of protocol 2 to 5, from the start of \p Bytes.
llvm::Expected<Pickle> takePickle(llvm::StringRef &Bytes);

} // namespace torch_tidy

#endif
