/// \file
/// What is known of a tensor. Each part may be unknown.

#ifndef TORCH_TIDY_LIB_TENSORS_TENSORTYPE_H
#define TORCH_TIDY_LIB_TENSORS_TENSORTYPE_H

#include "lib/signature/ScalarType.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>
#include <vector>

namespace torch_tidy::tensors {

/// An integer. Two with the same positive Symbol are equal, whatever they are.
struct Size {
  enum : int32_t { Known = 0, Nameless = -1 };

  int64_t Count = 0; ///< If it is not known, what it is a multiple of, or zero.
  int32_t Symbol = Nameless;

  /// A huge one is unknown, so that sums and small multiples cannot overflow.
  static Size of(int64_t Count) {
    constexpr int64_t Huge = int64_t(1) << 31;
    return Count > -Huge && Count < Huge ? Size{Count, Known} : Size{};
  }
  bool isKnown() const { return Symbol == Known; }
  bool is(int64_t Other) const { return isKnown() && Count == Other; }
  bool isSameAs(Size Other) const {
    return Symbol != Nameless && Symbol == Other.Symbol &&
           (!isKnown() || Count == Other.Count);
  }
  bool differsFrom(Size Other) const {
    return isKnown() && Other.isKnown() && Count != Other.Count;
  }
};
Size operator+(Size A, Size B);
Size operator*(Size A, Size B);

/// The values are those of c10::DeviceType. An index is not followed.
enum class Device : int8_t { Unknown = -1, Cpu, Cuda, Hip = 6, Xpu = 12, Mps };
Device deviceOf(int64_t Number);
/// The one that a string such as "cuda:0" names.
Device deviceCalled(llvm::StringRef Name);
llvm::StringRef toString(Device Where);

struct TensorType {
  ScalarType Dtype = ScalarType::Unknown;
  Device Where = Device::Unknown;
  bool HasRank = false;
  /// Without a rank, these are its last sizes, and any number come before.
  std::vector<Size> Sizes;
  /// Its dimensions from the outermost in memory, if it is known to be dense.
  std::vector<uint8_t> Order;
  /// It rests on weights that a file which was not read may have replaced.
  bool IsAssumed = false;

  /// A contiguous one.
  static TensorType of(ScalarType Dtype, std::vector<Size> Sizes);

  size_t rank() const { return Sizes.size(); }
  bool hasRank(size_t Wanted) const { return HasRank && rank() == Wanted; }
  /// The size that is \p Back from the end, counted from 1.
  Size fromEnd(size_t Back) const {
    return Back <= rank() ? Sizes[rank() - Back] : Size{};
  }
  bool isContiguous() const {
    return HasRank && Order.size() == rank() && llvm::is_sorted(Order);
  }

  /// The product of its Sizes.
  Size elements() const;

  TensorType as(ScalarType Other) const;
  TensorType contiguous() const;
  /// With other sizes, as many as it has or not, and a layout that is unknown.
  TensorType resized(std::vector<Size> Other) const;
  /// With only its dtype and its device.
  TensorType shapeless() const { return {Dtype, Where}; }
};

/// What holds of both.
TensorType join(const TensorType &A, const TensorType &B);

/// "[4, ?, 8]", or "[..., 8]".
std::string toString(llvm::ArrayRef<Size> Sizes, bool HasRank = true);
/// "Float[4, ?, 8] on CUDA". It is empty if nothing is known.
std::string toString(const TensorType &T);

bool isFloating(ScalarType Dtype);
/// Bool is, too.
bool isIntegral(ScalarType Dtype);
/// The narrowest dtype that holds both.
ScalarType promote(ScalarType A, ScalarType B);

/// Whether a pair of their sizes, counted from the last, is known to differ.
bool differAtEnd(const TensorType &A, const TensorType &B);
/// Whether they may have the same sizes.
bool mayBeSame(const TensorType &A, const TensorType &B);

} // namespace torch_tidy::tensors

#endif
