#include "lib/signature/Select.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

class Selector {
public:
  Selector(const Signature &Model, std::vector<std::string> &Missing)
      : Model(Model), Missing(Missing) {}

  Signature run(const Needs &Wanted) {
    Result.Is = Model.Is;
    Result.Root = narrow(Model.root(), Wanted, "");
    return std::move(Result);
  }

private:
  /// Keeps all of each class that \p T names.
  void keep(const Type &T) {
    for (const Type &Argument : T.Arguments)
      keep(Argument);
    const Definition *Class = Model.find(T);
    if (!Class || !Result.Definitions.try_emplace(Class->Name, *Class).second)
      return;
    for (const Attribute &Each : Class->Attributes)
      keep(Each.Holds);
    for (const Method &Each : Class->Methods)
      keep(Each);
  }

  void keep(const Method &M) {
    keep(M.Returns);
    for (const MethodParameter &Each : M.Parameters)
      keep(Each.Takes);
  }

  /// Each submodule gets a class of its own, as the code may use other members
  /// of each. Returns its name.
  std::string narrow(const Definition &Class, const Needs &Wanted,
                     const std::string &Prefix) {
    std::map<std::string, std::pair<Need, Needs>> ByHead;
    for (const auto &[Path, How] : Wanted) {
      auto [Head, Rest] = StringRef(Path).split('.');
      auto &[Own, Inner] = ByHead[Head.str()];
      (Rest.empty() ? Own : Inner[Rest.str()]) = How;
    }
    Definition Part{text("{0}#part{1}", Class.Name, Count++), Class.Is};
    Part.HasForwardHooks = Class.HasForwardHooks;
    for (const auto &[Name, Both] : ByHead) {
      const auto &[Own, Inner] = Both;
      if (const Method *Known = Class.findMethod(Name);
          Known && Inner.empty()) {
        keep(*Known);
        Part.Methods.emplace_back(*Known).IsOptional |= Own.IsTested;
      } else if (const Attribute *Known = Class.findAttribute(Name);
                 Known && (Inner.empty() || !Inner.begin()->second.IsWhole ||
                           Model.find(Known->Holds))) {
        Attribute &Kept = Part.Attributes.emplace_back(*Known);
        Kept.IsOptional |= Own.IsTested;
        const Definition *Child = Model.find(Known->Holds);
        if (Child && Child->Is == Definition::Module && !Own.IsWhole)
          Kept.Holds.Name = narrow(*Child, Inner, Prefix + Name + ".");
        else
          keep(Known->Holds);
      } else if (Own.IsTested && !Own.IsTyped) {
        Part.Untyped.push_back(Name);
      } else {
        Missing.push_back(Prefix + Name +
                          (Inner.empty() ? "" : "." + Inner.begin()->first));
      }
    }
    return Result.Definitions.try_emplace(Part.Name, Part).first->first;
  }

  const Signature &Model;
  std::vector<std::string> &Missing;
  Signature Result;
  unsigned Count = 0;
};

} // namespace

Signature select(const Signature &Model, const Needs &Wanted,
                 std::vector<std::string> &Missing) {
  if (Model.hasCode())
    return Selector(Model, Missing).run(Wanted);
  Signature Part;
  Part.Is = Model.Is;
  Part.HasOtherEntries = Model.holdsSeveral() || Model.Is == Format::Program;
  for (const auto &[Name, How] : Wanted)
    if (const EntryPoint *Entry = Model.findEntry(Name))
      Part.Entries.emplace_back(*Entry).IsOptional |= How.IsTested;
    else if (!How.IsTested || How.IsTyped)
      Missing.push_back(Name);
  return Part;
}

const Definition *findModule(const Signature &Model, StringRef Path) {
  const Definition *Found = &Model.root();
  if (!Path.empty())
    for (StringRef Name : split(Path, '.')) {
      const Attribute *Child = Found ? Found->findAttribute(Name) : nullptr;
      Found = Child ? Model.find(Child->Holds) : nullptr;
    }
  return Found && Found->Is == Definition::Module ? Found : nullptr;
}

} // namespace torch_tidy
