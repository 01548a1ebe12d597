/// \file
/// A Reducer is a Record, whose slot says which call gave it a comm hook.

#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_REDUCERS_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_REDUCERS_H

#include "lib/link/Frame.h"
#include "lib/verify/Judge.h"

namespace torch_tidy {

constexpr llvm::StringLiteral CommHookCheck = "torch-comm-hook-contract";

// Facts.

struct ReducerBuilt {
  const Node *Made = nullptr; ///< As its Maker has it.
};
struct TypedCommHook {
  const Maker *Reducer = nullptr; ///< Null if it may be any.
};

/// \p Object is the derived class's instance, if the Reducer is a base of one.
void buildReducer(Frame &Run, const Value &Object);
void registerCommHook(Frame &Run, const Value &Reducer, bool IsTyped);
/// \p Reducer is empty for a loss's backward(), which each Reducer sees.
void beginBackward(Frame &Run, const Value &Reducer);

/// The Reducers that nothing can give a typed comm hook.
std::vector<Found<ReducerBuilt>> reducersWithoutHook(const Program &Code,
                                                     const Trace &Seen);

/// A conviction of CommHookCheck, at the place where the user can mend it.
struct BrokenContract {
  const Conviction *Proof = nullptr;
  Site At;
  const Trail *Calls = nullptr; ///< From At to the fault.
  /// It is a registration that each turn of a loop makes again.
  bool IsRepeatedByLoop = false;
};

/// The surest first. It leaves out a warning under a test that may be there to
/// let just one turn of a loop, or one call of a helper, register.
std::vector<BrokenContract> brokenContracts(const Judge &Proofs);

} // namespace torch_tidy

#endif
