#include "lib/domains/registry/MemberFaults.h"

#include "lib/domains/registry/NodeUses.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {
namespace {

class UnregisteredFinder {
public:
  explicit UnregisteredFinder(const MemberHistory &History)
      : History(History), Code(History.Code), Known(History.Known) {}

  void check(const Class &Owner, std::vector<UnregisteredMember> &Found) {
    std::optional<SmallVector<Symbol>> Untraced;
    for (const Field &Member : Owner.Fields) {
      ModuleForm Form = formOf(Code, Code.type(Member.Type));
      if (is_contained(
              {ModuleForm::None, ModuleForm::Tensor, ModuleForm::Borrowed},
              Form.Is) ||
          History.registrationIn(Member))
        continue;
      uint8_t Traits = traitsOf(Member, Form);
      if (!Traits)
        continue;
      if (!Untraced)
        Untraced = untracedIn(Owner);
      if (none_of(*Untraced,
                  [&](Symbol Class) {
                    return Class.empty() || Form.Class.empty() ||
                           Code.isA(Form.Class, Class) ||
                           Code.isA(Class, Form.Class);
                  }) &&
          Known.isClosed({Owner.Id, /*IsExact=*/false, nullptr}))
        Found.push_back({&Owner, &Member, Form,
                         bool(Traits & BuiltinLayer::Stateful),
                         bool(Traits & BuiltinLayer::TrainingMode)});
    }
  }

private:
  /// None if the member may hold what someone else has registered.
  uint8_t traitsOf(const Field &Member, ModuleForm Form) {
    uint8_t Traits = 0;
    for (const auto &Write : History.assignmentsTo(Member.Id))
      for (Instance Held : modulesIn(Code, Write->Item)) {
        if (!Held.Made && Form.Is == ModuleForm::Collection)
          continue;
        if (!Held.Made && !isConstruction(Write.function()))
          return 0;
        Traits |= traitsOf(Held);
      }
    return Traits;
  }

  /// Whether \p Module, or a child that only it holds, has state or a mode.
  uint8_t traitsOf(const Instance &Module) {
    const Maker *Made = Code.findClass(Module.Class) ? nullptr : Module.Made;
    if (auto [Same, IsNew] = Traits.try_emplace({Module.Class, Made}); !IsNew)
      return Same->second;
    const BuiltinLayer *Layer = findBuiltinLayer(Code, Module.Class);
    uint8_t Own = Known.traitsOfLayer(Module);
    for (const CppType *Part : Code.withBases(Module.Class))
      if (const Class *Declared = Code.findClass(Part->Id))
        Own |= traitsOf(*Declared);

    std::vector<const Registration *> Entries;
    if (Layer || Code.findClass(Module.Class))
      Entries = Known.registrationsOf({Module.Class, /*IsExact=*/true, Made});
    DenseSet<const Registration *> IsOwn(Entries.begin(), Entries.end());
    for (const Registration *Entry : Entries) {
      // What is done to a module that is not known says nothing of this one.
      if (!Code.findClass(Entry->Owner.Class) && !Entry->Owner.Made)
        continue;
      if (Entry->Kind == MemberKind::Parameter ||
          Entry->Kind == MemberKind::Buffer)
        Own |= BuiltinLayer::Stateful;
      for (const Instance &Child : modulesIn(Code, Entry->Item))
        if (all_of(Known.registrationsHolding(Child),
                   [&](const Registration *Holder) {
                     return IsOwn.contains(Holder);
                   }))
          Own |= traitsOf(Child);
    }
    return Traits[{Module.Class, Made}] =
               Own & (BuiltinLayer::Stateful | BuiltinLayer::TrainingMode);
  }

  uint8_t traitsOf(const Class &Declared) {
    uint8_t Own = 0;
    for (const Function *Method : Code.methodsOf(Declared.Id))
      for (const Node &Next : Method->Nodes)
        if (const auto *Made = Next.as<node::Call>();
            Made && Made->Name.text() == "is_training")
          Own |= BuiltinLayer::TrainingMode;
    // With its constructor out of sight, its members show what it will hold.
    if (!Code.seesAllOf(Declared))
      for (const Field &Member : Declared.Fields)
        if (ModuleForm Form = formOf(Code, Code.type(Member.Type));
            Form.Is == ModuleForm::Holder)
          Own |= traitsOf(Instance{Form.Class, true, nullptr});
    return Own;
  }

  /// The classes of the modules that \p Owner registers, and that cannot be
  /// told from its members. An empty one stands for any.
  SmallVector<Symbol> untracedIn(const Class &Owner) {
    if (ByClass.empty())
      for (const Registration &Made : Known.registrations())
        ByClass[Made.At.F->Header.Class].push_back(&Made);
    std::vector<const Registration *> Entries =
        Known.registrationsOf({Owner.Id, false, nullptr});
    for (Symbol Id : Code.withDerived(Owner.Id))
      append_range(Entries, ByClass.lookup(Id));
    SmallVector<Symbol> Classes;
    for (const Registration *Entry : Entries) {
      if (Entry->Kind != MemberKind::Module || Entry->Is == Registered::Remove)
        continue;
      forEachInside(Entry->Item, [&](const Datum &Part) {
        const auto *Module = Part.as<Instance>();
        Symbol Class = Module ? Module->Class : Symbol();
        if ((Module ? !Module->Made : Part.is<Vague>()) &&
            !is_contained(Classes, Class))
          Classes.push_back(Class);
      });
    }
    return Classes;
  }

  const MemberHistory &History;
  const Program &Code;
  const Layouts &Known;
  DenseMap<std::pair<Symbol, const Maker *>, uint8_t> Traits;
  DenseMap<Symbol, std::vector<const Registration *>> ByClass;
};

/// Where a member is given what is registered: the steps that do it themselves,
/// and the calls that lead to those.
class Registering {
public:
  Registering(const MemberHistory &History, const Field &Member) {
    SmallVector<StepIn> Pending;
    for (const auto &Write : History.assignmentsTo(Member.Id))
      if (History.registrationOf(*Write))
        Pending.push_back(Write);
    while (!Pending.empty()) {
      StepIn Next = Pending.pop_back_val();
      auto [Own, IsNew] = Steps.try_emplace(Next.Run);
      Own->second.push_back(Next.At);
      if (IsNew && Next.Run->F && !isConstruction(*Next.Run->F))
        append_range(Pending, History.Seen.callers(*Next.Run));
    }
  }

  bool isBefore(StepIn Write) const { return has(Write, std::less<>()); }
  bool isAfter(StepIn Write) const { return has(Write, std::greater<>()); }

private:
  template <typename Order> bool has(StepIn Write, Order Compare) const {
    return any_of(Steps.lookup(Write.Run), [&](const Step *Other) {
      return Compare(Other, Write.At) && Other->When.meets(Write.At->When);
    });
  }

  DenseMap<const Activation *, SmallVector<const Step *, 1>> Steps;
};

} // namespace

std::vector<UnregisteredMember>
findUnregisteredMembers(const MemberHistory &History) {
  std::vector<UnregisteredMember> Found;
  UnregisteredFinder Finder(History);
  for (const Class *Owner : History.Code.classes())
    if (isNeuralModule(History.Code, History.Code.type(Owner->Id)))
      Finder.check(*Owner, Found);
  return Found;
}

/// Whether \p Write assigns only what was just made, and is never registered.
static bool isNew(const MemberHistory &History, const Assigned &Write,
                  bool IsTensor) {
  if (Write.IsInitializer || History.registrationOf(Write))
    return false;
  if (IsTensor)
    return all_of(Write.Item, [](const Alternative &Next) {
      return Next.Is.is<Vague>() && Next.Is.as<Vague>()->Why->Is == Cause::Data;
    });
  SmallVector<Instance, 1> Held = modulesIn(History.Code, Write.Item);
  return !Held.empty() &&
         all_of(Held, [](const Instance &One) { return One.Made; });
}

/// Whether the node \p Id may yield the very tensor that \p Field holds.
static bool mayYield(const Function &F, NodeId Id, Symbol Field) {
  const Node &Own = *asWritten(F, Id).At;
  if (const auto *Member = Own.as<node::Member>())
    return Member->Id == Field;
  const auto *Made = Own.as<node::Call>();
  if (!Made || (!Made->Object && Made->Arguments.empty()))
    return false;
  StringRef Name = Made->Name.text();
  return Made->Scope.text() == "torch::OrderedDict" ||
         ((Name.ends_with("_") || Name == "contiguous" ||
           Name == "set_requires_grad") &&
          mayYield(F,
                   Made->Object ? Made->Object->Item : Made->Arguments[0].Item,
                   Field));
}

static bool assignsItself(Site Write, Symbol Field) {
  const auto *Made = Write.At->as<node::Call>();
  return Made && Made->Arguments.size() == 1 &&
         mayYield(*Write.F, Made->Arguments[0].Item, Field);
}

/// Whether the run of \p Write goes on to register some tensor, or replaces one
/// in place. That may be this.
static bool registersLater(StepIn Write) {
  return any_of(Write.Run->Steps, [&](const Step &Next) {
    const auto *Made = Next.Fact ? Next.Fact->as<Registered>() : nullptr;
    return Made && Made->Kind != MemberKind::Module &&
           (&Next >= Write.At || Made->Is == Registered::Remove);
  });
}

static void checkAssignments(const MemberHistory &History, const Class &Owner,
                             const Field &Member, bool IsTensor,
                             std::vector<Reassignment> &Found) {
  const Registration *Old = History.registrationIn(Member);
  if (!Old)
    return;
  std::optional<Registering> Order;
  for (const auto &Write : History.assignmentsTo(Member.Id)) {
    // Weight norm and its kin recompute a registered tensor on purpose.
    if (!isNew(History, *Write, IsTensor) ||
        (IsTensor && (History.mayBeInForward(*Write.Run) ||
                      assignsItself(Write.At->At, Member.Id))))
      continue;
    if (!Order)
      Order.emplace(History, Member);
    // Before the registration, it is a placeholder.
    if (Order->isBefore(Write) ||
        (!Order->isAfter(Write) &&
         !History.isWhileBuilding(*Write.Run, Owner.Id) &&
         !(IsTensor && registersLater(Write))))
      Found.push_back(
          {Write.At->At, Member.Name,
           Old->Named == Registered::Exact ? Old->Name : Member.Name,
           IsTensor ? Old->Kind : MemberKind::Module, Old->At.where()});
  }
}

static MemberKind kindOfLayersTensor(Symbol Field) {
  StringRef Name = unqualified(Field.text());
  bool IsParameter = !Field.text().contains("LossImpl") &&
                     (Name.contains("weight") || Name.contains("bias"));
  return IsParameter ? MemberKind::Parameter : MemberKind::Buffer;
}

std::vector<Reassignment> findReassignments(const MemberHistory &History) {
  const Program &Code = History.Code;
  std::vector<Reassignment> Found;
  for (const Class *Owner : Code.classes())
    if (isNeuralModule(Code, Code.type(Owner->Id)))
      for (const Field &Member : Owner->Fields)
        if (ModuleForm Form = formOf(Code, Code.type(Member.Type));
            Form.isHandle())
          checkAssignments(History, *Owner, Member,
                           Form.Is == ModuleForm::Tensor, Found);
  for (const auto &Write : History.Seen.facts<AssignedInLayer>())
    if (isNew(History, {Write->Field, Write->Item}, Write->IsTensor) &&
        !(Write->IsTensor &&
          (History.mayBeInForward(*Write.Run) || registersLater(Write) ||
           assignsItself(Write.At->At, Write->Field)))) {
      Symbol Name(unqualified(Write->Field.text()));
      Found.push_back({Write.At->At, Name, Name,
                       Write->IsTensor ? kindOfLayersTensor(Write->Field)
                                       : MemberKind::Module});
    }
  return Found;
}

} // namespace torch_tidy
