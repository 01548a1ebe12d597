/// \file
/// What the rules of torch::nn's modules, containers and look-ups share.

#ifndef TORCH_TIDY_LIB_LIBRARIES_NEURALMODULES_H
#define TORCH_TIDY_LIB_LIBRARIES_NEURALMODULES_H

#include "lib/domains/registry/Lookups.h"
#include "lib/link/LibraryCall.h"

namespace torch_tidy {

/// The cause of an answer that may tell what a module holds.
const Cause *asked(LibraryCall &C);
/// The kind that the detail of the call's row names.
MemberKind kindOf(LibraryCall &C);

/// Runs \p Case for each module that the call's object is, or holds.
Value eachSubject(LibraryCall &C, llvm::function_ref<Value(ModuleRef)> Case);
/// The module class that the call's template argument stands for.
const CppType &wantedModule(LibraryCall &C);

/// The item of type \p T in a result of lookUp(), and whether there is one.
Value itemOf(LibraryCall &C, const Value &Found, const CppType &T);
Value isFound(LibraryCall &C, const Value &Found);

/// Calls a forward that is not followed.
Value runForward(LibraryCall &C, const Value &Address, const CppType &Module);
/// The rule for a call that gives out the children of its object.
Ruling handOutChildren(LibraryCall &C);

/// Adds the call's arguments to \p Container.
void fillContainer(LibraryCall &C, ModuleRef Container);

void addNeuralContainers(Rules &Meanings);
void addNeuralLookups(Rules &Meanings);
void addNeuralOptions(Rules &Meanings);
void addNeuralRewrites(Rules &Meanings);
void addOrderedDicts(Rules &Meanings);

} // namespace torch_tidy

#endif
