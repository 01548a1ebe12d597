#include "lib/libraries/shapes/Shapes.h"
#include "lib/domains/registry/NodeUses.h"
#include "lib/libraries/Libraries.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {

std::vector<Value> readAll(Calls &Dispatch, ArrayRef<Argument> Given) {
  std::vector<Value> All;
  All.reserve(Given.size());
  for (const Argument &One : Given)
    All.push_back(Dispatch.read(One));
  return All;
}

std::vector<tensors::Arg> readArguments(Operands &Reader, Calls &Dispatch,
                                        ArrayRef<Argument> Given,
                                        tensors::Call &Made) {
  std::vector<tensors::Arg> Positional;
  for (const Argument &One : Given) {
    const CppType &T = *One.Type;
    StringRef Class =
        (T.Name.text().ends_with("::optional") ? Reader.Run.Code.argument(T)
                                               : T)
            .Name.text();
    StringRef Name = StringSwitch<StringRef>(Class)
                         .Case("c10::ScalarType", "dtype")
                         .Case("caffe2::TypeMeta", "dtype")
                         .Case("c10::Device", "device")
                         .Case("c10::DeviceType", "device")
                         .Case("c10::MemoryFormat", "memory_format")
                         .Case("c10::Layout", "layout")
                         .Case("at::Generator", "generator")
                         .Case("std::function", "deleter")
                         .Default("");
    if (Class.ends_with("Options"))
      Reader.readOptions(Dispatch.read(One), Made);
    else if (Name.empty())
      Positional.push_back(Reader.read(Dispatch.read(One), T));
    // An empty optional leaves what the options said.
    else if (tensors::Arg Own = Reader.read(Dispatch.read(One), T);
             Own.Is != tensors::Arg::None || Name != "memory_format")
      Made.set(Name, std::move(Own));
  }
  return Positional;
}

const Node *variableAt(LibraryCall &C, size_t Index) {
  const node::Call *Made = C.written();
  if (!Made || Made != C.Run.Now.At->as<node::Call>() ||
      Made->Object.has_value() != C.hasObject())
    return nullptr;
  const Operand &Given = C.hasObject() && Index == 0
                             ? *Made->Object
                             : Made->Arguments[Index - C.hasObject()];
  const Node *Own = holderOf(*C.Run.Now.F, Given.Item).At;
  return Own->as<node::Local>() || Own->as<node::Member>() ||
                 Own->as<node::Global>()
             ? Own
             : nullptr;
}

std::string nameAt(LibraryCall &C, size_t Index, StringRef Otherwise) {
  const Node *Own = variableAt(C, Index);
  Symbol Name = !Own ? Symbol()
                : Own->as<node::Local>()
                    ? C.Run.Now.F->Variables[Own->as<node::Local>()->Index].Name
                : Own->as<node::Member>() ? Own->as<node::Member>()->Name
                                          : Own->as<node::Global>()->Name;
  StringRef Short = unqualified(Name.text());
  return Short.empty() ? Otherwise.str() : text("'{0}'", Short);
}

Rules followingTensors(const Rules &Usual) {
  Rules Meanings = Usual;
  // An empty holder fails before the call that it is used in does anything.
  for (auto Prefer :
       {preferEmptyHolders, preferCheckpoints, preferPickles, preferCloning,
        preferSequentials, preferLayers, preferScriptTensors, preferOptions,
        preferExecuTorchTensors, preferProperties, preferOperators})
    Prefer(Meanings);
  return Meanings;
}

} // namespace torch_tidy
