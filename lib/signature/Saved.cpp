#include "lib/signature/Saved.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

bool operator==(const Saved &A, const Saved &B) {
  return std::tie(A.Is, A.Name, A.Dtype, A.Sizes, A.Items, A.HasMore,
                  A.IsOnGpu) == std::tie(B.Is, B.Name, B.Dtype, B.Sizes,
                                         B.Items, B.HasMore, B.IsOnGpu);
}

std::string toString(const Saved &Value) {
  // In the order of Saved::Kind.
  static const char *const Words[] = {"unknown", "None", "bool",   "int",
                                      "float",   "str",  "Tensor", "list",
                                      "tuple",   "dict", "object"};
  if (Value.Is != Saved::Tensor)
    return Words[Value.Is];
  return text("{0}[{1}]{2}", toString(Value.Dtype),
              make_range(Value.Sizes.begin(), Value.Sizes.end()),
              Value.IsOnGpu ? " on GPU" : "");
}

} // namespace torch_tidy
