#include "lib/domains/registry/LooseTensors.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// What the project's text does with one member.
struct Evidence {
  bool IsTrained = false, IsRandom = false;
  bool IsComputedWith = false; ///< In a forward.
  bool IsManaged = false;      ///< The code replaces it, or hands it on itself.

  void add(const Function &F, const node::Call &Made) {
    StringRef Name = Made.Name.text();
    if (Name.contains("requires_grad") && !Made.Arguments.empty())
      if (const auto *Flag =
              asWritten(F, Made.Arguments.back().Item).At->as<node::Integer>())
        IsTrained |= Flag->Number != 0;
    IsRandom |= Name.starts_with("rand") || Name.contains("normal_") ||
                Name.contains("uniform_") || Name == "orthogonal_";
  }

  /// Takes in each call of a library's in the expression \p Id.
  void addAll(const Function &F, NodeId Id) {
    if (const auto *Made = F[Id].as<node::Call>();
        Made && Made->Function.empty())
      add(F, *Made);
    F[Id].forEachOperand([&](NodeId Part) {
      if (Part)
        addAll(F, Part);
    });
  }
};

} // namespace

static bool isOperator(const node::Call &Made) {
  StringRef Scope = Made.Scope.text();
  return Made.Function.empty() && Made.Is == node::Call::Direct &&
         Made.Name.text() != "save" && Made.Name.text() != "load" &&
         (Scope.starts_with("at") ||
          is_contained({"torch", "torch::nn::functional", "torch::nn::init",
                        "torch::nn::ModuleHolder"},
                       Scope));
}

static void hear(const MemberHistory &History, Site At, bool IsBuilding,
                 bool IsForward, Evidence &Own) {
  NodeUses::Use Used = History.Modules.Uses.useOf(At);
  if (Used.Call && Used.Call->Is == node::Call::Copy)
    Used = History.Modules.Uses.useOf(Used.By);
  if (const auto *Start = Used.By.At ? Used.By.At->as<node::Assign>() : nullptr;
      Start && IsBuilding)
    return Own.addAll(*At.F, Start->Item);
  if (Used.Call && Used.IsObject && Used.Call->Is == node::Call::Assignment) {
    Own.IsManaged |= !IsBuilding;
    return Own.addAll(*At.F, Used.Call->Arguments[0].Item);
  }
  if (!Used.Call || !isOperator(*Used.Call)) {
    Own.IsManaged = true;
    return;
  }
  Own.IsComputedWith |= IsForward;
  if (IsBuilding &&
      (Used.IsObject || Used.Call->Scope.text() == "torch::nn::init"))
    Own.add(*At.F, *Used.Call);
  else if (!IsBuilding && Used.IsObject)
    Own.IsManaged |= Used.Call->Name.text().ends_with("_") ||
                     Used.Call->Name.text().ends_with("=") ||
                     Used.Call->Name.text().contains("grad");
}

std::vector<LooseTensor> findLooseTensors(const MemberHistory &History) {
  const Program &Code = History.Code;
  MapVector<Symbol, Evidence> Members;
  for (const Class *Owner : Code.classes())
    if (isNeuralModule(Code, Code.type(Owner->Id)) && Code.seesAllOf(*Owner))
      for (const Field &Member : Owner->Fields)
        if (isTensorType(Code, Code.type(Member.Type)) &&
            !History.registrationIn(Member))
          Members[Member.Id];
  if (Members.empty())
    return {};

  for (const Function *F : Code.functions())
    for (const Node &Next : F->Nodes)
      if (const auto *Member = Next.as<node::Member>();
          Member && Members.contains(Member->Id))
        hear(History, {F, &Next},
             isConstruction(*F) ||
                 unqualified(F->Header.Name.text()) == "reset" ||
                 unqualified(F->Header.Name.text()) == "reset_parameters",
             any_of(History.Seen.activationsOf(*F),
                    [&](const Activation *Run) {
                      return History.mayBeInForward(*Run);
                    }),
             Members[Member->Id]);

  std::vector<LooseTensor> All;
  for (const auto &[Id, Own] : Members)
    if ((Own.IsTrained || Own.IsRandom) && Own.IsComputedWith && !Own.IsManaged)
      All.push_back({Code.ownerOf(Id), Code.findField(Id), Own.IsTrained});
  return All;
}

} // namespace torch_tidy
