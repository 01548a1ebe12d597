/// \file
/// The tensors that a package or a program is given, and those that it gives.

#ifndef TORCH_TIDY_LIB_DOMAINS_SHAPES_FITTINGS_H
#define TORCH_TIDY_LIB_DOMAINS_SHAPES_FITTINGS_H

#include "lib/domains/model/Access.h"
#include "lib/tensors/Ports.h"

namespace torch_tidy {

/// A tensor, and the input or the weight that it is for.
struct Offer {
  const Port *For = nullptr;
  std::string Name; ///< "input 0".
  Value Tensor;
};

/// A package was given tensors that are not proved to suit it. Nothing tests
/// them when it runs, so the call is not verified.
struct UnprovedTensors {};

/// Gives the result of a call, from one tensor for each output. A tensor is
/// empty where none is followed.
using OutputMaker = llvm::function_ref<Value(llvm::ArrayRef<Value>)>;

/// How \p SoFar, which suits \p Model in all else, turns out with \p Offers.
/// Only the second link has anything to add.
Attempts fitTensors(Frame &Run, const ScriptValue &Model,
                    const EntryPoint &Entry, llvm::ArrayRef<Offer> Offers,
                    tensors::Intake How, const Attempt &SoFar,
                    OutputMaker MakeResult);

} // namespace torch_tidy

#endif
