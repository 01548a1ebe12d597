#include "lib/domains/python/NamedAccesses.h"
#include "lib/codegen/CppText.h"
#include "lib/domains/advice/DataMembers.h"
#include "lib/domains/python/Objects.h"
#include "lib/domains/python/Users.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Merges the runs of each access, and says how its result is used.
class Listing {
public:
  explicit Listing(const PythonDomain &Python)
      : Python(Python), Code(Python.Code) {}

  void add(const NamedAccess &Access) {
    NamedAccess &Known = ByNode.insert({Access.At.At, Access}).first->second;
    if (Known.Name != Access.Name)
      Known.Name.reset();
  }
  void finish(std::vector<NamedAccess> &All);

private:
  const CppType *conversionOf(const Users &Uses, const Node &Item) const;
  Declaration declare(const CppType &T, StringRef Name) const;

  const PythonDomain &Python;
  const Program &Code;
  MapVector<const Node *, NamedAccess> ByNode;
};

} // namespace

/// The type that the erased value \p Item is cast to, or null.
const CppType *Listing::conversionOf(const Users &Uses,
                                     const Node &Item) const {
  const Node *User = Uses.userOf(Item);
  if (!User)
    return nullptr;
  if (const auto *Declared = User->as<node::Declare>())
    for (const Node *Mention : Uses.mentionsOf(*Declared))
      if (const CppType *Wanted = conversionOf(Uses, *Mention))
        return Wanted;
  const auto *Made = User->as<node::Call>();
  if (!Made || !Made->Function.empty())
    return nullptr;
  StringRef Name = Made->Name.text();
  if (is_contained({"any_cast", "cast", "to", "get"}, Name) &&
      !Made->TypeArguments.empty())
    return &Code.referred(Code.type(Made->TypeArguments[0]));
  const CppType &Result = Code.type(User->Type);
  if (Made->Scope.text() == "c10::IValue" && Name.starts_with("to"))
    return &Result;
  bool PassesOn =
      Made->Is == node::Call::Constructor ||
      is_contained({"<convert>", "operator*", "operator->", "value"}, Name);
  return PassesOn && isErasedType(Code, Result) ? conversionOf(Uses, *User)
                                                : nullptr;
}

Declaration Listing::declare(const CppType &T, StringRef Name) const {
  const CppType &Inner = pointeeOf(Code, T);
  if (heldByHolder(Code, T) || !Python.isModule(Inner.Id))
    return dataMember(Code, T, /*IsModule=*/false, Name);
  if (StringRef Holder = Inner.Name.text();
      Holder.starts_with("torch::nn::") && Holder.consume_back("Impl"))
    return {Holder.str(), toIdentifier(Name), "{nullptr}"};
  return dataMember(Code, Inner, /*IsModule=*/true, Name);
}

void Listing::finish(std::vector<NamedAccess> &All) {
  std::map<const Function *, Users> ByFunction;
  for (NamedAccess &Access : make_second_range(ByNode)) {
    const Node &At = *Access.At.At;
    Access.Judged.IsReached = true;
    Access.Judged.Doubt = Cause::of(
        Cause::Lost, {}, "nothing declares the names that it may have");
    if (Access.Name) {
      StringRef Name = Access.Name->text();
      const CppType *Wanted = &Code.type(At.Type);
      const std::vector<Symbol> &Chosen = At.as<node::Call>()->TypeArguments;
      if (Access.Is == NamedAccess::Python || isErasedType(Code, *Wanted))
        Wanted = conversionOf(
            ByFunction.try_emplace(Access.At.F, *Access.At.F).first->second,
            At);
      else if (!Chosen.empty())
        Wanted = &Code.referred(Code.type(Chosen[0]));
      if (Wanted && Wanted->Is != CppType::Void)
        Access.Member = declare(*Wanted, Name);
      // __class__, __getstate__ and their kin are Python's own, and no model's.
      Access.HasTypedForm = !Name.starts_with("__") || !Name.ends_with("__");
    }
    All.push_back(std::move(Access));
  }
}

void listPythonAccesses(const PythonDomain &Python, const Trace &Seen,
                        std::vector<NamedAccess> &All) {
  Listing Accesses(Python);
  // The name of a helper that its callers choose is computed.
  auto OwnName = [](const auto &Use) {
    return Use->IsCallersName ? std::nullopt : Use->Name;
  };
  for (const auto &Use : Seen.facts<AccessorUse>(Trace::Unguarded))
    Accesses.add({Use.At->At, NamedAccess::Accessor, OwnName(Use), Use->Class});

  DenseMap<std::pair<const Activation *, uint64_t>,
           SmallVector<const KnownInstance *, 1>>
      Shown;
  for (const auto &Known : Seen.facts<KnownInstance>(Trace::Unguarded))
    if (Python.isModule(Known->Class))
      for (uint64_t Key : Known->Subject)
        Shown[{Known.Run, Key}].push_back(Known.Fact);
  for (const auto &Use : Seen.facts<AttributeUse>(Trace::Unguarded)) {
    Symbol Class = Use->Class;
    if (Class.empty() && !Use->Owner.empty())
      for (const KnownInstance *Known :
           Shown.lookup({Use.Run, Use->Owner.front()}))
        if (Known->Subject == Use->Owner && Use.At->When.implies(Known->Where))
          Class = Known->Class;
    if (Python.isModule(Class))
      Accesses.add(
          {Use.At->At, NamedAccess::Python, OwnName(Use), Class, Use->IsProbe});
  }
  Accesses.finish(All);
}

} // namespace torch_tidy
