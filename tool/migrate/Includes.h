/// \file
/// Adds an #include as the file's author would.

#ifndef TORCH_TIDY_TOOL_MIGRATE_INCLUDES_H
#define TORCH_TIDY_TOOL_MIGRATE_INCLUDES_H

#include "lib/support/Finding.h"
#include "llvm/ADT/ArrayRef.h"

namespace torch_tidy::migrate {

/// The #include lines of one file that are in force at some offset of it.
class IncludeList {
public:
  IncludeList(llvm::StringRef Text, size_t Before);

  /// Whether one of them may name \p Path, which is absolute.
  bool mayInclude(llvm::StringRef Path) const;
  /// The edit to the file \p Own that includes \p Header. Both are absolute, as
  /// are the build's \p Folders.
  Edit add(llvm::StringRef Own, llvm::StringRef Header,
           llvm::ArrayRef<std::string> Folders) const;

private:
  struct Line {
    llvm::StringRef Name;
    bool IsQuoted;
    size_t Begin, End;
    size_t Depth; ///< Of conditions round it.
  };

  std::string spell(llvm::StringRef Own, llvm::StringRef Header,
                    llvm::ArrayRef<std::string> Folders) const;

  llvm::StringRef Text;
  std::vector<Line> Lines;
  size_t Start = 0; ///< After a guard, where the first would go.
};

} // namespace torch_tidy::migrate

#endif
