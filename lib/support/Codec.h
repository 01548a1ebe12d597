/// \file
/// A compact binary form for plain data: integers, enums, strings, symbols,
/// optionals, vectors, variants, and aggregates of those. Fields are found by
/// reflection, so a new field cannot be left out. The form is private to one
/// build.

#ifndef TORCH_TIDY_LIB_SUPPORT_CODEC_H
#define TORCH_TIDY_LIB_SUPPORT_CODEC_H

#include "lib/support/Symbol.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace torch_tidy {
namespace codec {

struct AnyField {
  template <typename T> operator T() const;
};

template <typename T, typename... Fields>
constexpr auto countFields(int) -> decltype(T{Fields{}..., AnyField{}}, 0);
template <typename T, typename... Fields> constexpr int countFields(long) {
  return sizeof...(Fields);
}
template <typename T, typename... Fields>
constexpr auto countFields(int) -> decltype(T{Fields{}..., AnyField{}}, 0) {
  return countFields<T, Fields..., AnyField>(0);
}

template <typename T, typename Visitor>
void visitFields(T &Record, Visitor &Visit) {
  constexpr int Count = countFields<std::remove_const_t<T>>(0);
  static_assert((Count >= 1 || std::is_empty_v<T>) && Count <= 16,
                "split this record");
#define FIELDS(Number, ...)                                                    \
  if constexpr (Count == (Number)) {                                           \
    auto &[__VA_ARGS__] = Record;                                              \
    [&](auto &...Field) { (Visit(Field), ...); }(__VA_ARGS__);                 \
  }
  FIELDS(1, A)
  FIELDS(2, A, B)
  FIELDS(3, A, B, C)
  FIELDS(4, A, B, C, D)
  FIELDS(5, A, B, C, D, E)
  FIELDS(6, A, B, C, D, E, F)
  FIELDS(7, A, B, C, D, E, F, G)
  FIELDS(8, A, B, C, D, E, F, G, H)
  FIELDS(9, A, B, C, D, E, F, G, H, I)
  FIELDS(10, A, B, C, D, E, F, G, H, I, J)
  FIELDS(11, A, B, C, D, E, F, G, H, I, J, K)
  FIELDS(12, A, B, C, D, E, F, G, H, I, J, K, L)
  FIELDS(13, A, B, C, D, E, F, G, H, I, J, K, L, M)
  FIELDS(14, A, B, C, D, E, F, G, H, I, J, K, L, M, N)
  FIELDS(15, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O)
  FIELDS(16, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P)
#undef FIELDS
}

template <typename T>
constexpr bool IsNumber = std::is_integral_v<T> || std::is_enum_v<T>;

class Writer {
public:
  void operator()(const std::string &Text) { writeText(Text); }
  void operator()(Symbol Name);
  template <typename T> void operator()(const std::optional<T> &Item) {
    writeNumber(Item.has_value());
    if (Item)
      (*this)(*Item);
  }
  template <typename T> void operator()(const std::vector<T> &Items) {
    writeNumber(Items.size());
    for (const T &Item : Items)
      (*this)(Item);
  }
  /// Only for keys of the cache: nothing reads a map back.
  template <typename... Ts> void operator()(const std::map<Ts...> &Items) {
    writeNumber(Items.size());
    for (const auto &[Key, Item] : Items) {
      (*this)(Key);
      (*this)(Item);
    }
  }
  template <typename... Ts> void operator()(const std::variant<Ts...> &Item) {
    writeNumber(Item.index());
    std::visit(*this, Item);
  }
  template <typename T> void operator()(const T &Item) {
    if constexpr (IsNumber<T>)
      writeNumber(static_cast<uint64_t>(Item));
    else
      visitFields(Item, *this);
  }

  std::string take() { return std::move(Bytes); }

private:
  void writeNumber(uint64_t Number);
  void writeText(llvm::StringRef Text);

  std::string Bytes;
  llvm::DenseMap<Symbol, unsigned> Written;
};

class Reader {
public:
  explicit Reader(llvm::StringRef Bytes) : Rest(Bytes) {}

  void operator()(std::string &Text) { Text = readText().str(); }
  void operator()(Symbol &Name);
  template <typename T> void operator()(std::optional<T> &Item) {
    if (readNumber())
      (*this)(Item.emplace());
  }
  template <typename T> void operator()(std::vector<T> &Items) {
    Items.resize(readSize());
    for (T &Item : Items)
      (*this)(Item);
  }
  template <typename... Ts> void operator()(std::variant<Ts...> &Item) {
    uint64_t Index = readNumber();
    if (Index >= sizeof...(Ts))
      return fail();
    ((Index-- == 0 ? (*this)(Item.template emplace<Ts>()) : void()), ...);
  }
  template <typename T> void operator()(T &Item) {
    if constexpr (IsNumber<T>)
      Item = static_cast<T>(readNumber());
    else
      visitFields(Item, *this);
  }

  /// Whether the input held exactly what was read.
  bool succeeded() const { return !Failed && Rest.empty(); }

private:
  uint64_t readNumber();
  size_t readSize();
  llvm::StringRef readText();
  void fail();

  llvm::StringRef Rest;
  std::vector<Symbol> Read;
  bool Failed = false;
};

} // namespace codec

template <typename T> std::string encode(const T &Data) {
  codec::Writer Write;
  Write(Data);
  return Write.take();
}

template <typename T> llvm::Expected<T> decode(llvm::StringRef Bytes) {
  T Data{};
  codec::Reader Read(Bytes);
  Read(Data);
  if (!Read.succeeded())
    return llvm::createStringError("the data is truncated or corrupt");
  return Data;
}

} // namespace torch_tidy

#endif
