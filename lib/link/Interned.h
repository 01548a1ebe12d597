/// \file
/// Immutable records that are stored once, and so compared by address. This is
/// how a domain adds its own values without the core knowing their types.

#ifndef TORCH_TIDY_LIB_LINK_INTERNED_H
#define TORCH_TIDY_LIB_LINK_INTERNED_H

#include "lib/support/Codec.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include <memory>

namespace torch_tidy {

/// Something of any type, which can be asked for as that type.
class Erased {
public:
  virtual ~Erased() = default;

  template <typename T> static std::unique_ptr<Erased> of(T Item) {
    return std::make_unique<Holder<T>>(std::move(Item));
  }
  template <typename T> const T *as() const {
    return Kind == kindOf<T>() ? &static_cast<const Holder<T> *>(this)->Item
                               : nullptr;
  }
  const void *kind() const { return Kind; }
  /// Whether its type says, with `static constexpr bool IsAboutModel`, that
  /// whatever is computed from it may tell one model from another.
  virtual bool isAboutModel() const = 0;
  template <typename T> static const void *kindOf() {
    static char Unique;
    return &Unique;
  }

private:
  template <typename T> struct Holder;
  explicit Erased(const void *Kind) : Kind(Kind) {}

  const void *Kind;
};

template <typename T> using SaysIsAboutModel = decltype(T::IsAboutModel);

template <typename T> struct Erased::Holder final : Erased {
  explicit Holder(T Item) : Erased(kindOf<T>()), Item(std::move(Item)) {}
  bool isAboutModel() const override {
    return llvm::is_detected<SaysIsAboutModel, T>::value;
  }
  T Item;
};

/// Bytes that are equal just when the things added to them are.
class Fingerprint {
public:
  void operator()(const std::string &Text) {
    (*this)(Text.size());
    Bytes += Text;
  }
  template <typename T> void operator()(const std::optional<T> &Item) {
    (*this)(Item.has_value());
    if (Item)
      (*this)(*Item);
  }
  template <typename T> void operator()(const std::vector<T> &Items) {
    (*this)(Items.size());
    for (const T &Item : Items)
      (*this)(Item);
  }
  template <typename T> void operator()(const T &Item) {
    if constexpr (std::is_aggregate_v<T>) {
      codec::visitFields(Item, *this);
    } else {
      static_assert(std::has_unique_object_representations_v<T>);
      // NOLINTNEXTLINE(bugprone-sizeof-expression): an address is a value here.
      Bytes +=
          llvm::StringRef(reinterpret_cast<const char *>(&Item), sizeof(T));
    }
  }

  llvm::StringRef bytes() const { return Bytes; }

private:
  llvm::SmallString<128> Bytes;
};

/// Holds the interned records of its thread, for as long as it lives.
class InternTable {
public:
  InternTable() : Outer(std::exchange(current(), this)) {}
  ~InternTable() { current() = Outer; }
  InternTable(const InternTable &) = delete;

  /// The one copy of \p Item, an aggregate of numbers, symbols, addresses,
  /// strings, vectors and other such aggregates.
  template <typename T> static const Erased *find(T Item) {
    Fingerprint Key;
    Key(Erased::kindOf<T>());
    Key(Item);
    std::unique_ptr<Erased> &Known = current()->Records[Key.bytes()];
    if (!Known)
      Known = Erased::of(std::move(Item));
    return Known.get();
  }

private:
  static InternTable *&current() {
    static thread_local InternTable *Table = nullptr;
    return Table;
  }

  llvm::StringMap<std::unique_ptr<Erased>> Records;
  InternTable *Outer;
};

template <typename T> const T *intern(T Item) {
  return InternTable::find(std::move(Item))->template as<T>();
}

} // namespace torch_tidy

#endif
