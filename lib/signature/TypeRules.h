#ifndef TORCH_TIDY_LIB_SIGNATURE_TYPERULES_H
#define TORCH_TIDY_LIB_SIGNATURE_TYPERULES_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

/// Whether values of one type are accepted where another is declared.
enum class Fit { Always, Maybe, Never };

/// Where a value goes, which decides how strictly libtorch tests it.
enum class Use {
  /// libtorch 2 lets an empty dictionary pass for any parameter at all.
  Argument,
  /// An argument that is known not to be an empty dictionary.
  FilledArgument,
  Attribute,
  /// The lite interpreter has a simpler system of types.
  LiteArgument,
  FilledLiteArgument,
  /// Method::run() tests nothing, so this says only what ought to be passed.
  Unchecked,
};

/// Whether libtorch accepts an IValue of type \p Given as an argument or
/// attribute declared as \p Declared. Named types are those of \p Model. An
/// Unknown at any depth, or a Given with alternatives of which only some are
/// accepted, gives Maybe unless another part rules the value out.
Fit accepts(const Signature &Model, const Type &Declared, const Type &Given,
            Use As = Use::Argument);

/// What a value of \p T can be: the members of its Optionals, Unions and
/// numbers, or else \p T itself.
std::vector<Type> alternatives(const Type &T);

} // namespace torch_tidy

#endif
