#include "lib/summary/Function.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace torch_tidy {

std::vector<bool> Function::blocksAfter(unsigned Block, bool RoundLoops) const {
  std::vector<bool> Reached(Successors.size());
  llvm::SmallVector<unsigned> Pending{Block};
  while (!Pending.empty()) {
    unsigned From = Pending.pop_back_val();
    for (unsigned To : Successors[From]) {
      if (Reached[To] || (To <= From && !RoundLoops))
        continue;
      Reached[To] = true;
      Pending.push_back(To);
    }
  }
  return Reached;
}

bool Function::precedes(const Site &Earlier, const Site &Later) const {
  if (Earlier.Block == Later.Block)
    return Earlier.Step < Later.Step;
  if (!Earlier.InLoop)
    return Earlier.Block < Later.Block &&
           blocksAfter(Earlier.Block, /*RoundLoops=*/true)[Later.Block];
  // The way out of a loop is round it.
  return blocksAfter(Earlier.Block, !Later.InLoop)[Later.Block];
}

bool Function::runsEveryTurn(const Site &At) const {
  if (!At.InLoop)
    return false;
  // Follow it to the loop's end; a path that joins on the way has avoided it.
  for (unsigned Block = At.Block; Successors[Block].size() == 1;) {
    unsigned Next = Successors[Block].front();
    if (Next <= Block)
      return true;
    if (llvm::count_if(Successors, [&](const std::vector<unsigned> &Edges) {
          return llvm::is_contained(Edges, Next);
        }) > 1)
      return false;
    Block = Next;
  }
  return false;
}

const Access *Function::accessOf(ValueId Id) const {
  while (Values[Id].Is == Op::Named)
    Id = Values[Id].A;
  auto Index = static_cast<size_t>(Values[Id].Number);
  if (Index < Accesses.size() && Accesses[Index].Result == Id)
    return &Accesses[Index];
  return nullptr;
}

} // namespace torch_tidy
