#include "lib/summary/Node.h"
#include "llvm/ADT/STLExtras.h"

namespace torch_tidy {

void Node::forEachOperand(llvm::function_ref<void(NodeId)> Visit) const {
  auto Each = [&](llvm::ArrayRef<NodeId> Operands) {
    for (NodeId Id : Operands)
      if (Id != NoNode)
        Visit(Id);
  };
  using namespace node;
  std::visit(llvm::makeVisitor(
                 [&](const Aggregate &N) { Each(N.Items); },
                 [&](const Opaque &N) { Each(N.Operands); },
                 [&](const Member &N) { Each(N.Object); },
                 [&](const Storage &N) { Each(N.Item); },
                 [&](const Decay &N) { Each(N.Array); },
                 [&](const Load &N) { Each(N.Address); },
                 [&](const Assign &N) { Each({N.Item, N.Address}); },
                 [&](const Update &N) { Each({N.Item, N.Address}); },
                 [&](const Binary &N) { Each({N.Left, N.Right}); },
                 [&](const Convert &N) { Each(N.Item); },
                 [&](const Call &N) {
                   if (N.Object)
                     Each(N.Object->Item);
                   for (const Operand &Argument : N.Arguments)
                     Each(Argument.Item);
                 },
                 [&](const Sequence &N) { Each(N.Items); },
                 [&](const Declare &N) { Each(N.Item); },
                 [&](const Choice &N) { Each({N.Condition, N.Then, N.Else}); },
                 [&](const Loop &N) { Each({N.Condition, N.Body}); },
                 [&](const ForEach &N) { Each({N.Range.Item, N.Body}); },
                 [&](const Switch &N) { Each(N.Subject); },
                 [&](const Return &N) { Each(N.Item); },
                 [&](const Throw &N) { Each(N.Item); },
                 [&](const Try &N) {
                   Each(N.Body);
                   for (const Handler &Next : N.Handlers)
                     Each(Next.Body);
                 },
                 [&](const Cleanup &N) { Each({N.Body, N.Action}); },
                 [](const auto &) {}),
             Is);
}

} // namespace torch_tidy
