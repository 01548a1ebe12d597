/// \file
/// Finds the attributes that a model's code may change, which freezing keeps.
/// Aliases are not followed: one operation in place puts every tensor in doubt.

#include "lib/formats/torchscript/Declarations.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

struct Writes {
  StringSet<> Attributes;
  bool ToTensors = false;
  bool ToContainers = false;

  void addSource(StringRef Source) {
    StringRef Owner, Previous;
    while (!Source.empty()) {
      StringRef Token = takeToken(Source);
      if (Previous == ".")
        addMember(Owner, Token, Source);
      else if (Token == "setattr" && Source.consume_front("("))
        addComputedName(Source);
      else if (Source.starts_with("="))
        ToTensors |= Token == "out";
      Owner = std::exchange(Previous, Token);
    }
  }

  void addMember(StringRef Owner, StringRef Name, StringRef After) {
    if (After.starts_with(" = "))
      Attributes.insert(Name);
    // A custom operator can do anything.
    bool IsCustom = Owner == "ops" && Name != "prim" && Name != "aten";
    if (IsCustom || (After.starts_with("(") && isInPlace(Name)))
      ToTensors = ToContainers = true;
    ToContainers |= changesContainer(Name);
  }

  // setattr(owner, "name", value)
  void addComputedName(StringRef Arguments) {
    takeToken(Arguments);
    takeToken(Arguments);
    if (std::optional<std::string> Name = unquote(takeToken(Arguments)))
      Attributes.insert(*Name);
  }

  bool reach(const Type &T) const {
    switch (T.Is) {
    case Type::Tensor:
      return ToTensors;
    // These cannot always be folded into the code, so treat them as changing.
    case Type::Unknown:
    case Type::Any:
    case Type::Future:
    case Type::Named:
      return true;
    default:
      return ((T.Is == Type::List || T.Is == Type::Dict) && ToContainers) ||
             any_of(T.Arguments, [&](const Type &Part) { return reach(Part); });
    }
  }
};

} // namespace

bool isInPlace(StringRef Operator) {
  if (Operator.ends_with("__"))
    return is_contained(
        {"__iand__", "__ior__", "__ixor__", "__ilshift__", "__irshift__"},
        Operator);
  return Operator.ends_with("_") ||
         is_contained({"backward", "set_data", "retain_grad",
                       "fused_moving_avg_obs_fake_quant",
                       "_native_batch_norm_legit", "rrelu_with_noise"},
                      Operator);
}

bool changesContainer(StringRef Operator) {
  return is_contained({"_set_item", "append", "clear", "Delete", "extend",
                       "insert", "pop", "popitem", "remove", "reverse",
                       "setdefault", "sort", "update"},
                      Operator);
}

void findMutations(Script &Code) {
  Writes Seen;
  for (StringRef Source : Code.Sources)
    Seen.addSource(Source);
  for (auto &[Name, Class] : Code.Declared.Definitions) {
    if (Class.Is != Definition::Module)
      continue;
    for (Attribute &Each : Class.Attributes) {
      const Definition *Held = Code.Declared.find(Each.Holds);
      bool IsModule = Held && Held->Is == Definition::Module;
      Each.IsAssigned = Each.Is != Attribute::Constant &&
                        (Seen.Attributes.contains(Each.Name) ||
                         (!IsModule && Seen.reach(Each.Holds)));
    }
  }
}

} // namespace torch_tidy
