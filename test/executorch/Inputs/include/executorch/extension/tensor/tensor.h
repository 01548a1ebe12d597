// See module.h.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace executorch::runtime::etensor {
enum class ScalarType : int8_t { Int = 3, Long, Half, Float, Double };

struct Tensor {
  long size(long) const;
  template <typename T> const T *const_data_ptr() const;
};
} // namespace executorch::runtime::etensor

namespace executorch::aten {
using runtime::etensor::ScalarType;
using runtime::etensor::Tensor;
template <typename T> struct ArrayRef {
  ArrayRef(const T *, size_t);
  const T *data() const;
  size_t size() const;
};
} // namespace executorch::aten

namespace executorch::extension {
using TensorPtr = std::shared_ptr<aten::Tensor>;

template <typename T>
constexpr auto dtype_of = std::is_integral_v<T> ? aten::ScalarType::Long : aten::ScalarType::Float;

TensorPtr from_blob(void *, std::vector<int>, aten::ScalarType = aten::ScalarType::Float);
TensorPtr ones(std::vector<int>, aten::ScalarType = aten::ScalarType::Float);
template <typename T> TensorPtr make_tensor_ptr(std::vector<int>, std::vector<T>, aten::ScalarType = dtype_of<T>);
template <typename T> TensorPtr make_tensor_ptr(std::vector<T>, aten::ScalarType = dtype_of<T>);
template <typename T> TensorPtr make_tensor_ptr(T);
int resize_tensor_ptr(TensorPtr &, const std::vector<int> &);
} // namespace executorch::extension
