#include "lib/domains/python/Users.h"

namespace torch_tidy {

/// The operand whose value \p Item has too, or NoNode.
static NodeId passedOn(const Node &Item) {
  if (const auto *Temporary = Item.as<node::Storage>())
    return Temporary->Item;
  if (const auto *Read = Item.as<node::Load>())
    return Read->Address;
  const auto *Made = Item.as<node::Call>();
  return Made && Made->Is == node::Call::Copy && !Made->Arguments.empty()
             ? Made->Arguments.back().Item
             : NoNode;
}

Users::Users(const Function &F)
    : F(F), Parents(F.Nodes.size(), NoNode), Mentions(F.Variables.size()) {
  for (NodeId Id = 0; Id < F.Nodes.size(); ++Id) {
    F[Id].forEachOperand([&](NodeId Operand) { Parents[Operand] = Id; });
    if (const auto *Named = F[Id].as<node::Local>())
      Mentions[Named->Index].push_back(&F[Id]);
  }
}

const Node *Users::parentOf(const Node &Item) const {
  NodeId Parent = Parents[&Item - F.Nodes.data()];
  return Parent ? &F[Parent] : nullptr;
}

const Node *Users::userOf(const Node &Item) const {
  const Node *User = parentOf(Item);
  while (User && passedOn(*User))
    User = parentOf(*User);
  return User;
}

const Node &sourceOf(const Function &F, NodeId Id) {
  while (NodeId Inner = passedOn(F[Id]))
    Id = Inner;
  return F[Id];
}

} // namespace torch_tidy
