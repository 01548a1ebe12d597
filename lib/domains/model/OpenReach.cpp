#include "lib/domains/model/OpenReach.h"
#include "lib/domains/model/Holders.h"
#include "lib/domains/model/ScriptValues.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

static void keepFirst(Note &Known, const Location &Where, std::string Why) {
  if (Known.Message.empty() || Where < Known.Where)
    Known = {Where, std::move(Why)};
}

OpenReach::OpenReach(const Program &Code, const Trace &Seen) {
  for (const Found<ScriptUse> &Use : Seen.facts<ScriptUse>(Trace::Unguarded)) {
    if (Use->Is >= ScriptUse::Invoke || !Use->Doubt || !Use->Member.empty())
      continue;
    const BoundModel *Model = Use->Place ? Use->Place->Model : nullptr;
    auto Add = [&](const String *Name) {
      keepFirst(Accesses[{Model, Name ? Name->Text.text() : ""}], Use.where(),
                !Name ? "an access by a computed name"
                : Use->IsUnbound
                    ? "an access to a module that no model is bound to"
                    : "an access to a module that is not followed");
    };
    if (Use->Key.size() == 0)
      Add(nullptr);
    for (const Alternative &Name : Use->Key)
      Add(Name.Is.as<String>());
  }
  for (const Function *F : Code.functions())
    for (const Node &Next : F->Nodes)
      addCall(Code, Next);
}

static bool isKnownLibrary(StringRef Scope) {
  return is_contained({"std", "c10", "torch", "executorch"},
                      Scope.split("::").first);
}

bool OpenReach::mayHoldModel(const Program &Code, const CppType &T) {
  if (auto [Known, IsNew] = Holders.try_emplace(&T, false); !IsNew)
    return Known->second;
  auto Holds = [&](Symbol Id) { return mayHoldModel(Code, Code.type(Id)); };
  const Class *Own = Code.findClass(T.Id);
  bool May =
      runtimeIn(Code, T) || T.Name.text() == "c10::IValue" ||
      (T.Is == CppType::Pointer && Code.argument(T).Is == CppType::Void) ||
      (T.Is != CppType::Function && any_of(T.Arguments, Holds)) ||
      (Own &&
       (any_of(T.Bases, Holds) || any_of(Own->Fields, [&](const Field &Member) {
          return Holds(Member.Type);
        })));
  return Holders[&T] = May;
}

void OpenReach::addMethod(StringRef Name, const Location &Where) {
  std::string Why = text("a call of {0}()", Name);
  if (is_contained({"eval", "train", "is_training"}, Name))
    keepFirst(Accesses[{nullptr, "training"}], Where, Why);
  bool GivesAll = Name == "_ivalue" || Name == "type";
  if (GivesAll || Name == "get_methods")
    keepFirst(ToMethods, Where, Why);
  Name.consume_front("named_");
  if (GivesAll ||
      is_contained({"attributes", "parameters", "buffers", "children",
                    "modules", "apply", "get_properties"},
                   Name))
    keepFirst(ToAttributes, Where, Why);
}

void OpenReach::addCall(const Program &Code, const Node &At) {
  const auto *Made = At.as<node::Call>();
  if (!Made || Made->Is == node::Call::Copy ||
      Made->Is == node::Call::Assignment || !Code.callees(*Made).empty() ||
      !Code.overriders(Made->Function).empty())
    return;
  auto IsModel = [&](const Operand &Given) {
    return runtimeIn(Code, Code.type(Given.Type)).has_value();
  };
  auto MayHoldOne = [&](const Operand &Given) {
    return mayHoldModel(Code, Code.type(Given.Type));
  };
  if (Made->Object && IsModel(*Made->Object) && Made->Function.empty())
    addMethod(Made->Name.text(), At.Where);
  bool IsHanded = false;
  if (!Made->Function.empty())
    IsHanded = any_of(Made->Arguments, MayHoldOne) ||
               (Made->Object && MayHoldOne(*Made->Object));
  else if (Made->Is == node::Call::Indirect ||
           Made->Name.text() == "operator()" ||
           !isKnownLibrary(Made->Scope.text()))
    IsHanded = any_of(Made->Arguments, IsModel) &&
               !Code.findGenerated(At.Type, Made->Scope);
  if (IsHanded)
    for (Note *Known : {&ToAttributes, &ToMethods})
      keepFirst(*Known, At.Where,
                "code out of sight that may be handed a module");
}

Note OpenReach::to(const BoundModel &Model, StringRef Name,
                   bool IsMethod) const {
  for (const BoundModel *Owner : {&Model, {}})
    for (StringRef Key : {Name, {}})
      if (auto Known = Accesses.find({Owner, Key}); Known != Accesses.end())
        return Known->second;
  return IsMethod ? ToMethods : ToAttributes;
}

} // namespace torch_tidy
