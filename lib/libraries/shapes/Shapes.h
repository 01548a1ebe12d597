/// \file
/// The rules of the second link, which follows what tensors and modules hold.
/// They are tried before the usual ones, and a rule may add to those with
/// LibraryCall::next().

#ifndef TORCH_TIDY_LIB_LIBRARIES_SHAPES_SHAPES_H
#define TORCH_TIDY_LIB_LIBRARIES_SHAPES_SHAPES_H

#include "lib/domains/registry/Slots.h"
#include "lib/domains/shapes/Operands.h"
#include "lib/link/LibraryCall.h"

namespace torch_tidy {

inline bool isTensor(LibraryCall &C, size_t Index) {
  return C.isA(Index, "at::TensorBase");
}
std::vector<Value> readAll(Calls &Dispatch, llvm::ArrayRef<Argument> Given);

/// Gives \p Made the dtype, the device and the options among \p Given, and
/// returns the others.
std::vector<tensors::Arg> readArguments(Operands &Reader, Calls &Dispatch,
                                        llvm::ArrayRef<Argument> Given,
                                        tensors::Call &Made);

/// The variable or member that the operand \p Index is written as, or null.
const Node *variableAt(LibraryCall &C, size_t Index);
/// Its name in quotes, or else \p Otherwise.
std::string nameAt(LibraryCall &C, size_t Index, llvm::StringRef Otherwise);

/// Warns if the operand \p Index points to other elements than of \p Dtype.
void judgeBlob(LibraryCall &C, size_t Index, ScalarType Dtype);
/// A tensor may write to the memory that it is made of, and calls its deleter.
void loseBlob(LibraryCall &C);

/// The options that a class's constructor makes of \p Given.
Value optionsFrom(Calls &Dispatch, llvm::StringRef Class,
                  llvm::ArrayRef<Argument> Given);

/// Runs one of libtorch's layers, unless it has no row. \p Subject names it.
Ruling runLayer(Calls &Dispatch, ModuleRef Layer,
                llvm::ArrayRef<Argument> Inputs, const CppType &Result,
                llvm::StringRef Subject);

/// Allows for a write to the first operand, if that is a member of a layer.
void noteLayerChanged(LibraryCall &C);

/// The files that the operand \p Index may name, of those in the project.
Value eachFile(LibraryCall &C, size_t Index,
               llvm::function_ref<Value(const struct BoundModel *)> Case);

void preferCheckpoints(Rules &Meanings);
void preferCloning(Rules &Meanings);
void preferEmptyHolders(Rules &Meanings);
void preferExecuTorchTensors(Rules &Meanings);
void preferLayers(Rules &Meanings);
void preferOperators(Rules &Meanings);
void preferOptions(Rules &Meanings);
void preferPickles(Rules &Meanings);
void preferProperties(Rules &Meanings);
void preferScriptTensors(Rules &Meanings);
void preferSequentials(Rules &Meanings);

} // namespace torch_tidy

#endif
