#include "lib/formats/checkpoint/Contents.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {
namespace {

// The id is ("storage", torch.FloatStorage, key, device, count).
ScalarType dtypeOf(const Pickled &Storage) {
  const Pickled *Class =
      Storage.Is == Pickled::Persistent ? Storage.Arguments->item(1) : nullptr;
  if (!Class || Class->Module != "torch")
    return ScalarType::Unknown;
  StringRef Name = Class->Text;
  return Name.consume_back("Storage") ? scalarTypeCalled(Name)
                                      : ScalarType::Unknown;
}

bool isOnGpu(const Pickled &Storage) {
  const Pickled *Where =
      Storage.Is == Pickled::Persistent ? Storage.Arguments->item(3) : nullptr;
  return Where && Where->Text != "cpu";
}

/// Whether \p Function gives its first argument, with a type or a flag added.
bool isWrapper(const Pickled &Function) {
  if (Function.Module == "torch.jit._pickle")
    return is_contained({"restore_type_tag", "build_intlist", "build_boollist",
                         "build_doublelist", "build_tensorlist"},
                        Function.Text);
  return Function.names("torch._utils", "_rebuild_parameter") ||
         Function.names("torch._utils", "_rebuild_parameter_with_state");
}

/// Whether \p Function takes a storage, an offset and sizes.
bool rebuildsTensor(const Pickled &Function) {
  return Function.Module == "torch._utils" &&
         is_contained({"_rebuild_tensor", "_rebuild_tensor_v2",
                       "_rebuild_tensor_v3", "_rebuild_qtensor"},
                      Function.Text);
}

bool isRegistry(const Saved &Member) {
  return Member.Is == Saved::Dict &&
         is_contained({"_parameters", "_buffers", "_modules"}, Member.Name);
}

// What every Python module has, under names that vary between releases.
bool isMachinery(StringRef Name) {
  return Name == "_non_persistent_buffers_set" ||
         (Name.starts_with("_") && Name.contains("_hook"));
}

/// Adds items by name. As in Python, a later one replaces an earlier.
class NamedItems {
public:
  explicit NamedItems(Saved &Holder) : Holder(Holder) {}

  void add(Saved Item) {
    auto [Place, IsNew] = Places.try_emplace(Item.Name, Holder.Items.size());
    if (IsNew)
      Holder.Items.emplace_back();
    Holder.Items[Place->second] = std::move(Item);
  }

private:
  Saved &Holder;
  StringMap<size_t> Places;
};

/// Gives a Python module the members that its users see, as a script has.
Saved flattenModule(Saved Module) {
  Saved Flat{Saved::Object};
  Flat.HasMore = Module.HasMore;
  NamedItems Members(Flat);
  for (Saved &Member : Module.Items) {
    if (isRegistry(Member)) {
      Flat.HasMore |= Member.HasMore;
      for (Saved &Registered : Member.Items)
        Members.add(std::move(Registered));
    } else if (!isMachinery(Member.Name)) {
      Members.add(std::move(Member));
    }
  }
  return Flat;
}

/// Turns the graph into a tree. All work is charged to a limit, and past one
/// every value is Other.
class Expansion {
public:
  Expected<Saved> run(const Pickled &Root) {
    Saved Result = expand(Root);
    if (!Excess.empty())
      return createStringError(Excess);
    return Result;
  }

private:
  bool charge(size_t MoreValues, size_t MoreBytes) {
    if (!Excess.empty())
      return false;
    Values += MoreValues;
    Bytes += MoreBytes;
    if (Depth > MaxSavedDepth)
      Excess = text("its values nest more than {0} deep, or in a loop",
                    MaxSavedDepth);
    else if (Values > MaxSavedValues)
      Excess = text("it expands to more than the limit of {0} values",
                    MaxSavedValues);
    else if (Bytes > MaxSavedBytes)
      Excess = text("its names and sizes expand to more than the limit of "
                    "{0} MB",
                    MaxSavedBytes >> 20);
    return Excess.empty();
  }

  Saved expand(const Pickled &Value) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    if (!charge(1, 0))
      return {};
    switch (Value.Is) {
    case Pickled::None:
      return {Saved::None};
    case Pickled::Bool:
      return {Saved::Bool};
    case Pickled::Int:
      return {Saved::Int};
    case Pickled::Float:
      return {Saved::Float};
    case Pickled::String:
      return {Saved::String};
    case Pickled::List:
      return sequence(Saved::List, Value);
    case Pickled::Tuple:
      return sequence(Saved::Tuple, Value);
    case Pickled::Dict:
      return mapping(Saved::Dict, Value);
    case Pickled::Call:
      return call(Value);
    case Pickled::Instance:
      return instance(Value);
    default:
      return {};
    }
  }

  Saved sequence(Saved::Kind Is, const Pickled &Value) {
    Saved Result{Is};
    for (const Pickled *Item : Value.Items) {
      if (!Excess.empty())
        break;
      Result.Items.push_back(expand(*Item));
    }
    return Result;
  }

  Saved mapping(Saved::Kind Is, const Pickled &Value) {
    Saved Result{Is};
    NamedItems Items(Result);
    for (auto [Key, Held] : Value.Entries) {
      // One byte more, so that an entry that is skipped has a cost.
      if (!charge(0, Key->Text.size() + 1))
        break;
      if (Key->Is != Pickled::String || !json::isUTF8(Key->Text)) {
        Result.HasMore = true;
        continue;
      }
      Saved Item = expand(*Held);
      Item.Name = Key->Text.str();
      Items.add(std::move(Item));
    }
    return Result;
  }

  Saved call(const Pickled &Value) {
    const Pickled &Function = *Value.Callee, &Arguments = *Value.Arguments;
    if (Function.names("collections", "OrderedDict") ||
        Function.names("collections", "defaultdict")) {
      Saved Result = mapping(Saved::Dict, Value);
      // Python 2 passes the entries as an argument.
      Result.HasMore |= Function.Text == "OrderedDict" && Arguments.item(0);
      return Result;
    }
    if (isWrapper(Function) && Arguments.item(0))
      return expand(*Arguments.item(0));
    // (function, class, arguments, attributes). A subclass can be anything.
    if (Function.names("torch._tensor", "_rebuild_from_type_v2") &&
        Arguments.item(2) && Arguments.item(1)->names("torch", "Tensor"))
      return tensor(*Arguments.item(0), *Arguments.item(2));
    return tensor(Function, Arguments);
  }

  Saved tensor(const Pickled &Function, const Pickled &Arguments) {
    const Pickled *Sizes = Arguments.item(2);
    if (!rebuildsTensor(Function) || !Sizes || Sizes->Is != Pickled::Tuple ||
        !charge(0, Sizes->Items.size() * sizeof(int64_t)))
      return {};
    Saved Result{Saved::Tensor};
    // Version 3 is for the dtypes that have no class of storage.
    if (Function.Text != "_rebuild_tensor_v3")
      Result.Dtype = dtypeOf(*Arguments.item(0));
    Result.IsOnGpu = isOnGpu(*Arguments.item(0));
    for (const Pickled *Size : Sizes->Items) {
      if (Size->Number.value_or(-1) < 0)
        return {};
      Result.Sizes.push_back(*Size->Number);
    }
    return Result;
  }

  Saved instance(const Pickled &Value) {
    // It extends a tuple, a list or a dict.
    if (Value.Arguments->item(0) || !Value.Items.empty() ||
        !Value.Entries.empty())
      return {};
    // Only the class's own code knows what any other state stands for.
    if (!Value.State || Value.State->Is != Pickled::Dict) {
      Saved Opaque{Saved::Object};
      Opaque.HasMore = true;
      return Opaque;
    }
    Saved Result = mapping(Saved::Object, *Value.State);
    bool IsScript = Value.Callee->Module.starts_with("__torch__");
    if (!IsScript && Result.find("_modules"))
      return flattenModule(std::move(Result));
    return Result;
  }

  size_t Depth = 0, Values = 0, Bytes = 0;
  std::string Excess;
};

} // namespace

Expected<Saved> contentsOf(const Pickle &Parsed) {
  return Expansion().run(*Parsed.Root);
}

Saved contentsOrOther(StringRef Bytes) {
  std::optional<Pickle> Parsed = expectedToOptional(takePickle(Bytes));
  return Parsed ? expectedToOptional(contentsOf(*Parsed)).value_or(Saved())
                : Saved();
}

} // namespace torch_tidy
