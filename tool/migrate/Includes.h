/// \file
/// Adds an #include as the file's author would.

#ifndef TORCH_TIDY_TOOL_MIGRATE_INCLUDES_H
#define TORCH_TIDY_TOOL_MIGRATE_INCLUDES_H

#include "lib/support/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include <set>

namespace torch_tidy::migrate {

/// The #include lines of one file that are in force at some offsets of it.
class IncludeList {
public:
  IncludeList(llvm::StringRef Text, const std::set<size_t> &Uses);

  /// Whether one of them may name \p Path, which is absolute.
  bool mayInclude(llvm::StringRef Path) const;
  /// The edit to the file \p Own that includes \p Header. Both are absolute, as
  /// are the build's \p Folders.
  Edit add(llvm::StringRef Own, llvm::StringRef Header,
           llvm::ArrayRef<std::string> Folders) const;

private:
  /// The directives that are open, each with the #else lines that follow it.
  using Conditions = std::vector<std::string>;

  struct Line {
    llvm::StringRef Name;
    bool IsQuoted;
    size_t Begin, End;
    Conditions Under;
  };

  std::string spell(llvm::StringRef Own, llvm::StringRef Header,
                    llvm::ArrayRef<std::string> Folders) const;

  llvm::StringRef Text;
  std::vector<Line> Lines;
  /// Those round every use, but for the ones round the last of Lines or Start.
  Conditions Missing;
  size_t Start = 0; ///< After a guard, where the first would go.
};

} // namespace torch_tidy::migrate

#endif
