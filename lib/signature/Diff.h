#ifndef TORCH_TIDY_LIB_SIGNATURE_DIFF_H
#define TORCH_TIDY_LIB_SIGNATURE_DIFF_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

/// Which way a value travels between the caller and the model.
enum class Direction { In, Out };

struct Change {
  /// A member's dotted path from the root, or from a type that methods use.
  std::string Path;
  std::string Description;
  bool CanBreak = false; ///< Code that suits the old model may now fail.
  std::string Key;       ///< The key that a result lost, if that is the change.
};

/// Compares by where types are used, so renaming a class changes nothing. A
/// change to a class that several submodules share is listed for the first.
std::vector<Change> diff(const Signature &Old, const Signature &New);

/// The part of diff() that concerns formats, entries and tensors.
std::vector<Change> diffContents(const Signature &Old, const Signature &New);
/// The part that concerns the models of packages and the methods of programs.
std::vector<Change> diffEntryPoints(const Signature &Old, const Signature &New);

} // namespace torch_tidy

#endif
