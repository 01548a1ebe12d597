#include "lib/domains/model/FixedLoads.h"

using namespace llvm;

namespace torch_tidy {

bool isConstant(const Program &Code, const Function &F, NodeId Expression) {
  for (SmallVector<NodeId> Pending{Expression}; !Pending.empty();) {
    const Node &Next = F.Nodes[Pending.pop_back_val()];
    if (Next.as<node::Local>() || Next.as<node::This>())
      return false;
    if (const auto *Named = Next.as<node::Global>())
      if (const Global *Variable = Code.findGlobal(Named->Id);
          !Variable || !Variable->IsConst)
        return false;
    Next.forEachOperand([&](NodeId Operand) { Pending.push_back(Operand); });
  }
  return true;
}

bool loadsOneFile(const Program &Code, Site Loader) {
  const Function &F = *Loader.F;
  if (F.ParameterCount == 0 &&
      (F.Header.ThisType.empty() || F.Header.Is == FunctionHeader::Constructor))
    return true;
  const auto *Load = Loader.At->as<node::Call>();
  if (!Load || Load->Arguments.empty() || Load->Arguments[0].Item == NoNode ||
      !isConstant(Code, F, Load->Arguments[0].Item))
    return false;
  // A parameter may choose between this call and another like it.
  return none_of(F.Nodes, [&](const Node &Other) {
    const auto *Call = Other.as<node::Call>();
    return Call && Call != Load && Call->Scope == Load->Scope &&
           Call->Name == Load->Name && Other.Type == Loader.At->Type;
  });
}

} // namespace torch_tidy
