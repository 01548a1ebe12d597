/// \file
/// Puts a typed header together. The class comes first, because that is what
/// people read; the support code and the definitions follow.

#include "lib/codegen/Header.h"
#include "lib/codegen/HeaderParts.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/signature/Formats.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static Error refuseUnknown(const Signature &Model) {
  if (!Model.hasCode() && Model.Entries.empty() && !Model.HasOtherEntries)
    return failure("this is {0}, which holds no code to write a header for; "
                   "export the model with torch.jit.script(model).save(path)",
                   describeFormat(Model));
  for (const EntryPoint &Entry : Model.Entries)
    if (!Entry.IsKnown)
      return failure("the signature of '{0}' is not known, so no class can be "
                     "written for it; a package keeps it in its wrapper.cpp",
                     excerpt(Entry.Name));
  return Error::success();
}

static std::string assemble(const HeaderParts &Parts, StringRef Namespace,
                            ArrayRef<std::string> FileNames) {
  auto InNamespace = [&](StringRef Body) {
    return Namespace.empty()
               ? Body.str()
               : text("namespace {0} {{\n\n{1}}  // namespace {0}\n\n",
                      Namespace, Body);
  };
  // Any name in capitals may be a macro: DEBUG, or B0 from termios.h.
  std::string Pushes, Pops;
  for (StringRef Name : Parts.Names)
    if (isUpper(Name.front()) && Name == Name.upper()) {
      Pushes += text("#pragma push_macro(\"{0}\")\n#undef {0}\n", Name);
      Pops += text("#pragma pop_macro(\"{0}\")\n", Name);
    }
  return "// Generated from " +
         join(map_range(FileNames, toStringLiteral), ", ") +
         " by 'torch-tidy model header'. Do not edit.\n"
         "#pragma once\n// clang-format off\n// NOLINTBEGIN\n\n" +
         Parts.Includes + "\n" + Pushes + (Pushes.empty() ? "" : "\n") +
         InNamespace(Parts.Declarations + "\n") +
         "// ---- The rest is implementation. ----\n\n" + Parts.Support + "\n" +
         InNamespace(Parts.Definitions) + Pops + "// NOLINTEND\n";
}

Expected<std::string> generateHeader(const Signature &Model,
                                     StringRef ClassName,
                                     ArrayRef<std::string> FileNames) {
  ClassName.consume_front("::");
  SmallVector<StringRef> Parts;
  ClassName.split(Parts, "::");
  for (StringRef Part : Parts)
    if (toTypeName(Part) != Part)
      return failure("'{0}' cannot name a generated class; give a name such as "
                     "Speech or asr::Speech",
                     ClassName);
  StringRef Namespace = ClassName.drop_back(Parts.back().size()).rtrim(':');
  if (Error Problem = refuseUnknown(Model))
    return failure("{0}: {1}", listInProse(FileNames),
                   toString(std::move(Problem)));
  StringRef Class = Parts.back();
  if (Model.hasEntries() &&
      is_contained({"EValue", "Outputs", "Result", "Tensor", "at", "executorch",
                    "forward", "loader_", "module_"},
                   Class))
    return failure("the class itself uses the name '{0}'; give another", Class);
  return assemble(Model.hasCode() ? printScript(Model, Namespace, Class)
                  : Model.Is == Format::Package ? printPackage(Model, Class)
                                                : printProgram(Model, Class),
                  Namespace, FileNames);
}

} // namespace torch_tidy
