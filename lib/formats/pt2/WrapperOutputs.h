#ifndef TORCH_TIDY_LIB_FORMATS_PT2_WRAPPEROUTPUTS_H
#define TORCH_TIDY_LIB_FORMATS_PT2_WRAPPEROUTPUTS_H

#include "lib/formats/pt2/WrapperText.h"
#include "lib/signature/EntryPoint.h"
#include "llvm/ADT/StringMap.h"

namespace torch_tidy {

/// A wrapper does not declare its outputs. This follows each from where it is
/// allocated, through the moves and views of run_impl(). One that comes any
/// other way, such as from a branch or an ATen kernel, stays unknown.
class OutputFinder {
public:
  explicit OutputFinder(std::vector<Port> &Outputs) : Outputs(Outputs) {}

  void define(llvm::StringRef Name, Port Tensor);
  void read(LineMatch &Line);

private:
  Port shaped(ScalarType Dtype, llvm::StringRef Rank, llvm::StringRef Array);
  Port valueOf(llvm::StringRef Expression);

  std::vector<Port> &Outputs;
  llvm::StringMap<llvm::StringRef> Arrays; ///< Their items.
  llvm::StringMap<Port> Tensors;
  llvm::StringMap<unsigned> Assignments; ///< To each output.
};

} // namespace torch_tidy

#endif
