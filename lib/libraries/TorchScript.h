/// \file
/// What the rules of script modules, their calls and their objects share.

#ifndef TORCH_TIDY_LIB_LIBRARIES_TORCHSCRIPT_H
#define TORCH_TIDY_LIB_LIBRARIES_TORCHSCRIPT_H

#include "lib/domains/model/Access.h"
#include "lib/link/LibraryCall.h"

namespace torch_tidy {

/// The call's object, with the models that are bound to it.
Value moduleOf(LibraryCall &C);
/// Not so a module that the code built, or one that a later pass will know.
bool mayBeModel(Frame &Run, const Datum &Module);

/// A method that leaves the variable holding the same module.
Ruling inspectModule(LibraryCall &C);

using ScriptLookup =
    llvm::function_ref<Attempts(const ScriptValue &, llvm::StringRef)>;
/// Looks each of \p Names up on each module that the object may be.
Attempts lookUp(LibraryCall &C, const Value &Names, ScriptLookup Find);

/// A model may add to a dictionary that it is given.
void noteSharedDictionaries(LibraryCall &C, const Value &Shape);

void addScriptCalls(Rules &Meanings);
void addScriptObjects(Rules &Meanings);

} // namespace torch_tidy

#endif
