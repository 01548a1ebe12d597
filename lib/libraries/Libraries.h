/// \file
/// What the calls of each library mean. Each function adds the table that ends
/// its file.

#ifndef TORCH_TIDY_LIB_LIBRARIES_LIBRARIES_H
#define TORCH_TIDY_LIB_LIBRARIES_LIBRARIES_H

#include "lib/link/Rules.h"

namespace torch_tidy {

void addBindings(Rules &Meanings);
void addDevices(Rules &Meanings);
void addDistributed(Rules &Meanings);
void addExecuTorch(Rules &Meanings);
void addFiles(Rules &Meanings);
void addFreezing(Rules &Meanings);
void addGraphs(Rules &Meanings);
void addIValues(Rules &Meanings);
void addNeuralModules(Rules &Meanings);
void addOutputs(Rules &Meanings);
void addPackages(Rules &Meanings);
void addPython(Rules &Meanings);
void addReflection(Rules &Meanings);
void addScriptContainers(Rules &Meanings);
void addStandardContainers(Rules &Meanings);
void addStandardStrings(Rules &Meanings);
void addStandardSystem(Rules &Meanings);
void addStandardUtilities(Rules &Meanings);
void addTensorSubclasses(Rules &Meanings);
void addTensors(Rules &Meanings);
void addTorchScript(Rules &Meanings);
void addTypedHeaders(Rules &Meanings);

/// \p Usual, after rules that follow the gradients of a bucket.
Rules followingBuckets(const Rules &Usual);
void preferBucketTensors(Rules &Meanings);

/// \p Usual, after rules that follow what tensors and modules hold.
Rules followingTensors(const Rules &Usual);

/// Where rows match a call equally well, the earlier is tried first. So those
/// that only record facts come before those that give results.
inline void addLibraries(Rules &Meanings) {
  for (auto Add : {addFiles,           addTensorSubclasses,
                   addDevices,         addDistributed,
                   addReflection,      addBindings,
                   addPython,          addGraphs,
                   addNeuralModules,   addTorchScript,
                   addFreezing,        addIValues,
                   addPackages,        addExecuTorch,
                   addOutputs,         addScriptContainers,
                   addTensors,         addStandardUtilities,
                   addStandardStrings, addStandardContainers,
                   addStandardSystem,  addTypedHeaders})
    Add(Meanings);
}

} // namespace torch_tidy

#endif
