/// \file
/// The lexical side of TorchScript, as PyTorch prints it into an archive.

#ifndef TORCH_TIDY_LIB_FORMATS_TORCHSCRIPT_SCRIPTTEXT_H
#define TORCH_TIDY_LIB_FORMATS_TORCHSCRIPT_SCRIPTTEXT_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace torch_tidy {

/// A line, with those after it that its open brackets take in.
struct Statement {
  size_t Indent = 0;
  llvm::StringRef Text;
};

/// Removes the first statement from \p Source, skipping blank lines.
std::optional<Statement> takeStatement(llvm::StringRef &Source);

/// Removes the first name, string or other character from \p Text. The result
/// is empty at the end.
llvm::StringRef takeToken(llvm::StringRef &Text);

/// The first \p Wanted outside strings and brackets, or npos. An unopened
/// closing bracket can be found.
size_t findOutside(llvm::StringRef Text, char Wanted);

/// Splits at the commas outside strings and brackets, and trims each part. A
/// trailing comma adds none.
std::vector<llvm::StringRef> splitItems(llvm::StringRef Text);

/// What \p Text has between \p Open and \p Close, if they start and end it and
/// are a pair. \p Open ends with the bracket.
std::optional<llvm::StringRef> inside(llvm::StringRef Text,
                                      llvm::StringRef Open, char Close);

/// The value of \p Text, if it is exactly one string literal of UTF-8.
std::optional<std::string> unquote(llvm::StringRef Text);

bool isNameCharacter(char C);
bool isName(llvm::StringRef Text);

/// The start of \p Text, short enough for a message and safe for a terminal.
std::string excerpt(llvm::StringRef Text);

} // namespace torch_tidy

#endif
