#include "lib/link/Handlers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

/// Makes some of the paths that began as \p Entered throw, from a call that is
/// not followed, after any of \p Changes.
static void throwUnseen(Frame &Run, Condition Entered,
                        ArrayRef<Heap::Change> Changes, bool Rejoins) {
  // An input can spare the call from throwing, but need not be able to make it.
  // Where a handler repairs things and goes on, it may be expected to throw.
  const Cause *Why =
      Run.lostHere("a call in this block may throw", Cause::Probe);
  Condition Throws =
      Entered &
      Run.Symbols.freshCondition(
          Rejoins ? Run.lostHere("a call in this block may throw")
                  : Cause::input()) &
      Run.Symbols.freshCondition(Why);
  Exits &Left = Run.Left;
  Left.Returned &= ~Throws;
  Left.Aborted &= ~Throws;
  for (Condition &When : make_second_range(Left.Thrown))
    When &= ~Throws;
  for (Condition &When : make_second_range(Left.Jumped))
    When &= ~Throws;
  Left.Thrown[Symbol()] |= Throws;

  Condition GoesOn = Run.Here & ~Throws;
  SaveAndRestore Quietly(Run.IsReplaying, true);
  // Undoing the writes from the last, the exception comes before some of them.
  constexpr size_t MostMoments = 4;
  size_t Stride = Changes.size() / MostMoments + 1;
  Run.Here = Throws;
  for (auto [Index, Next] : enumerate(reverse(Changes))) {
    if (Index % Stride == 0)
      Run.Here &= Run.Symbols.freshCondition(Why);
    Run.store(Next.Place, Next.Before);
  }
  Run.Here = GoesOn;
}

static bool endsInReturn(const Function &F, NodeId Body) {
  const auto *Block = F[Body].as<node::Sequence>();
  return Block ? endsInReturn(F, Block->Items.back())
               : F[Body].as<node::Return>() != nullptr;
}

void runTry(Frame &Run, const node::Try &Block,
            function_ref<void(NodeId)> Evaluate) {
  Condition Entered = Run.Here;
  Site Start = Run.Now;
  unsigned UnseenBefore = Run.UnseenThrows;
  std::vector<Heap::Change> Changes;
  {
    Heap::Journal Writes(Run.Memory);
    Run.Handlers.push_back(&Block);
    Evaluate(Block.Body);
    Run.Handlers.pop_back();
    Changes = std::move(Writes.Changes);
  }
  Run.Now = Start;
  if (Run.UnseenThrows != UnseenBefore)
    throwUnseen(Run, Entered, Changes,
                any_of(Block.Handlers, [&](const node::Handler &Next) {
                  return Next.Is == node::Handler::Recovers &&
                         !endsInReturn(*Start.F, Next.Body);
                }));

  // What a handler throws is not for the handlers beside it.
  SmallVector<Condition> Caught(Block.Handlers.size());
  for (auto [Index, Next] : enumerate(Block.Handlers))
    for (auto &[Class, When] : Run.Left.Thrown) {
      Condition Own = When & Entered;
      if (Own.isNever() || !Run.Meanings.catches(Next.Type, Class))
        continue;
      if (Class.empty() && Index + 1 < Block.Handlers.size())
        Own &= Run.Symbols.freshCondition(Run.lostHere(
            "the class of the exception is not known", Cause::Probe));
      Caught[Index] |= Own;
      When &= ~Own;
    }
  Condition GoesOn = Run.Here;
  for (auto [Next, When] : zip(Block.Handlers, Caught)) {
    Run.Here = When;
    Evaluate(Next.Body);
    GoesOn |= Run.Here;
  }
  Run.Here = GoesOn;
}

} // namespace torch_tidy
