#ifndef TORCH_TIDY_LIB_SIGNATURE_SCALARTYPE_H
#define TORCH_TIDY_LIB_SIGNATURE_SCALARTYPE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace torch_tidy {

/// A tensor's dtype. The values are those of c10::ScalarType, which are part of
/// libtorch's binary interface. A quantised or newer dtype is Unknown.
enum class ScalarType : int8_t {
  Unknown = -1,
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  Float,
  Double,
  ComplexFloat = 9,
  ComplexDouble,
  Bool,
  BFloat16 = 15,
};

/// The one that has the value \p Number in libtorch.
ScalarType scalarTypeOf(int64_t Number);
/// The one that toString() calls \p Name.
ScalarType scalarTypeCalled(llvm::StringRef Name);
/// As libtorch's messages have it: "Float". Unknown is "Unknown".
llvm::StringRef toString(ScalarType Dtype);
/// Zero for Unknown.
unsigned bytesOf(ScalarType Dtype);

} // namespace torch_tidy

#endif
