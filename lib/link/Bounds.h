/// \file
/// The values that an integer can have, and what arithmetic makes of them.

#ifndef TORCH_TIDY_LIB_LINK_BOUNDS_H
#define TORCH_TIDY_LIB_LINK_BOUNDS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace torch_tidy {

/// In an unsigned type, the largest number stands for all that are larger.
struct Bounds {
  int64_t Low = INT64_MIN, High = INT64_MAX;
  int64_t Step = 1; ///< From Low to the next value, and so on.

  bool holds(Bounds Other) const {
    return Low <= Other.Low && Other.High <= High;
  }
  /// Whether it leaves out values that programs meet.
  bool isTelling() const {
    return Step > 1 || uint64_t(High) - Low < INT32_MAX;
  }
};
constexpr Bounds Boolean{0, 1};

struct Image {
  Bounds Range; ///< No result lies outside it.
  /// Whether each value in it is a result, so that an input can choose any.
  bool IsFilled = false;
};

/// Of a binary operator, `min` or `max`, with a result of \p Type. Operands
/// that
/// \p AreIndependent can be chosen apart.
Image imageOf(llvm::StringRef Operator, Bounds Left, Bounds Right, Bounds Type,
              bool AreIndependent);

} // namespace torch_tidy

#endif
