#ifndef TORCH_TIDY_LIB_SUPPORT_SYMBOL_H
#define TORCH_TIDY_LIB_SUPPORT_SYMBOL_H

#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/StringMapEntry.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace torch_tidy {

/// An interned string. Summaries repeat the same paths and names endlessly, so
/// each is stored once and compared by address. Ordering is by text, which
/// keeps reports independent of the order in which files were read.
class Symbol {
public:
  Symbol() = default;
  explicit Symbol(llvm::StringRef Text);

  llvm::StringRef text() const { return Entry ? Entry->getKey() : ""; }
  std::string str() const { return text().str(); }
  bool empty() const { return !Entry; }

  friend bool operator==(Symbol A, Symbol B) { return A.Entry == B.Entry; }
  friend bool operator!=(Symbol A, Symbol B) { return A.Entry != B.Entry; }
  friend bool operator<(Symbol A, Symbol B) {
    return A != B && A.text() < B.text();
  }
  friend llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, Symbol S) {
    return OS << S.text();
  }

private:
  friend struct llvm::DenseMapInfo<Symbol>;
  using Interned = llvm::StringMapEntry<char>;
  static Symbol of(const Interned *Entry) {
    Symbol Result;
    Result.Entry = Entry;
    return Result;
  }

  const Interned *Entry = nullptr;
};

} // namespace torch_tidy

template <> struct llvm::DenseMapInfo<torch_tidy::Symbol> {
  using Symbol = torch_tidy::Symbol;
  using Pointer = DenseMapInfo<const Symbol::Interned *>;
  static Symbol getEmptyKey() { return Symbol::of(Pointer::getEmptyKey()); }
  static Symbol getTombstoneKey() {
    return Symbol::of(Pointer::getTombstoneKey());
  }
  static unsigned getHashValue(Symbol S) {
    return Pointer::getHashValue(S.Entry);
  }
  static bool isEqual(Symbol A, Symbol B) { return A == B; }
};

#endif
