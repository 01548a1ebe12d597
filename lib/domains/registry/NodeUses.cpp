#include "lib/domains/registry/NodeUses.h"

using namespace llvm;

namespace torch_tidy {

static NodeId idOf(Site At) { return At.At - At.F->Nodes.data(); }

static bool isDereference(const node::Call &Made) {
  return Made.Object && Made.Arguments.empty() &&
         is_contained({"operator->", "operator*"}, Made.Name.text());
}

Site asWritten(const Function &F, NodeId Id) {
  const Node &Own = F[Id];
  if (const auto *Temporary = Own.as<node::Storage>())
    return asWritten(F, Temporary->Item);
  if (const auto *Read = Own.as<node::Load>())
    return asWritten(F, Read->Address);
  if (const auto *First = Own.as<node::Decay>())
    return asWritten(F, First->Array);
  if (const auto *Made = Own.as<node::Call>();
      Made && Made->Is == node::Call::Copy && Made->Arguments.size() == 1)
    return asWritten(F, Made->Arguments[0].Item);
  return {&F, &Own};
}

Site holderOf(const Function &F, NodeId Id) {
  Site Own = asWritten(F, Id);
  const auto *Made = Own.At->as<node::Call>();
  return Made && isDereference(*Made) ? asWritten(F, Made->Object->Item) : Own;
}

Site NodeUses::parentOf(Site At) const {
  std::vector<NodeId> &Known = Parents[At.F];
  if (Known.empty()) {
    Known.resize(At.F->Nodes.size());
    for (NodeId Id = 1; Id < Known.size(); ++Id)
      (*At.F)[Id].forEachOperand([&](NodeId Part) { Known[Part] = Id; });
    Known[NoNode] = NoNode;
  }
  NodeId Parent = Known[idOf(At)];
  return Parent ? Site{At.F, &(*At.F)[Parent]} : Site();
}

NodeUses::Use NodeUses::useOf(Site At) const {
  Use Result{parentOf(At)};
  if (!Result.By.At)
    return Result;
  if (Result.By.At->as<node::Storage>())
    return useOf(Result.By);
  Result.IsObject = Result.By.At->as<node::Member>();
  Result.Call = Result.By.At->as<node::Call>();
  if (Result.Call) {
    Result.IsObject =
        Result.Call->Object && Result.Call->Object->Item == idOf(At);
    Result.As = Result.IsObject ? &*Result.Call->Object
                                : &*find_if(Result.Call->Arguments,
                                            [&](const Operand &Given) {
                                              return Given.Item == idOf(At);
                                            });
  }
  return Result;
}

NodeUses::Use NodeUses::dereferenceOf(Site At) const {
  Use Own = useOf(At);
  if (Code.type(At.At->Type).Is != CppType::Pointer)
    return Own.IsObject && Own.Call && isDereference(*Own.Call) ? useOf(Own.By)
                                                                : Use();
  // Where an address is wanted, a pointer that is no temporary stands for `*`.
  bool IsFollowed = Own.By.At && Own.By == parentOf(At) &&
                    (Own.IsObject || Own.By.At->as<node::Load>() ||
                     (Own.As && Own.As->How != Passing::ByValue));
  return IsFollowed ? Own : Use();
}

bool NodeUses::isKeptUntested(Site At) const {
  Site User = useOf(At).By;
  const auto *Variable = User.At ? User.At->as<node::Declare>() : nullptr;
  if (!Variable)
    return false;
  bool IsUsed = false;
  for (const Node &Next : ArrayRef(At.F->Nodes).drop_front(idOf(User)))
    if (const auto *Named = Next.as<node::Local>();
        Named && Named->Index == Variable->Index) {
      Site Pointer{At.F, &Next};
      if (Code.type(Next.Type).Is == CppType::Pointer)
        Pointer = parentOf(Pointer);
      if (!Pointer.At ||
          (Pointer.At != &Next && !Pointer.At->as<node::Load>()) ||
          !dereferenceOf(Pointer).By.At)
        return false;
      IsUsed = true;
    }
  return IsUsed;
}

bool NodeUses::mayRebind(Site At) const {
  Use Own = useOf(At);
  if (!Own.By.At)
    return false;
  // A constant reference to a copy of the address does not protect the handle.
  if (parentOf(At).At->as<node::Storage>())
    return true;
  if (const auto *Items = Own.By.At->as<node::Sequence>())
    return Items->Items.back() == idOf(At) && mayRebind(Own.By);
  if (const auto *Variable = Own.By.At->as<node::Declare>())
    return !Code.type(At.F->Variables[Variable->Index].Type).FirstIsConst;
  if (Own.By.At->as<node::Return>())
    return !Code.type(At.F->Header.Returns).FirstIsConst;
  if (!Own.Call)
    return !Own.By.At->as<node::Load>();
  if (Own.As->How == Passing::ByConstReference)
    return false;
  if (Own.IsObject)
    return Own.Call->Is == node::Call::Assignment ||
           is_contained({"operator=", "reset", "swap"}, Own.Call->Name.text());
  return true;
}

bool NodeUses::mayRebindItems(Site At) const {
  const Function &F = *At.F;
  const auto *Loop = At.At->as<node::ForEach>();
  const auto *Body = Loop ? F[Loop->Body].as<node::Sequence>() : nullptr;
  const auto *Item =
      Body ? F[Body->Items.front()].as<node::Declare>() : nullptr;
  if (!Item)
    return true;
  // The nodes of the body lie between its variable and the loop.
  for (NodeId Id = Body->Items.front(); Id < idOf(At); ++Id)
    if (const auto *Named = F[Id].as<node::Local>();
        Named && Named->Index == Item->Index) {
      // The variable is a reference, so it is loaded for the address.
      Site Entry = parentOf({&F, &F[Id]});
      if (!Entry.At || !Entry.At->as<node::Load>())
        return true;
      if (Use Own = useOf(Entry);
          Own.IsObject && Own.Call &&
          is_contained({"value", "operator*"}, Own.Call->Name.text()))
        Entry = Own.By;
      if (mayRebind(Entry))
        return true;
    }
  return false;
}

bool NodeUses::runsEveryTurn(Site At) const {
  for (Site Outer = parentOf(At); Outer.At; At = Outer, Outer = parentOf(At)) {
    if (Outer.At->as<node::Choice>() || Outer.At->as<node::Try>())
      return false;
    if (Outer.At->as<node::Loop>() || Outer.At->as<node::ForEach>())
      break;
  }
  if (!parentOf(At).At)
    return false;
  // A jump anywhere in the body may skip it, or end the loop after one turn.
  for (SmallVector<NodeId> Pending{idOf(At)}; !Pending.empty();) {
    const Node &Next = (*At.F)[Pending.pop_back_val()];
    if (Next.as<node::Jump>() || Next.as<node::Return>() ||
        Next.as<node::Switch>())
      return false;
    Next.forEachOperand([&](NodeId Part) {
      if (Part)
        Pending.push_back(Part);
    });
  }
  return true;
}

} // namespace torch_tidy
