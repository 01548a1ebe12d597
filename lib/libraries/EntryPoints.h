/// \file
/// What the rules of packages and of programs share.

#ifndef TORCH_TIDY_LIB_LIBRARIES_ENTRYPOINTS_H
#define TORCH_TIDY_LIB_LIBRARIES_ENTRYPOINTS_H

#include "lib/domains/model/EntryDomain.h"
#include "lib/domains/shapes/Fittings.h"
#include "lib/link/LibraryCall.h"

namespace torch_tidy {

/// The attempts of \p Case for each alternative of \p Subject, on its paths.
Attempts attemptEach(Frame &Run, const Value &Subject,
                     llvm::function_ref<Attempts(const Alternative &)> Case);

/// Why \p Item, of which the call needs to know more, is not known.
const Cause *whyUnknown(Frame &Run, const Datum &Item);

/// Which of two classes a package's loader throws depends on the release, so a
/// handler for either is taken to catch it.
inline llvm::StringRef thrownByLoader(Frame &Run) {
  return Run.handlerFor(Symbol(TorchError)) ? TorchError : RuntimeError;
}

/// What \p File has in the place of a model or a method called \p Name.
std::string adviceForEntry(const Signature &File, llvm::StringRef Name);

/// The failure of a call that gives \p Entry another number of inputs.
Attempt wrongCount(const ScriptValue &Model, const EntryPoint &Entry,
                   size_t Given, llvm::StringRef Throws);

/// The vector of \p Items that this call of \p Entry gives.
Value outputsOf(Frame &Run, ScriptValue Model, const EntryPoint &Entry,
                std::vector<Value> Items);
/// Fails if \p Entry has no output \p Index. \p Outcome ends the message.
Attempt findOutput(const ScriptValue &Model, const EntryPoint &Entry,
                   int64_t Index, llvm::StringRef Throws,
                   llvm::StringRef Outcome);

} // namespace torch_tidy

#endif
