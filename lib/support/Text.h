/// \file
/// Building blocks for messages.

#ifndef TORCH_TIDY_LIB_SUPPORT_TEXT_H
#define TORCH_TIDY_LIB_SUPPORT_TEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include <optional>
#include <string>

namespace torch_tidy {

/// llvm::formatv, as a string.
template <typename... Ts>
std::string text(const char *Format, const Ts &...Arguments) {
  return llvm::formatv(Format, Arguments...).str();
}

template <typename... Ts>
llvm::Error failure(const char *Format, const Ts &...Arguments) {
  return llvm::createStringError(text(Format, Arguments...));
}

/// The candidate that \p Name is most likely a slip for, if any is close.
std::optional<std::string> nearestName(llvm::StringRef Name,
                                       llvm::ArrayRef<std::string> Candidates);

/// Whether \p Name, as a user wrote it, is \p Qualified or its last components.
bool namesEntity(llvm::StringRef Name, llvm::StringRef Qualified);

/// Whether \p Text is a header that `model header` wrote, in any release. It
/// may have been formatted since, and given a licence.
bool isGeneratedHeader(llvm::StringRef Text);

/// \p Word as a shell takes it.
std::string shellWord(llvm::StringRef Word);

/// Visits the identifiers in \p Text, in order, and its numbers.
void forEachWord(llvm::StringRef Text,
                 llvm::function_ref<void(llvm::StringRef)> Visit);

/// "Net" for "app::Net".
llvm::StringRef unqualified(llvm::StringRef Qualified);

/// "a", "a and b", "a, b and c".
std::string listInProse(llvm::ArrayRef<std::string> Items);

/// "1 file", "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

} // namespace torch_tidy

#endif
