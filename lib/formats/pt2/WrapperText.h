/// \file
/// The lexical side of a generated wrapper, which has one statement a line.

#ifndef TORCH_TIDY_LIB_FORMATS_PT2_WRAPPERTEXT_H
#define TORCH_TIDY_LIB_FORMATS_PT2_WRAPPERTEXT_H

#include "lib/signature/ScalarType.h"
#include "llvm/ADT/SmallVector.h"

namespace torch_tidy {

/// Matches the start of a line with a pattern, in which each `%` stands for the
/// text up to the first place where the pattern's next literal part is found.
class LineMatch {
public:
  explicit LineMatch(llvm::StringRef Line) : Line(Line) {}

  bool operator()(llvm::StringRef Pattern);
  /// What the `%` with this index stood for.
  llvm::StringRef operator[](size_t Index) const { return Parts[Index]; }
  /// Likewise, if it is a number that is not negative.
  std::optional<int64_t> number(size_t Index) const;

  const llvm::StringRef Line;

private:
  llvm::SmallVector<llvm::StringRef, 6> Parts;
};

/// The dtype that Python calls \p Name: "float32".
ScalarType dtypeInPython(llvm::StringRef Name);

} // namespace torch_tidy

#endif
