#include "lib/summary/Dump.h"

namespace torch_tidy {

void dump(const Summary &Unit, llvm::raw_ostream &OS) {
  OS << "summary of " << Unit.MainFile << '\n';
  for (const Function &F : Unit.Functions)
    OS << "function " << F.Header.Name << '\n';
}

} // namespace torch_tidy
