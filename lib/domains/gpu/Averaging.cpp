#include "lib/domains/gpu/Averaging.h"
#include "lib/domains/gpu/Futures.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace torch_tidy {

static bool callsOutOfSight(const Program &Code, const Function &F) {
  return any_of(F.Nodes, [&](const Node &Next) {
    const auto *Made = Next.as<node::Call>();
    return Made && !Made->Function.empty() && Code.callees(*Made).empty() &&
           Code.overriders(Made->Function).empty();
  });
}

/// Whether any part of the hook may scale. Its parts are runHook, its
/// parseHookResult, and all that these use.
static bool mayDivide(const Program &Code, const Function &RunHook,
                      const DenseSet<const Function *> &Scalers) {
  SetVector<const Function *> Parts;
  Parts.insert(&RunHook);
  for (const MethodDeclaration *Parser : parsersOf(Code, RunHook))
    for (const Function *F : Code.definitions(Parser->Id))
      Parts.insert(F);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const Function &F = *Parts[Next];
    if (Scalers.contains(&F) || callsOutOfSight(Code, F))
      return true;
    for (const Function *Used : Code.usedBy(F))
      Parts.insert(Used);
  }
  return false;
}

/// Code that runs a hook itself may divide first, as the Reducer does for the
/// one that it uses when none is registered.
static bool isDividedByCaller(const Program &Code, const Trace &Seen,
                              const Function &RunHook,
                              const DenseSet<const Function *> &Scalers) {
  return Code.type(RunHook.Header.ThisType).Name.text() ==
             "c10d::_AllReduceBySumCommHook" ||
         any_of(Seen.activationsOf(RunHook), [&](const Activation *Run) {
           return any_of(Seen.callers(*Run), [&](StepIn Call) {
             return Scalers.contains(Call.Run->F);
           });
         });
}

std::vector<Site> undividedSums(const Program &Code, const Trace &Seen) {
  if (Seen.facts<Summed>().empty())
    return {};
  DenseSet<const Function *> Scalers;
  for (const auto &Scaling : Seen.facts<Scaled>(Trace::Unguarded))
    Scalers.insert(&Scaling.function());

  SetVector<const Activation *> Runs;
  for (const Function *F : Code.functions())
    if (isRunHook(Code, *F) && !mayDivide(Code, *F, Scalers) &&
        !isDividedByCaller(Code, Seen, *F, Scalers))
      for (const Activation *Run : Seen.activationsOf(*F))
        Runs.insert(Run);
  std::vector<Site> Sums;
  for (size_t Next = 0; Next < Runs.size(); ++Next)
    for (const Step &Taken : Runs[Next]->Steps) {
      if (Taken.IsSupposed || !Taken.When.isPossible())
        continue;
      if (Taken.Callee)
        Runs.insert(Taken.Callee);
      else if (Taken.Fact->as<Summed>())
        Sums.push_back(Taken.At);
    }
  return Sums;
}

} // namespace torch_tidy
