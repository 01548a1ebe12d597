/// \file
/// The part of a model that some code uses. A class for just that part still
/// takes a model whose other layers have changed.

#ifndef TORCH_TIDY_LIB_SIGNATURE_SELECT_H
#define TORCH_TIDY_LIB_SIGNATURE_SELECT_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

struct Need {
  bool IsTested = false; ///< The code asks for it, and so it is optional.
  bool IsWhole = false;  ///< So is all that is in it, if it is a submodule.
  bool IsTyped = false;  ///< Typed code uses it, which needs its type.
};
/// By dotted path, or by the name of an entry point.
using Needs = std::map<std::string, Need>;

/// \p Model with only the members in \p Wanted, and the submodules that lead to
/// them. Each path that it lacks is added to \p Missing, unless that is only
/// tested.
Signature select(const Signature &Model, const Needs &Wanted,
                 std::vector<std::string> &Missing);

/// The module at the dotted \p Path of \p Model, or null.
const Definition *findModule(const Signature &Model, llvm::StringRef Path);

} // namespace torch_tidy

#endif
