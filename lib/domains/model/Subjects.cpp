#include "lib/domains/model/Subjects.h"
#include "lib/domains/model/FixedLoads.h"
#include "lib/domains/model/Holders.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static NodeId objectOf(const ScriptSite &Own) {
  const node::Call *Written = Own.written();
  return Written && Written->Object ? Written->Object->Item : NoNode;
}

static Symbol nameOf(const Function &F, const Variable &Local) {
  return Symbol(text("{0}::{1}", F.Header.Name, Local.Name));
}

static Subject placeAt(const LocalFlow &Flow, const ScriptSites &Sites,
                       NodeId Id) {
  // A variable may be set from itself.
  constexpr unsigned MostSteps = 64;
  const Function &F = Flow.F;
  Subject Found{F.Header.Name};
  std::string Path;
  for (unsigned Step = 0; Id && Step < MostSteps; ++Step) {
    const Node &At = F[Id];
    bool Holds = runtimeIn(Flow.Code, Flow.Code.type(At.Type)).has_value();
    if (const auto *Member = At.as<node::Member>()) {
      const Class *Owner = Flow.Code.ownerOf(Member->Id);
      if (!Owner)
        return {};
      return Holds && !Owner->IsClosure
                 ? Subject{Member->Name, Subject::Lasting, At.Type, Path}
                 : Found;
    }
    if (const auto *Variable = At.as<node::Global>(); Variable && Holds)
      return {Variable->Name, Subject::Lasting, At.Type, Path};
    if (const auto *Local = At.as<node::Local>(); Local && Holds)
      if (const Variable &Own = F.Variables[Local->Index]; !Own.Name.empty())
        Found = {nameOf(F, Own),
                 Local->Index < F.ParameterCount ? Subject::Parameter
                                                 : Subject::Local,
                 Own.Type, Path};
    if (const auto *Getter = At.as<node::Call>(); Getter && Holds)
      for (const Function *Callee : Flow.Code.callees(*Getter))
        return {Callee->Header.Name, Subject::Function, {}, Path};
    if (const ScriptSite *Own = Sites.find(At)) {
      if (Own->OnlyName)
        Path += Own->OnlyName->str() + ".";
      Id = objectOf(*Own);
      continue;
    }
    SmallVector<NodeId, 1> Sources;
    Flow.forEachSource(Id, /*AllInputs=*/false,
                       [&](NodeId Source) { Sources.push_back(Source); });
    Id = Sources.size() == 1 ? Sources[0] : NoNode;
  }
  return Found;
}

Subject subjectOf(const LocalFlow &Flow, const ScriptSites &Sites,
                  const ScriptSite &Access) {
  return placeAt(Flow, Sites, objectOf(Access));
}

/// Whether a generated class can take the place of the model in a \p Whole.
static bool hasTypedForm(const Program &Code, const CppType &Whole) {
  const CppType *T = &Code.referred(Whole);
  if (T->Is == CppType::Pointer ||
      is_contained({"std::shared_ptr", "std::unique_ptr", "std::optional",
                    "c10::optional", "std::vector"},
                   T->Name.text()))
    T = &Code.argument(*T);
  return is_contained(
             {"torch::jit::Module", "torch::inductor::AOTIModelPackageLoader"},
             T->Name.text()) ||
         is_contained(split(ProgramClasses, ' '), T->Name.text());
}

/// Whether \p At makes a model from its first argument, a file.
static bool isLoad(const Program &Code, const Node &At) {
  const auto *Made = At.as<node::Call>();
  if (!Made || !Made->Function.empty() || Made->Arguments.empty())
    return false;
  std::optional<Runtime> Kind = runtimeIn(Code, Code.type(At.Type));
  if (Kind == Runtime::Script)
    return Made->Name.text() == "load";
  return Kind && !runtimeIn(Code, Code.type(Made->Arguments[0].Type));
}

/// The place that the result of \p Load goes straight into, or nothing.
static Symbol destinationOf(const LocalFlow &Flow, const ScriptSites &Sites,
                            NodeId Load) {
  for (NodeId Id = Flow.userOf(Load); Id; Id = Flow.userOf(Id)) {
    const Node &User = Flow.F[Id];
    if (const auto *Declared = User.as<node::Declare>())
      return nameOf(Flow.F, Flow.F.Variables[Declared->Index]);
    if (auto Assignment = Flow.assignmentAt(Id))
      return placeAt(Flow, Sites, Assignment->first).Place;
    if (const auto *Made = User.as<node::Call>();
        Made ? !onlyReshapes(*Made)
             : !User.as<node::Storage>() && !User.as<node::Load>())
      break;
  }
  return {};
}

MigrationPlaces::MigrationPlaces(const Program &Code, const Models &Bound,
                                 const ScriptSites &Sites)
    : Code(Code), Bound(Bound) {
  if (Bound.all().empty())
    return;
  for (const Function *F : Code.functions()) {
    std::optional<LocalFlow> Flow;
    for (const Node &Next : F->Nodes)
      if (isLoad(Code, Next)) {
        if (!Flow)
          Flow.emplace(Code, *F);
        Loaded.try_emplace(destinationOf(*Flow, Sites, Flow->idOf(Next)), true)
            .first->second &=
            isConstant(Code, *F, Next.as<node::Call>()->Arguments[0].Item);
      }
  }
}

Symbol MigrationPlaces::find(const ScriptSite &Access,
                             const Subject &Of) const {
  const ModelPlace *Model = Access.model();
  if (none_of(Access.Uses,
              [](const ScriptUse *Use) {
                return Use->Place && !Use->Member.empty();
              }) ||
      Of.Place.empty() ||
      (Of.Is != Subject::Function && !hasTypedForm(Code, Code.type(Of.Type))))
    return {};
  if (!Bound.boundTo(Of.Place, *runtimeOf(Model->Model->Contents)).empty())
    return Of.Place;
  // The type spreads from where the model is bound.
  const ModelBinding &Declared = *Model->Declared;
  if (!Declared.Names.empty())
    return Declared.Names.size() == 1 ? Symbol(Declared.Names.front())
                                      : Symbol();
  bool IsBySource = Declared.BindsEverySource || !Declared.Sources.empty();
  bool IsFound = IsBySource
                     ? Loaded.contains(Of.Place) || Of.Is == Subject::Lasting
                     : Loaded.lookup(Of.Place);
  return IsFound ? Of.Place : Symbol();
}

} // namespace torch_tidy
