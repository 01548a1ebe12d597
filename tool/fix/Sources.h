#ifndef TORCH_TIDY_TOOL_FIX_SOURCES_H
#define TORCH_TIDY_TOOL_FIX_SOURCES_H

#include "lib/summary/Summary.h"
#include "lib/support/ProjectRoot.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"
#include <map>

namespace torch_tidy {

/// A file's text, with its lines counted as Clang counts them.
class SourceText {
public:
  explicit SourceText(std::string Bytes);

  llvm::StringRef bytes() const { return Bytes; }
  unsigned lineCount() const { return LineStarts.size(); }
  /// The line that holds \p Offset, from 1.
  unsigned lineAt(size_t Offset) const;
  /// Where \p Line starts, after any byte-order mark.
  size_t lineStart(unsigned Line) const { return LineStarts[Line - 1]; }
  /// Without its line end.
  llvm::StringRef line(unsigned Line) const;
  /// The text between the start of its line and \p Offset.
  llvm::StringRef lineBefore(size_t Offset) const;

private:
  std::string Bytes;
  std::vector<size_t> LineStarts;
};

/// The project's files as they were analysed. A summary holds offsets and no
/// text, so a file that has changed since is neither quoted nor edited.
class Sources {
public:
  Sources(llvm::ArrayRef<const Summary *> Summaries, const ProjectRoot &Root);

  bool wasAnalysed(Symbol File) const { return Hashes.contains(File); }
  std::string path(Symbol File) const { return Root.absolute(File.text()); }

  /// Reads \p File afresh. The error gives only the cause.
  llvm::Expected<std::string> read(Symbol File) const;
  /// \p File as first read; null if that failed.
  const SourceText *find(Symbol File) const;
  /// The file of \p Where; null unless it holds all of \p Where.
  const SourceText *find(const Location &Where) const;

private:
  const ProjectRoot &Root;
  /// Empty if two translation units saw different texts.
  llvm::DenseMap<Symbol, std::optional<uint64_t>> Hashes;
  mutable std::map<Symbol, std::optional<SourceText>> Texts;
};

} // namespace torch_tidy

#endif
