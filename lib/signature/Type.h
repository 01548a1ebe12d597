#ifndef TORCH_TIDY_LIB_SIGNATURE_TYPE_H
#define TORCH_TIDY_LIB_SIGNATURE_TYPE_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace torch_tidy {

/// A type in a model's signature.
struct Type {
  enum Kind {
    Unknown, ///< One that we do not understand; nothing is concluded from it.
    Any,
    None,
    Tensor,
    Int, ///< Also dtype, layout and memory format, which travel as ints.
    Float,
    Complex,
    Number,
    Bool,
    String,
    Device,
    Optional,
    List,
    Dict,
    Tuple,
    Union,
    Future,
    Named, ///< A module, class, NamedTuple, Enum or interface of the model.
  };

  Kind Is = Unknown;
  std::vector<Type> Arguments;
  std::string Name; ///< Qualified if Named; the spelling if Unknown.
};

bool operator==(const Type &A, const Type &B);
inline bool operator!=(const Type &A, const Type &B) { return !(A == B); }

constexpr unsigned MaxTypeDepth = 32;

/// As TorchScript spells it: "Tuple[Tensor, Optional[int]]".
std::string toString(const Type &T);
llvm::Expected<Type> parseType(llvm::StringRef Text);
std::vector<std::string> builtinTypeNames();

} // namespace torch_tidy

#endif
