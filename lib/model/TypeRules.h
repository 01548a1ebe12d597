#ifndef TORCH_TIDY_LIB_MODEL_TYPERULES_H
#define TORCH_TIDY_LIB_MODEL_TYPERULES_H

#include "lib/model/Signature.h"

namespace torch_tidy {

/// Whether values of one type are accepted where another is declared.
enum class Fit { Always, Maybe, Never };

/// Whether libtorch accepts an IValue of type \p Given as an argument or
/// attribute declared as \p Declared. Named types are those of \p Model. An
/// Unknown at any depth, or a Given with alternatives of which only some are
/// accepted, gives Maybe unless another part rules the value out.
Fit accepts(const Signature &Model, const Type &Declared, const Type &Given);

} // namespace torch_tidy

#endif
