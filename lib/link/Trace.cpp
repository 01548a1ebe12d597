#include "lib/link/Trace.h"

using namespace llvm;

namespace torch_tidy {

static Trace::Standing ownStanding(const Step &Taken) {
  return !Taken.When.may().isPossible() ? Trace::Unguarded
         : Taken.IsSupposed             ? Trace::Supposed
                                        : Trace::Actual;
}

Trace::Trace(ArrayRef<const Activation *> Roots) : All(Roots) {
  for (const Activation *Root : Roots)
    Standings[Root] = Actual;
  for (Standing Level : {Actual, Supposed, Unguarded})
    for (size_t Next = 0; Next < All.size(); ++Next)
      for (const Step &Taken : All[Next]->Steps)
        if (Taken.Callee && ownStanding(Taken) <= Level &&
            Standings.try_emplace(Taken.Callee, Level).second)
          All.push_back(Taken.Callee);

  for (const Activation *Run : All) {
    ByFunction[Run->F].push_back(Run);
    for (const Step &Taken : Run->Steps)
      (Taken.Callee ? Callers[Taken.Callee] : ByKind[Taken.Fact->kind()])
          .push_back({Run, &Taken});
  }
}

ArrayRef<const Activation *> Trace::activationsOf(const Function &F) const {
  auto Known = ByFunction.find(&F);
  return Known == ByFunction.end() ? ArrayRef<const Activation *>()
                                   : ArrayRef(Known->second);
}

ArrayRef<StepIn> Trace::callers(const Activation &Run) const {
  auto Known = Callers.find(&Run);
  return Known == Callers.end() ? ArrayRef<StepIn>() : ArrayRef(Known->second);
}

Trace::Standing Trace::standingOf(StepIn Taken) const {
  return std::max(Standings.lookup(Taken.Run), ownStanding(*Taken.At));
}

} // namespace torch_tidy
