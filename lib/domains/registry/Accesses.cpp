#include "lib/domains/registry/Accesses.h"
#include "lib/domains/advice/DataMembers.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

static bool isConfigured(const Program &Code, const Config &Options,
                         Symbol ClassId) {
  return any_of(Code.withBases(ClassId), [&](const CppType *Part) {
    return !Part->Name.empty() &&
           any_of(Options.ModuleClasses, [&](const std::string &Name) {
             return namesEntity(Name, Part->Name.text());
           });
  });
}

bool isModuleClass(const Program &Code, const Config &Options, Symbol ClassId) {
  const CppType &T = Code.type(ClassId);
  return isNeuralModule(Code, T) || Code.findBase(T, "torch::jit::Object") ||
         isConfigured(Code, Options, ClassId);
}

const CppType &memberTypeFor(const Program &Code, const Registration &Made) {
  const auto *Call = Made.At.At->as<node::Call>();
  if (!Call || Call->Arguments.size() < 2 ||
      Call->Scope.text() != "torch::nn::Module")
    return Code.type(Symbol());
  const Operand &Item = Call->Arguments[1];
  const CppType &Written = Code.type(asWritten(*Made.At.F, Item.Item).At->Type);
  return formOf(Code, Written).isHandle() ? Written : Code.type(Item.Type);
}

/// The expression that the key of the look-up \p At is made from.
static const Node &keyOf(Site At) {
  Site Key = asWritten(*At.F, At.At->as<node::Call>()->Arguments[0].Item);
  const auto *Made = Key.At->as<node::Call>();
  if (Made && Made->Is == node::Call::Constructor &&
      Made->Scope.text() == "std::basic_string" && !Made->Arguments.empty() &&
      all_of(drop_begin(Made->Arguments),
             [](const Operand &Rest) { return Rest.IsDefault; }))
    return *asWritten(*At.F, Made->Arguments[0].Item).At;
  return *Key.At;
}

static bool isConstant(const Program &Code, const Node &Key) {
  const auto *Named = Key.as<node::Global>();
  return Key.as<node::Text>() || (Named && Code.findGlobal(Named->Id) &&
                                  Code.findGlobal(Named->Id)->IsConst);
}

/// Whether \p Key names a parameter, or the object of its function.
static bool mentionsCaller(const Function &F, const Node &Key) {
  const auto *Named = Key.as<node::Local>();
  bool Found =
      Key.as<node::This>() || (Named && Named->Index < F.ParameterCount);
  Key.forEachOperand(
      [&](NodeId Part) { Found |= Part && mentionsCaller(F, F[Part]); });
  return Found;
}

static void followPath(const MemberHistory &History, Instance Module,
                       ModuleLookup &Lookup) {
  SmallVector<StringRef> Names{Lookup.Access.Name->text()};
  if (Lookup.In->Recurses)
    Names.pop_back_val().split(Names, '.');
  for (auto [Depth, Name] : enumerate(Names)) {
    bool IsLast = Depth + 1 == Names.size();
    MemberKind Kind = IsLast ? Lookup.In->Kind : MemberKind::Module;
    Lookup.Path.push_back({Module, Symbol(Name), Kind,
                           History.Known.find(Module, Kind, Symbol(Name))});
    const Holding &Held = Lookup.Path.back().Held;
    if (Held.Is == Presence::Never || (Held.Sources.empty() && !Held.Builtin))
      return;
    Lookup.IsFound = IsLast;
    SmallVector<Instance, 1> Children = modulesIn(History.Code, Held.Item);
    if (Children.empty() || any_of(Children, [&](const Instance &Other) {
          return Other.Class != Children[0].Class;
        }))
      return;
    Module = Children[0];
    if (Children.size() > 1)
      Module = {Module.Class, /*IsExact=*/false, nullptr};
  }
}

/// The type that the code asks for what it has looked up; null if none.
static const CppType *wantedBy(const Program &Code,
                               const ModuleLookup &Lookup) {
  const auto &Made =
      *(Lookup.Cast.At ? Lookup.Cast : Lookup.Access.At).At->as<node::Call>();
  if (Made.TypeArguments.empty() || Made.Name.text() == "operator[]")
    return nullptr;
  return &Code.type(Made.TypeArguments[0]);
}

static void declare(const Program &Code, ModuleLookup &Lookup) {
  NamedAccess &Access = Lookup.Access;
  StringRef Name = Access.Name->text();
  const PathStep &Last = Lookup.Path.back();
  const BuiltinLayer *Layer = findBuiltinLayer(Code, Last.Owner.Class);
  if (Last.Held.Builtin ? Last.Held.Builtin->Is != LayerNames::AsMember
                        : Layer && (Layer->Traits & BuiltinLayer::MoreNames) &&
                              Last.Held.Sources.empty())
    Access.HasTypedForm = false;

  if (Lookup.In->Recurses && Name.contains('.')) {
    Access.Member = Declaration::leftOut(
        text("it is a member of '{0}'", Name.rsplit('.').first));
    return;
  }
  if (Lookup.In->Kind != MemberKind::Module) {
    Access.Member = dataMember("torch::Tensor", /*HasDefault=*/true, Name);
    return;
  }
  const CppType *Held = wantedBy(Code, Lookup);
  if (Lookup.IsFound && !Last.Held.Sources.empty())
    if (const CppType &Given = memberTypeFor(Code, *Last.Held.Sources[0]);
        !Given.Id.empty())
      Held = &Given;
  if (Held)
    Access.Member = dataMember(Code, *Held, isNeuralModule(Code, *Held), Name);
}

static ModuleLookup describe(const MemberHistory &History, const Judge &Proofs,
                             ArrayRef<Found<LookedUp>> Runs) {
  const Program &Code = History.Code;
  const LookedUp &First = *Runs.front();
  Site At = Runs.front().At->At;
  ModuleLookup Lookup{{At, NamedAccess::Registry, First.Name}, First.In};
  NamedAccess &Access = Lookup.Access;
  Lookup.IsKeyConstant = isConstant(Code, keyOf(At));
  Instance Module = First.Module;
  for (const auto &Run : Runs) {
    if (Run->Name != Access.Name ||
        (Run->IsFromCaller && !Lookup.IsKeyConstant))
      Access.Name.reset();
    if (Run->In != Lookup.In)
      Lookup.In = nullptr;
    if (Run->Module.Made != Module.Made)
      Module.Made = nullptr;
    Lookup.MayBeWhileBuilding |= History.mayBeWhileBuilding(*Run.Run);
  }
  if (mentionsCaller(*At.F, keyOf(At)))
    Access.Name.reset();
  Access.IsProbe = First.IsProbe;
  Access.Class = First.In ? First.In->Class : Symbol();
  Access.Judged = Proofs.verdictOn(At);
  if (NodeUses::Use Next = History.Modules.Uses.dereferenceOf(At);
      Next.Call && Next.IsObject && Next.Call->Name.text() == "as") {
    Lookup.Cast = Next.By;
    Verdict OfCast = Proofs.verdictOn(Next.By);
    Access.Judged.Doubt =
        Access.Judged.Doubt ? Access.Judged.Doubt : OfCast.Doubt;
    append_range(Access.Judged.Faults, OfCast.Faults);
  }

  Access.HasTypedForm = Access.Name && !Access.Name->empty() && Lookup.In &&
                        !isBareModule(Code.type(Access.Class));
  if (Access.HasTypedForm) {
    // Advice must suit each module that the code could be given.
    followPath(History,
               {Access.Class, /*IsExact=*/false,
                isContainer(Code, Access.Class) ? Module.Made : nullptr},
               Lookup);
    declare(Code, Lookup);
  }
  return Lookup;
}

MapVector<const Node *, ModuleLookup>
findModuleLookups(const MemberHistory &History, const Judge &Proofs) {
  // The runs that are surest to happen speak for a node.
  MapVector<const Node *, SmallVector<Found<LookedUp>, 1>> Runs;
  for (const auto &Run : History.Seen.facts<LookedUp>(Trace::Unguarded)) {
    auto &Known = Runs[Run.At->At.At];
    Trace::Standing Own = History.Seen.standingOf(Run);
    if (!Known.empty() && Own < History.Seen.standingOf(Known[0]))
      Known.clear();
    if (Known.empty() || Own == History.Seen.standingOf(Known[0]))
      Known.push_back(Run);
  }
  MapVector<const Node *, ModuleLookup> All;
  for (const auto &[At, Own] : Runs)
    if (const auto *Made = At->as<node::Call>();
        Made && !Made->Arguments.empty())
      All.insert({At, describe(History, Proofs, Own)});
  return All;
}

std::vector<TypedUse> findTypedUses(const Program &Code,
                                    const Config &Options) {
  auto IsModule = [&](const CppType &T) {
    return isNeuralModule(Code, T) || (isConfigured(Code, Options, T.Id) &&
                                       !Code.findBase(T, "torch::jit::Object"));
  };
  std::vector<TypedUse> Uses;
  for (const Function *F : Code.functions())
    for (const Node &Next : F->Nodes) {
      const auto *Member = Next.as<node::Member>();
      if (!Member || isConstruction(*F) || !Next.Where.isValid() ||
          !IsModule(Code.type(Member->Class)))
        continue;
      const CppType &T = Code.referred(Code.type(Next.Type));
      ModuleForm::Kind Form = formOf(Code, T).Is;
      if (IsModule(T) ||
          !is_contained(
              {ModuleForm::None, ModuleForm::Collection, ModuleForm::Erased},
              Form)) {
        auto [Class, Name] = Member->Name.text().rsplit("::");
        Uses.push_back({{F, &Next}, Symbol(Class), Symbol(Name)});
      }
    }
  return Uses;
}

} // namespace torch_tidy
