/// \file
/// The values that a file holds, without the data of their tensors.

#ifndef TORCH_TIDY_LIB_SIGNATURE_SAVED_H
#define TORCH_TIDY_LIB_SIGNATURE_SAVED_H

#include "lib/signature/ScalarType.h"
#include <string>
#include <vector>

namespace torch_tidy {

/// Limits on one tree of values, in which a shared value counts each time.
constexpr size_t MaxSavedDepth = 60;
constexpr size_t MaxSavedValues = 500000;
constexpr size_t MaxSavedBytes = size_t{16} << 20; ///< Of names and sizes.

struct Saved {
  enum Kind : uint8_t {
    Other, ///< Nothing is known of it, and it may hold anything.
    None,
    Bool,
    Int,
    Float,
    String,
    Tensor,
    List,
    Tuple,
    Dict,
    Object, ///< A module, or an instance of another class.
  };

  Kind Is = Other;
  /// Its key or attribute in what holds it; empty in a list or a tuple.
  std::string Name;
  ScalarType Dtype = ScalarType::Unknown; ///< Of a tensor.
  std::vector<int64_t> Sizes;
  std::vector<Saved> Items; ///< In the file's order.
  /// It has further items, such as those whose keys are not strings.
  bool HasMore = false;
  bool IsOnGpu = false; ///< Or on any other device than the CPU.

  /// The item called \p Wanted, or null.
  const Saved *find(llvm::StringRef Wanted) const {
    for (const Saved &Item : Items)
      if (Item.Name == Wanted)
        return &Item;
    return nullptr;
  }
};

bool operator==(const Saved &A, const Saved &B);

/// "Float[3, 8]" for a tensor; otherwise its kind, such as "int" or "dict".
std::string toString(const Saved &Value);

/// What wrote a file, which decides the call that can read it.
enum class Format : uint8_t {
  TorchScript,
  Archive,     ///< torch::save in C++: TorchScript without any method.
  Pickle,      ///< torch.save in Python, or torch::pickle_save.
  Legacy,      ///< torch.save before PyTorch 1.6, or told to write as then.
  Safetensors, ///< Its contents are a Dict of tensors.
  Package,     ///< .pt2, from AOTInductor or torch.export.save.
  Program,     ///< .pte, from ExecuTorch.
};

} // namespace torch_tidy

#endif
