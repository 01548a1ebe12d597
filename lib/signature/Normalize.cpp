#include "lib/signature/Normalize.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <deque>

using namespace llvm;

namespace torch_tidy {
namespace {

void forEachNamed(Type &T, function_ref<void(Type &)> Visit) {
  if (T.Is == Type::Named)
    Visit(T);
  for (Type &Argument : T.Arguments)
    forEachNamed(Argument, Visit);
}

void forEachNamed(Definition &Class, function_ref<void(Type &)> Visit) {
  for (Attribute &Each : Class.Attributes)
    forEachNamed(Each.Holds, Visit);
  for (Method &Each : Class.Methods) {
    for (MethodParameter &Parameter : Each.Parameters)
      forEachNamed(Parameter.Takes, Visit);
    forEachNamed(Each.Returns, Visit);
  }
}

template <typename Member>
Error refuseRepeats(const Definition &Class, const std::vector<Member> &All) {
  StringSet<> Names;
  for (const Member &Each : All)
    if (!Names.insert(Each.Name).second)
      return failure("{0} declares '{1}' twice", excerpt(Class.Name),
                     excerpt(Each.Name));
  return Error::success();
}

Error sortMembers(Definition &Class) {
  if (Error Problem = refuseRepeats(Class, Class.Attributes))
    return Problem;
  if (Error Problem = refuseRepeats(Class, Class.Methods))
    return Problem;
  if (Class.Is != Definition::NamedTuple)
    sort(Class.Attributes, [](const Attribute &A, const Attribute &B) {
      return std::tie(A.Is, A.Name) < std::tie(B.Is, B.Name);
    });
  sort(Class.Methods,
       [](const Method &A, const Method &B) { return A.Name < B.Name; });
  Class.IsSorted = Class.Is != Definition::NamedTuple;
  return Error::success();
}

// PyTorch tells apart classes of one name by a counter that runs for the whole
// process: __torch__.___torch_mangle_7.Net.
std::string withoutMangling(StringRef Name) {
  SmallVector<StringRef> Parts;
  Name.split(Parts, '.');
  if (Parts.size() > 2 && Parts.end()[-2].starts_with("___torch_mangle_"))
    Parts.erase(Parts.end() - 2);
  return join(Parts, ".");
}

/// Keeps the types that the root can reach. The second class of one name to be
/// reached becomes "Name#2".
Expected<Signature> keepReachable(Signature Model) {
  StringMap<std::string> NewNames;
  StringMap<unsigned> Uses;
  StringSet<> Taken;
  std::deque<std::string> Pending;
  auto Rename = [&](std::string &Name) {
    auto [Entry, IsNew] = NewNames.try_emplace(Name);
    if (IsNew) {
      std::string Base = withoutMangling(Name);
      do {
        unsigned Count = ++Uses[Base];
        Entry->second = Count == 1 ? Base : Base + "#" + utostr(Count);
      } while (!Taken.insert(Entry->second).second);
      Pending.push_back(Name);
    }
    Name = Entry->second;
  };

  auto Declared = std::exchange(Model.Definitions, {});
  for (Rename(Model.Root); !Pending.empty(); Pending.pop_front()) {
    auto Node = Declared.extract(Pending.front());
    if (!Node)
      continue;
    Definition &Class = Node.mapped();
    if (Error Problem = sortMembers(Class))
      return Problem;
    Rename(Class.Name);
    forEachNamed(Class, [&](Type &T) { Rename(T.Name); });
    Node.key() = Class.Name;
    Model.Definitions.insert(std::move(Node));
  }
  return Model;
}

/// Measures how deep types hold one another, and on the way back marks each
/// submodule that holds something assigned.
class Nesting {
public:
  explicit Nesting(Signature &Model) : Model(Model) {}

  /// Beyond MaxNesting if it is too deep, or holds itself.
  unsigned depthOf(Definition &Class, unsigned Above = 0) {
    auto [Entry, IsNew] = Seen.try_emplace(&Class);
    Measure &Own = Entry->second;
    if (!IsNew || Above > MaxNesting)
      return Own.Depth;
    unsigned Deepest = 0;
    for (Attribute &Each : Class.Attributes) {
      forEachNamed(Each.Holds, [&](Type &T) {
        auto Held = Model.Definitions.find(T.Name);
        if (Held == Model.Definitions.end())
          return;
        Deepest = std::max(Deepest, depthOf(Held->second, Above + 1));
        Each.IsAssigned |= Seen[&Held->second].HoldsAssigned;
      });
      Own.HoldsAssigned |= Each.IsAssigned;
    }
    return Own.Depth = Deepest + 1;
  }

private:
  struct Measure {
    unsigned Depth = MaxNesting + 1;
    bool HoldsAssigned = false;
  };

  Signature &Model;
  std::map<const Definition *, Measure> Seen;
};

} // namespace

Expected<Signature> normalize(Signature Model) {
  if (!Model.Definitions.count(Model.Root))
    return failure("its root class, {0}, is not defined", excerpt(Model.Root));
  if (Model.root().Is != Definition::Module)
    return failure("its root class, {0}, is not a module", excerpt(Model.Root));
  Expected<Signature> Result = keepReachable(std::move(Model));
  if (!Result)
    return Result;
  Nesting Depths(*Result);
  for (auto &[Name, Class] : Result->Definitions)
    if (Depths.depthOf(Class) > MaxNesting)
      return failure("the members of {0} nest more than {1} deep, or in a loop",
                     excerpt(Name), MaxNesting);
  return Result;
}

} // namespace torch_tidy
