#include "lib/domains/gpu/Nesting.h"

using namespace llvm;

namespace torch_tidy {

/// An operand comes before its user, and in an expression not long before.
static const Node *userOf(const Function &F, const Node *At) {
  NodeId Own = At - F.Nodes.data();
  for (const Node &Next : drop_begin(F.Nodes, Own + 1)) {
    bool Uses = false;
    Next.forEachOperand([&](NodeId Operand) { Uses |= Operand == Own; });
    if (Uses)
      return &Next;
  }
  return nullptr;
}

static bool onlyConverts(const Node &At) {
  if (const auto *Made = At.as<node::Call>())
    return Made->Is == node::Call::Constructor || Made->Is == node::Call::Copy;
  const auto *Cast = At.as<node::Sequence>();
  return At.as<node::Storage>() || At.as<node::Load>() ||
         At.as<node::Convert>() ||
         (Cast && Cast->Items.size() == 1 && !At.Type.empty());
}

const Node *consumerOf(Site At) {
  const Node *User = At.At;
  while (User && (User == At.At || onlyConverts(*User)))
    User = userOf(*At.F, User);
  return User;
}

bool isWrittenNumber(const Function &F, NodeId Id) {
  const Node &At = F[Id];
  if (const auto *Number = At.as<node::Integer>())
    return !Number->IsNamed;
  if (At.as<node::Real>())
    return true;
  if (!onlyConverts(At) && !At.as<node::Binary>())
    return false;
  bool HasOperands = false, AreNumbers = true;
  At.forEachOperand([&](NodeId Operand) {
    HasOperands = true;
    AreNumbers = AreNumbers && isWrittenNumber(F, Operand);
  });
  return HasOperands && AreNumbers;
}

/// Whether \p Whole has a `break`, a `continue` or a `return` in it.
static bool mayLeaveEarly(const Function &F, const Node &Whole) {
  for (SmallVector<const Node *> Pending{&Whole}; !Pending.empty();) {
    const Node &Next = *Pending.pop_back_val();
    if (Next.as<node::Jump>() || Next.as<node::Return>())
      return true;
    Next.forEachOperand([&](NodeId Id) { Pending.push_back(&F[Id]); });
  }
  return false;
}

Nesting nestingOf(Site At) {
  Nesting Found;
  for (const Node *Inner = At.At; Inner && !Found.IsInLoop;) {
    const Node *Outer = userOf(*At.F, Inner);
    if (!Outer)
      break;
    Found.IsInLoop = Outer->as<node::Loop>() || Outer->as<node::ForEach>();
    Found.IsConditional |= Outer->as<node::Choice>() != nullptr;
    // What comes after it in a loop may end the loop.
    if (Found.IsInLoop)
      Found.IsConditional |= mayLeaveEarly(*At.F, *Outer);
    else if (const auto *Block = Outer->as<node::Sequence>())
      for (NodeId Item : Block->Items) {
        if (&(*At.F)[Item] == Inner)
          break;
        Found.IsConditional |= mayLeaveEarly(*At.F, (*At.F)[Item]);
      }
    Inner = Outer;
  }
  return Found;
}

} // namespace torch_tidy
