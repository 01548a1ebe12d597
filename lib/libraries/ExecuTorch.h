/// \file
/// What the rules of ExecuTorch's Module, and of its values, share.

#ifndef TORCH_TIDY_LIB_LIBRARIES_EXECUTORCH_H
#define TORCH_TIDY_LIB_LIBRARIES_EXECUTORCH_H

#include "lib/libraries/EntryPoints.h"

namespace torch_tidy {

constexpr char EValue[] = "executorch::runtime::EValue";
constexpr char PortableTensor[] = "executorch::runtime::etensor::Tensor";

/// What a call asks, which decides whether its failure is a fault.
enum class Asking {
  ToRun,     ///< It is of no use unless it succeeds.
  ToPrepare, ///< Its failure does no harm, until the method is used.
  Whether    ///< It may be how the code finds out what the program has.
};

/// As conclude(), for a call that gives a Result or an Error and never throws.
/// The Result of each attempt is what that holds if the call succeeds.
Value concludeOutcome(LibraryCall &C, Attempts All, const ScriptUse &Use,
                      Asking Purpose);
/// The Result or Error of a call that is taken to succeed, and to give \p Held.
Value successOf(LibraryCall &C, const Value &Held);

/// The EValue that is output \p Index of this call. \p Tensor may be empty.
Value outputAt(Frame &Run, ScriptValue Model, const EntryPoint &Entry,
               size_t Index, const Value &Tensor);
/// The EValue that a generated class makes from \p Item, of type \p T.
Value toEValue(Frame &Run, const Value &Item, const CppType &T);
/// What the EValue \p Item holds; Other if that is not known.
Saved::Kind kindOf(const Datum &Item);

void addExecuTorchResults(Rules &Meanings);
void addExecuTorchValues(Rules &Meanings);

} // namespace torch_tidy

#endif
