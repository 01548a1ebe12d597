#include "lib/domains/model/LocalFlow.h"
#include "lib/support/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

bool onlyReshapes(const node::Call &Made) {
  if (Made.Is == node::Call::Copy || Made.Is == node::Call::Assignment)
    return true;
  if (Made.Is == node::Call::Indirect || !Made.Function.empty())
    return false;
  StringRef Scope = Made.Scope.text(), Name = Made.Name.text();
  if (Made.Is == node::Call::Constructor || Name == "<convert>")
    return true;
  if (Scope.starts_with("at::Tensor"))
    return is_contained<std::initializer_list<StringRef>>(
        {"to", "cpu", "item", "contiguous", "detach", "clone", "toType",
         "operator="},
        Name);
  if (Scope == "std" || Scope.starts_with("std::"))
    return Name != "operator+" && Name != "operator+=";
  return Scope.starts_with("c10::") || Scope == "torch::jit::Method";
}

/// What a call that only reshapes is given, if that is one thing.
static NodeId reshaped(const node::Call &Made) {
  if (!onlyReshapes(Made))
    return NoNode;
  if (Made.Object)
    return Made.Object->Item;
  bool HasOne = count_if(Made.Arguments, [](const Operand &Given) {
                  return !Given.IsDefault;
                }) == 1;
  return HasOne ? Made.Arguments[0].Item : NoNode;
}

LocalFlow::LocalFlow(const Program &Code, const Function &F)
    : Code(Code), F(F), Users(F.Nodes.size()), InLoop(F.Nodes.size()),
      FromParameter(F.Nodes.size()), Variables(F.Variables.size()) {
  for (NodeId Id = F.Nodes.size(); Id-- > 1;) {
    const auto *Walk = F[Id].as<node::ForEach>();
    F[Id].forEachOperand([&](NodeId Operand) {
      Users[Operand] = Id;
      InLoop[Operand] = InLoop[Id] || F[Id].as<node::Loop>() ||
                        (Walk && Operand == Walk->Body);
    });
    if (const auto *Variable = F[Id].as<node::Local>())
      Variables[Variable->Index].FirstMention = Id;
  }
  for (NodeId Id = 1; Id < F.Nodes.size(); ++Id)
    noteDefinition(Id);
  spreadParameters();
}

LocalFlow::Definitions *LocalFlow::variableAt(NodeId Address) {
  const auto *Variable = F[Address].as<node::Local>();
  return Variable ? &Variables[Variable->Index] : nullptr;
}

void LocalFlow::noteDefinition(NodeId Id) {
  const Node &Next = F[Id];
  if (const auto *Declared = Next.as<node::Declare>()) {
    // An empty handle is only a place to put the value that follows.
    const auto *Made = F[Declared->Item].as<node::Call>();
    if (Declared->Item && !(Made && Made->Is == node::Call::Constructor &&
                            Made->Arguments.empty()))
      Variables[Declared->Index].Values.push_back(Declared->Item);
  } else if (const auto *Walk = Next.as<node::ForEach>()) {
    Variables[Walk->Element].Values.push_back(Walk->Range.Item);
  } else if (auto Assignment = assignmentAt(Id)) {
    if (Definitions *Own = variableAt(Assignment->first))
      Own->Values.push_back(Assignment->second);
  } else if (const auto *Changed = Next.as<node::Update>()) {
    if (Definitions *Own = variableAt(Changed->Address)) {
      Own->IsUpdated = true;
      Own->AddedItems.push_back(Changed->Item);
    }
  } else if (const auto *Made = Next.as<node::Call>();
             Made && Made->Object &&
             Made->Object->How == Passing::ByReference &&
             StringRef(Made->Scope.text()).starts_with("std::")) {
    if (Definitions *Own = variableAt(Made->Object->Item))
      for (const Operand &Given : Made->Arguments)
        Own->AddedItems.push_back(Given.Item);
  }
}

void LocalFlow::spreadParameters() {
  std::vector<SmallVector<NodeId, 1>> Reached(F.Nodes.size());
  for (NodeId Id = 1; Id < F.Nodes.size(); ++Id)
    forEachSource(Id, /*AllInputs=*/true,
                  [&](NodeId Source) { Reached[Source].push_back(Id); });
  SmallVector<NodeId> Pending;
  for (const Definitions &Own :
       ArrayRef(Variables).take_front(F.ParameterCount))
    if (Own.FirstMention)
      Pending.push_back(Own.FirstMention);
  while (!Pending.empty())
    if (NodeId Id = Pending.pop_back_val(); !FromParameter[Id]) {
      FromParameter[Id] = true;
      append_range(Pending, Reached[Id]);
    }
}

std::optional<std::pair<NodeId, NodeId>>
LocalFlow::assignmentAt(NodeId Id) const {
  if (const auto *Plain = F[Id].as<node::Assign>())
    return std::pair(Plain->Address, Plain->Item);
  const auto *Made = F[Id].as<node::Call>();
  if (Made && Made->Object && Made->Arguments.size() == 1 &&
      (Made->Is == node::Call::Assignment || Made->Name.text() == "operator="))
    return std::pair(Made->Object->Item, Made->Arguments[0].Item);
  return std::nullopt;
}

NodeId LocalFlow::bare(NodeId Id) const {
  while (true) {
    const auto *Made = F[Id].as<node::Call>();
    if (const auto *Temporary = F[Id].as<node::Storage>())
      Id = Temporary->Item;
    else if (const auto *Read = F[Id].as<node::Load>())
      Id = Read->Address;
    else if (Made && reshaped(*Made) &&
             (Made->Is == node::Call::Copy ||
              is_contained<std::initializer_list<StringRef>>(
                  {"operator->", "operator*", "value"}, Made->Name.text())))
      Id = reshaped(*Made);
    else
      return Id;
  }
}

const node::Member *LocalFlow::ownMember(NodeId Id) const {
  const auto *Member = F[Id].as<node::Member>();
  if (!Member)
    return nullptr;
  const Node &Owner = F[bare(Member->Object)];
  if (F.Header.Is != FunctionHeader::Lambda)
    return Owner.as<node::This>() ? Member : nullptr;
  const auto *Capture = Owner.as<node::Member>();
  // Each other capture has the name of its variable.
  bool IsThis = Capture && Capture->Class == F.Header.ThisType &&
                unqualified(Capture->Name.text()).empty();
  return IsThis ? Member : nullptr;
}

bool LocalFlow::isReassigned(NodeId Id) const {
  const auto *Variable = F[Id].as<node::Local>();
  return Variable && Variables[Variable->Index].Values.size() +
                             (Variable->Index < F.ParameterCount) >
                         1;
}

void LocalFlow::forEachSource(NodeId Id, bool AllInputs, Visitor Visit) const {
  auto Each = [&](ArrayRef<NodeId> Sources) {
    for (NodeId Source : Sources)
      if (Source != NoNode)
        Visit(Source);
  };
  const Node &Next = F[Id];
  if (const auto *Variable = Next.as<node::Local>()) {
    const Definitions &Own = Variables[Variable->Index];
    if (Id != Own.FirstMention)
      return Visit(Own.FirstMention);
    if (AllInputs || !Own.IsUpdated)
      Each(Own.Values);
    if (AllInputs)
      Each(Own.AddedItems);
  } else if (AllInputs || Next.as<node::Storage>() || Next.as<node::Load>() ||
             Next.as<node::Convert>()) {
    Next.forEachOperand(Visit);
  } else if (const auto *Chosen = Next.as<node::Choice>()) {
    Each({Chosen->Then, Chosen->Else});
  } else if (const auto *Steps = Next.as<node::Sequence>()) {
    Each(ArrayRef(Steps->Items).take_back());
  } else if (const auto *Scope = Next.as<node::Cleanup>()) {
    Each(Scope->Body);
  } else if (auto Assignment = assignmentAt(Id)) {
    Each(Assignment->second);
  } else if (const auto *Made = Next.as<node::Call>()) {
    Each(reshaped(*Made));
  }
}

} // namespace torch_tidy
