#include "lib/domains/registry/MemberHistory.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

bool isConstruction(const Function &F) {
  return !F.Header.ThisType.empty() &&
         (F.Header.Is == FunctionHeader::Constructor ||
          F.Header.Is == FunctionHeader::Initializer);
}

/// The runs of the functions that \p IsStart chooses, and all that those call.
static DenseSet<const Activation *>
runsUnder(const Trace &Seen, function_ref<bool(const Function &)> IsStart) {
  SmallVector<const Activation *> Pending;
  copy_if(Seen.activations(), std::back_inserter(Pending),
          [&](const Activation *Run) { return Run->F && IsStart(*Run->F); });
  DenseSet<const Activation *> Reached;
  while (!Pending.empty())
    if (const Activation *Next = Pending.pop_back_val();
        Reached.insert(Next).second)
      for (const Step &Taken : Next->Steps)
        if (Taken.Callee)
          Pending.push_back(Taken.Callee);
  return Reached;
}

MemberHistory::MemberHistory(const Registry &Modules, const Trace &Seen)
    : Code(Modules.Code), Modules(Modules), Known(Modules.layouts()),
      Seen(Seen) {
  addAssignments();
  addRebindings();
  Building = runsUnder(Seen, [&](const Function &F) {
    return isConstruction(F) &&
           isNeuralModule(Code, Code.type(F.Header.ThisType));
  });
  Forwarding = runsUnder(Seen, [](const Function &F) {
    return unqualified(F.Header.Name.text()) == "forward";
  });
  for (const Registration &Made : Known.registrations()) {
    if (Made.Kind == MemberKind::Parameter || Made.Kind == MemberKind::Buffer) {
      Tensors.try_emplace({Made.At.At, Made.Name}, &Made);
      Tensors.try_emplace({Made.At.At, Symbol()}, &Made);
    }
    if (Made.Is == Registered::Add && Made.Named == Registered::Exact &&
        Code.findClass(Made.Owner.Class))
      if (const KeptName *Kept =
              Known.find(Made.Owner, Made.Kind, Made.Name).Kept)
        for (Symbol Id : Kept->SometimesIn)
          KeptIn.try_emplace(Id, &Made);
  }
}

void MemberHistory::addAssignments() {
  for (const auto &Write : Seen.facts<Assigned>()) {
    const Field *Member = Code.findField(Write->Field);
    if (!Member || formOf(Code, Code.type(Member->Type)).Is == ModuleForm::None)
      continue;
    Assignments[Write->Field].push_back(Write);
    forEachInside(Write->Item, [&](const Datum &Part) {
      if (const auto *Tensor = Part.as<RegisteredTensor>())
        Holders[{Tensor->At.At, Tensor->Name}].push_back(
            {Write->Field, nullptr});
      else if (const auto *Module = Part.as<Instance>(); Module && Module->Made)
        Holders[{Module->Made->Made.At, Symbol()}].push_back(
            {Write->Field, Module->Made});
    });
  }
}

void MemberHistory::addRebindings() {
  for (const Function *F : Code.functions())
    for (const Node &Next : F->Nodes) {
      const auto *Member = Next.as<node::Member>();
      if (!Member || !formOf(Code, Code.type(Next.Type)).isHandle() ||
          !Modules.Uses.mayRebind({F, &Next}))
        continue;
      if (Code.findField(Member->Id))
        Rebindings[Member->Id].push_back({F, &Next});
      else
        ReboundInLayers.insert(Symbol(unqualified(Member->Name.text())));
    }
}

ArrayRef<Found<Assigned>> MemberHistory::assignmentsTo(Symbol FieldId) const {
  auto Writes = Assignments.find(FieldId);
  return Writes == Assignments.end() ? ArrayRef<Found<Assigned>>()
                                     : ArrayRef(Writes->second);
}

SmallVector<Symbol, 1>
MemberHistory::fieldsHolding(const Registration &Made) const {
  SmallVector<Symbol, 1> Fields;
  for (const Holder &Next : Holders.lookup({Made.At.At, Made.Name}))
    Fields.push_back(Next.Field);
  for (const Instance &Item : modulesIn(Code, Made.Item))
    if (Item.Made)
      for (const Holder &Next : Holders.lookup({Item.Made->Made.At, Symbol()}))
        if (Next.Made && Next.Made->mayBe(*Item.Made))
          Fields.push_back(Next.Field);
  return Fields;
}

const Registration *MemberHistory::registrationOf(const Assigned &Write) const {
  const Registration *Result = nullptr;
  forEachInside(Write.Item, [&](const Datum &Part) {
    if (Result)
      return;
    if (const auto *Tensor = Part.as<RegisteredTensor>())
      Result = Tensors.lookup({Tensor->At.At, Tensor->Name});
    else if (const auto *Module = Part.as<Instance>())
      if (auto Holding = Known.registrationsHolding(*Module); !Holding.empty())
        Result = Holding.front();
  });
  return Result;
}

const Registration *MemberHistory::registrationIn(const Field &Member) const {
  if (const Registration *Made = KeptIn.lookup(Member.Id))
    return Made;
  for (const auto &Write : assignmentsTo(Member.Id))
    if (const Registration *Made = registrationOf(*Write))
      return Made;
  return nullptr;
}

bool MemberHistory::isWhileBuilding(const Activation &Run, Symbol Class) const {
  if (!Run.F)
    return false;
  if (isConstruction(*Run.F))
    return Code.isA(Class, Run.F->Header.ThisType);
  if (auto Same = OnlyBuilding.find({&Run, Class}); Same != OnlyBuilding.end())
    return Same->second;
  bool Result = all_of(Seen.callers(Run), [&](StepIn Call) {
    return isWhileBuilding(*Call.Run, Class);
  });
  return OnlyBuilding[{&Run, Class}] = Result;
}

bool MemberHistory::isSettled(Symbol FieldId, Symbol Builder) const {
  return all_of(Rebindings.lookup(FieldId), [&](Site At) {
    ArrayRef<const Activation *> Runs = Seen.activationsOf(*At.F);
    // A reference that is kept could be written through later.
    const Node *User = Modules.Uses.useOf(At).By.At;
    return asWritten(*At.F, At.At->as<node::Member>()->Object)
               .At->as<node::This>() &&
           (User->as<node::Call>() ||
            (User->as<node::Assign>() &&
             &(*At.F)[User->as<node::Assign>()->Address] == At.At)) &&
           all_of(Runs, [&](const Activation *Run) {
             return isWhileBuilding(*Run, Builder);
           });
  });
}

} // namespace torch_tidy
