#include "lib/link/Switches.h"
#include "lib/link/Coarse.h"
#include "lib/link/Operators.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

/// Cases that are not in order of value turn on each other's tests, and still
/// multiply. So a coarse run follows no more than this many exactly.
constexpr size_t MostExactCases = 8;

void Switches::enter(const node::Switch &Jumps, Value Subject) {
  Entered &Switch = All[Jumps.Otherwise];
  if (Switch.Jumps)
    close(Switch);
  Switch = {&Jumps, std::move(Subject), Run.Now,
            std::exchange(Run.Here, Condition::never()), Jumps.Cases.size()};
  for (auto [Index, Case] : enumerate(Jumps.Cases))
    Cases[Case.Label] = {Jumps.Otherwise, Index};
}

void Switches::testDownTo(Entered &Switch, size_t Case) {
  SaveAndRestore Paths(Run.Here, Switch.Waiting);
  SaveAndRestore Now(Run.Now, Switch.Where);
  SaveAndRestore Place(Run.Symbols.Now, Switch.Where.where());
  const CppType &Bool = Run.Code.type(Symbol("bool"));
  auto Is = [&](StringRef Operator, int64_t Limit) {
    return Run.truth(
        applyOperator(Run, Operator, Switch.Subject, Integer{Limit}, Bool));
  };
  while (Switch.Untested > Case) {
    const node::Case &Next = Switch.Jumps->Cases[--Switch.Untested];
    Condition Taken = Is(">=", Next.Low) & Is("<=", Next.High);
    if (Run.IsCoarse && Switch.Jumps->Cases.size() > MostExactCases)
      Taken = coarsen(Run, Taken);
    Run.SkippedBranch |= !Run.Here.meets(Taken);
    Run.Left.Jumped[Next.Label] |= Run.Here & Taken;
    Run.Here &= ~Taken;
  }
  Switch.Waiting = Run.Here;
}

void Switches::close(Entered &Switch) {
  testDownTo(Switch, 0);
  Run.Left.Jumped[Switch.Jumps->Otherwise] |=
      std::exchange(Switch.Waiting, Condition::never());
}

void Switches::arriveAt(LabelId Label) {
  if (auto Case = Cases.find(Label); Case != Cases.end())
    testDownTo(All[Case->second.first], Case->second.second);
  else if (auto *Switch = All.find(Label); Switch != All.end())
    close(Switch->second);
}

void Switches::finish() {
  for (Entered &Switch : make_second_range(All))
    close(Switch);
}

} // namespace torch_tidy
