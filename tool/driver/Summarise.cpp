#include "tool/driver/Analysis.h"
#include "tool/driver/Progress.h"
#include "tool/driver/Workers.h"

using namespace llvm;

namespace torch_tidy {

Expected<std::vector<Unit>> summarise(ArrayRef<CompileJob> Jobs,
                                      const ProjectRoot &Root,
                                      Configurations &Configs,
                                      const ParseOptions &Options) {
  for (const CompileJob &Job : Jobs)
    if (Error Problem = Configs.load(Root.relative(Job.File)))
      return Problem;
  std::vector<Unit> Units(Jobs.size());
  Progress Bar(Jobs.size());
  Workers Pool(Options.Workers, std::chrono::seconds(Options.TimeoutSeconds));
  if (Options.IsVerbose)
    Pool.printBacktraces();
  for (size_t I = 0; I != Jobs.size(); ++I) {
    std::string File = Root.relative(Jobs[I].File);
    ParseRequest Request{Jobs[I], Configs.of(File), Root,
                         !Options.ParsesInFull};
    Pool.add([Request] { return parse(Request); },
             [&, I, File](Expected<Unit> Result) {
               Units[I] = Result
                              ? std::move(*Result)
                              : failedUnit(Jobs[I], Root, Result.takeError());
               Bar.fileDone(File);
             });
  }
  Bar.show("parsing");
  Pool.run();
  return Units;
}

} // namespace torch_tidy
