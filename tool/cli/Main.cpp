#include "tool/cli/Command.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace torch_tidy;

int main(int Argc, const char **Argv) {
  InitLLVM Init(Argc, Argv);
  if (!cl::ParseCommandLineOptions(Argc, Argv, "", &errs()))
    return static_cast<int>(ExitStatus::Incomplete);
  for (const Command *Chosen : Command::all()) {
    if (!*Chosen)
      continue;
    Expected<ExitStatus> Status = Chosen->Run();
    if (Status)
      return static_cast<int>(*Status);
    WithColor::error(errs(), "torch-tidy")
        << toString(Status.takeError()) << "\n";
  }
  return static_cast<int>(ExitStatus::Incomplete);
}
