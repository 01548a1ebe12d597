/// \file
/// Takes tensors' types through the steps of a TorchScript method.

#ifndef TORCH_TIDY_LIB_TENSORS_SCRIPT_H
#define TORCH_TIDY_LIB_TENSORS_SCRIPT_H

#include "lib/signature/Signature.h"
#include "lib/tensors/Call.h"

namespace torch_tidy::tensors {

/// Where to() and loading have put a module's parameters and buffers.
struct Placement {
  std::optional<ScalarType> Dtype; ///< Absent while each has its file's.
  std::optional<Device> Where;
};

struct ScriptOutcome {
  Arg Result;
  std::optional<Mismatch> Failure;
  std::string Culprit; ///< What fails: "'head.0'", or "matmul() in 'head'".
  bool MayReshapeArguments = false;
};

/// Runs the method at the dotted path \p Path of \p Model.
ScriptOutcome runScript(const Signature &Model, llvm::StringRef Path,
                        llvm::ArrayRef<Arg> Arguments, Placement Placed,
                        Settings &Now);

} // namespace torch_tidy::tensors

#endif
