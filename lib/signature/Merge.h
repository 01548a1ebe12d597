/// \file
/// One signature for several models, so that one class serves them all. No file
/// has the optional parts that this gives it.
///
/// A member that only some of the models have is optional. So is a parameter at
/// the end of a method, which has a default wherever it is. A member on whose
/// type they disagree is listed in Definition::Untyped.

#ifndef TORCH_TIDY_LIB_SIGNATURE_MERGE_H
#define TORCH_TIDY_LIB_SIGNATURE_MERGE_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

struct Merged {
  Signature Common;
  /// The dotted paths of the members that were left without a type.
  std::vector<std::string> Conflicts;
};

/// Fails if \p Models, of which there is at least one, differ in format.
llvm::Expected<Merged> merge(llvm::ArrayRef<const Signature *> Models);

/// The narrowest port that takes each tensor that \p A or \p B takes.
Port widen(const Port &A, const Port &B);

} // namespace torch_tidy

#endif
