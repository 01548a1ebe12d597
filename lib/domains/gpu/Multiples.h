/// \file
/// Numbers that are a constant times a power of the world size.

#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_MULTIPLES_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_MULTIPLES_H

#include "lib/link/Frame.h"
#include "llvm/ADT/bit.h"

namespace torch_tidy {

struct Multiple {
  uint64_t Bits = 0; ///< Of the constant, as a double cannot be interned.
  int Power = 0;

  static Multiple of(double Constant, int Power = 0) {
    return {llvm::bit_cast<uint64_t>(Constant), Power};
  }
  double constant() const { return llvm::bit_cast<double>(Bits); }
  Multiple inverse() const { return of(1 / constant(), -Power); }
  Multiple operator*(Multiple Other) const {
    return of(constant() * Other.constant(), Power + Other.Power);
  }
  /// Whether its constant is 1, as nearly as a float can say.
  bool isPlainPower() const { return std::abs(constant() - 1) < 1e-6; }
};

inline Multiple worldSize() { return Multiple::of(1, 1); }

/// A number that is known as a Multiple. Its part is what else is known of it.
struct CountOfRanks {
  Multiple Is;
};

std::optional<Multiple> multipleOf(const Datum &Number);
/// \p Number as the core knows it.
Value plainNumber(Frame &Run, const Value &Number);

/// The built-in \p Operator, which keeps a product or a quotient a Multiple.
Value applyToMultiples(Frame &Run, llvm::StringRef Operator, const Value &Left,
                       const Value &Right, const CppType &T);
Value convertMultiple(Frame &Run, const Value &Number, const CppType &T);

} // namespace torch_tidy

#endif
