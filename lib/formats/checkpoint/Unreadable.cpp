/// \file
/// test/model/pickle-load.test holds these rules to libtorch.

#include "lib/formats/checkpoint/Unreadable.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/signature/Formats.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {
namespace {

struct Refused {
  StringLiteral Module;
  StringLiteral Name;
  StringLiteral What;
};

constexpr Refused RefusedGlobals[] = {
    {"__builtin__", "complex", "a complex number"},
    {"__builtin__", "set", "a set"},
    {"_codecs", "encode", "a bytes object"},
    {"torch", "Size", "a torch.Size"},
    {"torch._utils", "_rebuild_meta_tensor_no_storage", "a meta tensor"},
    {"torch._utils", "_rebuild_nested_tensor", "a nested tensor"},
    {"torch._utils", "_rebuild_tensor_v3",
     "a tensor of a newer dtype, such as float8"},
    {"torch.serialization", "_get_layout", "a sparse tensor"},
};

/// Whether some release may have code of its own for \p Global. No other name
/// resolves, as pickle_load has nowhere to look one up.
bool mayBeBuiltIn(const Pickled &Global) {
  StringRef Name = Global.Text;
  if (Global.Module == "torch")
    return Name.ends_with("Storage") || Name.starts_with("per_") ||
           Name == "device" || Name == "Tensor";
  if (Global.Module == "__main__")
    return Name == "TensorID" || Name == "IntList";
  return is_contained({"torch._tensor", "torch._utils", "torch.jit._pickle",
                       "torch.distributed.rpc"},
                      Global.Module) ||
         Global.names("collections", "OrderedDict") ||
         Global.names("builtins", "complex");
}

std::string whyRefused(const Pickled &Value) {
  // An empty one is taken for a tensor's hooks, and becomes None.
  if (Value.calls("collections", "OrderedDict") &&
      (Value.State || !Value.Entries.empty()))
    return HeldOrderedDict.str();
  if (Value.Is == Pickled::Int && !Value.Text.empty() &&
      Value.Text.size() != sizeof(int64_t))
    return text("an integer stored in {0}", counted(Value.Text.size(), "byte"));
  if (Value.Is != Pickled::Global)
    return "";
  for (const Refused &Each : RefusedGlobals)
    if (Value.names(Each.Module, Each.Name))
      return Each.What.str();
  if (mayBeBuiltIn(Value))
    return "";
  if (Value.Module.split('.').first == "numpy")
    return "a NumPy value";
  return text("a Python object ({0}.{1})", excerpt(Value.Module),
              excerpt(Value.Text));
}

} // namespace

std::string findUnreadable(const Pickle &Parsed) {
  if (Parsed.Protocol != 2)
    return text("a pickle of protocol {0}", Parsed.Protocol);
  // Newer releases ignore a tensor's subclass, which they take to be the second
  // name after _rebuild_from_type_v2.
  const Pickled *Last = nullptr, *BeforeLast = nullptr;
  for (const Pickled &Value : Parsed.Values) {
    if (Value.Is == Pickled::Global) {
      const Pickled *Earlier =
          std::exchange(BeforeLast, std::exchange(Last, &Value));
      if (Earlier && Earlier->names("torch._tensor", "_rebuild_from_type_v2"))
        continue;
    }
    if (std::string What = whyRefused(Value); !What.empty())
      return What;
  }
  return "";
}

} // namespace torch_tidy
