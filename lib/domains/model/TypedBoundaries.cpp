#include "lib/domains/model/TypedBoundaries.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace torch_tidy {

/// Whether \p T hides what it holds, or is built from a type that does.
static bool mentionsErased(const Program &Code, const CppType &T) {
  if (T.Is == CppType::Pointer && Code.argument(T).Is == CppType::Void)
    return true;
  if (is_contained<std::initializer_list<StringRef>>(
          {"c10::IValue", "executorch::runtime::EValue", "std::any",
           "boost::any", "torch::nn::AnyValue", "pybind11::object",
           "pybind11::handle", "pybind11::function", "nanobind::object",
           "nanobind::handle", "nanobind::callable", "_object"},
          T.Name.text()))
    return true;
  return !(T.IsProject && T.Is == CppType::Record) &&
         any_of(T.Arguments,
                [&](Symbol Id) { return mentionsErased(Code, Code.type(Id)); });
}

/// Marks \p Start, and its sources at any depth, but none beyond a script use.
static void markUpToUses(const LocalFlow &Flow, const ScriptSites &Sites,
                         NodeId Start, std::vector<bool> &Marked) {
  for (SmallVector<NodeId> Pending{Start}; !Pending.empty();) {
    NodeId Id = Pending.pop_back_val();
    if (Marked[Id])
      continue;
    Marked[Id] = true;
    if (!Sites.find(Flow.F[Id]))
      Flow.forEachSource(Id, /*AllInputs=*/false,
                         [&](NodeId Source) { Pending.push_back(Source); });
  }
}

std::vector<bool> findProbes(const LocalFlow &Flow, const ScriptSites &Sites) {
  const Function &F = Flow.F;
  std::vector<bool> Tested(F.Nodes.size()), Opened(Tested), Probes(Tested);
  for (const Node &Next : F.Nodes) {
    const auto *Made = Next.as<node::Call>();
    if (!Made)
      continue;
    StringRef Name = Made->Name.text();
    if (Name == "value" || Name == "operator*" || Name == "operator->")
      Next.forEachOperand(
          [&](NodeId Id) { markUpToUses(Flow, Sites, Id, Opened); });
    else if (Flow.Code.type(Next.Type).Is == CppType::Bool && !Sites.find(Next))
      Next.forEachOperand(
          [&](NodeId Id) { markUpToUses(Flow, Sites, Id, Tested); });
  }
  for (NodeId Id = 1; Id < F.Nodes.size(); ++Id)
    if (const ScriptSite *Own = Sites.find(F[Id]))
      Probes[Id] =
          Own->Is == ScriptUse::HasAttribute ||
          (Own->Is == ScriptUse::FindMethod && (Tested[Id] || !Opened[Id]));
  return Probes;
}

namespace {

class BoundaryFinder {
public:
  BoundaryFinder(const LocalFlow &Flow, const ScriptSites &Sites,
                 const std::vector<bool> &Probes)
      : Flow(Flow), Sites(Sites), Probes(Probes), Code(Flow.Code), F(Flow.F) {}

  DenseMap<NodeId, TypedBoundary> run() {
    Visits Seen;
    for (NodeId Id = 1; Id < F.Nodes.size(); ++Id)
      if (auto Assignment = Flow.assignmentAt(Id))
        if (std::optional<TypedBoundary> Target =
                typedVariable(Assignment->first)) {
          Stored.push_back(Assignment->second);
          mark(Assignment->second, *Target, Seen);
        }
    if (NodeId Last = forwardedAccess()) {
      Seen.clear();
      mark(Last, {F.Header.Name, false, false, /*IsForName=*/true}, Seen);
    }
    return std::move(Result);
  }

private:
  using Visits = DenseSet<std::pair<NodeId, unsigned>>;

  bool spellsName(NodeId Id) const {
    const ScriptSite *Own = Sites.find(F[Id]);
    return Own && Own->takesName() && Own->Is != ScriptUse::HasAttribute;
  }

  void forEachSource(NodeId Id, LocalFlow::Visitor Visit) const {
    const auto *Made = F[Id].as<node::Call>();
    if (Made && Made->Object && Sites.find(F[Id]))
      Visit(Made->Object->Item);
    else
      Flow.forEachSource(Id, /*AllInputs=*/false, Visit);
  }

  std::optional<TypedBoundary> typedVariable(NodeId Address) const {
    const Node &Target = F[Address];
    if (mentionsErased(Code, Code.type(Target.Type)))
      return std::nullopt;
    if (const auto *Variable = Target.as<node::Global>())
      return TypedBoundary{Variable->Name, true, false, /*IsForName=*/true};
    const auto *Member = Target.as<node::Member>();
    const Class *Owner = Member ? Code.findClass(Member->Class) : nullptr;
    if (!Member || (Owner && Owner->IsClosure))
      return std::nullopt;
    return TypedBoundary{Member->Name, true, Flow.ownMember(Address) != nullptr,
                         /*IsForName=*/true};
  }

  /// A boundary stands for the last name on a path, and covers those before it.
  void mark(NodeId Start, TypedBoundary By, Visits &Seen) {
    for (SmallVector<std::pair<NodeId, bool>> Pending{{Start, true}};
         !Pending.empty();) {
      NodeId Id;
      std::tie(Id, By.IsForName) = Pending.pop_back_val();
      if (!Seen.insert({Id, By.IsForName}).second)
        continue;
      if (spellsName(Id))
        if (TypedBoundary &Known = Result[Id];
            Known.Name.empty() || (By.IsForName && !Known.IsForName))
          Known = By;
      bool IsStillForName =
          By.IsForName && !spellsName(Id) && !Flow.isReassigned(Id);
      forEachSource(Id, [&](NodeId Source) {
        Pending.push_back({Source, IsStillForName});
      });
    }
  }

  std::vector<bool> sourcesOf(SmallVector<NodeId> Pending,
                              bool AllInputs) const {
    std::vector<bool> Seen(F.Nodes.size());
    auto Add = [&](NodeId Source) { Pending.push_back(Source); };
    while (!Pending.empty())
      if (NodeId Id = Pending.pop_back_val(); !Seen[Id]) {
        Seen[Id] = true;
        AllInputs ? Flow.forEachSource(Id, AllInputs, Add)
                  : forEachSource(Id, Add);
      }
    return Seen;
  }

  bool isWork(const Node &Next) const {
    if (const auto *Computed = Next.as<node::Binary>())
      return Code.type(Next.Type).Is != CppType::Pointer &&
             !is_contained<std::initializer_list<StringRef>>(
                 {"==", "!=", "<", "<=", ">", ">="}, Computed->Operator.text());
    const auto *Made = Next.as<node::Call>();
    if (!Made)
      return Next.as<node::Update>();
    if (Sites.find(Next) || onlyReshapes(*Made))
      return false;
    // A getter is no more than the member that it gives, and a library's
    // variable is read by a call.
    if (!Made->Function.empty() || (!Made->Object && Made->YieldsAddress))
      return !Made->Arguments.empty() ||
             Code.type(Next.Type).Is == CppType::Void;
    return true;
  }

  /// Assertions and logging come from macros, and destructors are not written.
  bool doesWork() const {
    auto IsMacro = [&](NodeId Id) {
      const auto *Made = F[Id].as<node::Call>();
      return Made && Made->Written.IsInMacro && !Sites.find(F[Id]);
    };
    std::vector<bool> Ends(F.Nodes.size()), Excused(Ends);
    for (NodeId Id = 1; Id < F.Nodes.size(); ++Id) {
      const auto *Steps = F[Id].as<node::Sequence>();
      Ends[Id] = Steps ? !Steps->Items.empty() && Ends[Steps->Items.back()]
                       : IsMacro(Id) && !F[Id].as<node::Call>()->Returns;
    }
    for (NodeId Id = F.Nodes.size(); Id-- > 1;) {
      const Node &User = F[Flow.userOf(Id)];
      const auto *Test = User.as<node::Choice>();
      const auto *Scope = User.as<node::Cleanup>();
      Excused[Id] = Excused[Flow.userOf(Id)] || IsMacro(Id) ||
                    (Test && Id == Test->Condition &&
                     (Ends[Test->Then] || Ends[Test->Else])) ||
                    (Scope && Id == Scope->Action);
      if (!Excused[Id] && isWork(F[Id]))
        return true;
    }
    return false;
  }

  bool hasTypedSignature() const {
    return !mentionsErased(Code, Code.type(F.Header.Returns)) &&
           none_of(ArrayRef(F.Variables).take_front(F.ParameterCount),
                   [&](const Variable &Parameter) {
                     return mentionsErased(Code, Code.type(Parameter.Type));
                   });
  }

  /// What the function gives its caller.
  SmallVector<NodeId> outputs(bool ReturnsValue) const {
    SmallVector<NodeId> Outputs;
    if (ReturnsValue)
      Outputs = Stored;
    for (NodeId Id = 1; Id < F.Nodes.size(); ++Id)
      if (const auto *Exit = F[Id].as<node::Return>()) {
        Outputs.push_back(Exit->Item);
      } else if (auto Assignment = Flow.assignmentAt(Id)) {
        const auto *Target = F[Flow.bare(Assignment->first)].as<node::Local>();
        if (Target && Target->Index < F.ParameterCount &&
            !F[Assignment->first].as<node::Local>())
          Outputs.push_back(Assignment->second);
      }
    return Outputs;
  }

  /// The access that the function only forwards to and converts, if it is so.
  NodeId forwardedAccess() const {
    if (F.Header.Is != FunctionHeader::Ordinary ||
        F.Header.Name.text() == "main" || !hasTypedSignature() || doesWork())
      return NoNode;
    SmallVector<NodeId> Names;
    const ScriptSite *Final = nullptr;
    for (NodeId Id = 1; Id < F.Nodes.size(); ++Id)
      if (const ScriptSite *Own = Sites.find(F[Id])) {
        Final = Own;
        if (spellsName(Id) && !Probes[Id])
          Names.push_back(Id);
      }
    if (Names.empty() || Flow.isInLoop(Names.back()))
      return NoNode;
    std::vector<bool> OnPath = sourcesOf({Names.back()}, /*AllInputs=*/false);
    if (!all_of(Names, [&](NodeId Id) { return OnPath[Id]; }))
      return NoNode;

    // It must hand the result on, unless the call is made for its effect.
    bool ReturnsValue = Code.type(F.Header.Returns).Is != CppType::Void;
    bool IsForEffect = !ReturnsValue && (Final->invokes() ||
                                         Final->Is == ScriptUse::SetAttribute);
    return IsForEffect || sourcesOf(outputs(ReturnsValue),
                                    /*AllInputs=*/true)[Names.back()]
               ? Names.back()
               : NoNode;
  }

  const LocalFlow &Flow;
  const ScriptSites &Sites;
  const std::vector<bool> &Probes;
  const Program &Code;
  const Function &F;
  SmallVector<NodeId> Stored; ///< The values that typed variables are given.
  DenseMap<NodeId, TypedBoundary> Result;
};

} // namespace

DenseMap<NodeId, TypedBoundary>
findBoundaries(const LocalFlow &Flow, const ScriptSites &Sites,
               const std::vector<bool> &Probes) {
  return BoundaryFinder(Flow, Sites, Probes).run();
}

} // namespace torch_tidy
