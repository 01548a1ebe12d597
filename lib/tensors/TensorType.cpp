#include "lib/tensors/TensorType.h"
#include "llvm/ADT/StringExtras.h"
#include <numeric>

using namespace llvm;

namespace torch_tidy::tensors {

Size operator+(Size A, Size B) {
  return A.isKnown() && B.isKnown() ? Size::of(A.Count + B.Count)
         : A.is(0)                  ? B
         : B.is(0)                  ? A
                                    : Size{};
}

Size operator*(Size A, Size B) {
  if (A.is(1) || B.is(1))
    return A.is(1) ? B : A;
  if (A.isKnown() && B.isKnown())
    return Size::of(A.Count * B.Count);
  return {
      Size::of(std::max<int64_t>(A.Count, 1) * std::max<int64_t>(B.Count, 1))
          .Count};
}

constexpr std::pair<Device, StringLiteral> Devices[] = {{Device::Cpu, "CPU"},
                                                        {Device::Cuda, "CUDA"},
                                                        {Device::Hip, "HIP"},
                                                        {Device::Xpu, "XPU"},
                                                        {Device::Mps, "MPS"}};

Device deviceOf(int64_t Number) {
  for (auto [Where, Name] : Devices)
    if (int64_t(Where) == Number)
      return Where;
  return Device::Unknown;
}

Device deviceCalled(StringRef Wanted) {
  for (auto [Where, Name] : Devices)
    if (Name.lower() == Wanted.split(':').first)
      return Where;
  return Device::Unknown;
}

StringRef toString(Device Wanted) {
  for (auto [Where, Name] : Devices)
    if (Where == Wanted)
      return Name;
  return "";
}

TensorType TensorType::of(ScalarType Dtype, std::vector<Size> Sizes) {
  return TensorType{Dtype, Device::Unknown, true, std::move(Sizes)}
      .contiguous();
}

Size TensorType::elements() const {
  Size Total = Size::of(1);
  for (Size One : Sizes)
    Total = Total * One;
  return Total;
}

TensorType TensorType::as(ScalarType Other) const {
  TensorType New = *this;
  New.Dtype = Other;
  return New;
}

TensorType TensorType::contiguous() const {
  TensorType New = *this;
  New.Order.resize(HasRank ? rank() : 0);
  std::iota(New.Order.begin(), New.Order.end(), 0);
  return New;
}

TensorType TensorType::resized(std::vector<Size> Other) const {
  return {Dtype, Where, HasRank, std::move(Other)};
}

TensorType join(const TensorType &A, const TensorType &B) {
  TensorType Both{A.Dtype == B.Dtype ? A.Dtype : ScalarType::Unknown,
                  A.Where == B.Where ? A.Where : Device::Unknown,
                  A.HasRank && B.hasRank(A.rank())};
  for (size_t Back = std::min(A.rank(), B.rank()); Back > 0; --Back)
    Both.Sizes.push_back(
        A.fromEnd(Back).isSameAs(B.fromEnd(Back)) ? A.fromEnd(Back) : Size{});
  if (A.Order == B.Order)
    Both.Order = A.Order;
  Both.IsAssumed = A.IsAssumed || B.IsAssumed;
  return Both;
}

std::string toString(ArrayRef<Size> Sizes, bool HasRank) {
  SmallVector<std::string> Words(!HasRank, "...");
  for (Size One : Sizes)
    Words.push_back(One.isKnown() ? itostr(One.Count) : "?");
  return "[" + llvm::join(Words, ", ") + "]";
}

std::string toString(const TensorType &T) {
  std::string Text =
      T.Dtype == ScalarType::Unknown ? "" : toString(T.Dtype).str();
  if (T.HasRank || T.rank())
    Text += toString(T.Sizes, T.HasRank);
  if (T.Where != Device::Unknown && T.Where != Device::Cpu)
    Text += (Text.empty() ? "on " : " on ") + toString(T.Where).str();
  return Text;
}

bool isFloating(ScalarType Dtype) {
  return is_contained({ScalarType::Half, ScalarType::BFloat16,
                       ScalarType::Float, ScalarType::Double},
                      Dtype);
}

bool isIntegral(ScalarType Dtype) {
  return Dtype == ScalarType::Bool ||
         (Dtype >= ScalarType::Byte && Dtype <= ScalarType::Long);
}

ScalarType promote(ScalarType A, ScalarType B) {
  auto IsReal = [](ScalarType One) {
    return isFloating(One) || isIntegral(One);
  };
  if (!IsReal(A) || !IsReal(B))
    return ScalarType::Unknown;
  if (A == B || B == ScalarType::Bool)
    return A;
  if (A == ScalarType::Bool || isFloating(A) != isFloating(B))
    return isFloating(A) ? A : B;
  // Neither of two that are equally wide holds the other.
  if (bytesOf(A) == bytesOf(B))
    return isFloating(A) ? ScalarType::Float : ScalarType::Short;
  return bytesOf(A) > bytesOf(B) ? A : B;
}

bool differAtEnd(const TensorType &A, const TensorType &B) {
  for (size_t Back = 1; Back <= A.rank(); ++Back)
    if (A.fromEnd(Back).differsFrom(B.fromEnd(Back)))
      return true;
  return false;
}

bool mayBeSame(const TensorType &A, const TensorType &B) {
  if ((A.HasRank && B.rank() > A.rank()) || (B.HasRank && A.rank() > B.rank()))
    return false;
  return !differAtEnd(A, B);
}

} // namespace torch_tidy::tensors
