/// \file
/// The class for an ExecuTorch program. The runtime tests its inputs itself.

#include "lib/codegen/HeaderParts.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

// ProgramSupport.h.in. A release that changes it renames its namespace.
const char ProgramSupport[] =
#include "ProgramSupport.inc"
    ;

const char ProgramIncludes[] =
    R"(#include <executorch/extension/module/module.h>

#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
)";

constexpr StringLiteral Module = "executorch::extension::Module";

/// The names that the class has whatever the program.
CppScope namesOfProgramClass() {
  CppScope Names;
  for (StringRef Name : {"EValue", "Result", "Tensor", "module_"})
    Names.claim(Name);
  return Names;
}

StringRef cppTypeOf(const Port &Value) {
  switch (Value.Is) {
  case Saved::Tensor:
    return "Tensor";
  case Saved::Int:
    return "int64_t";
  case Saved::Float:
    return "double";
  case Saved::Bool:
    return "bool";
  case Saved::String:
    return "std::string";
  default:
    return "EValue";
  }
}

std::string parameterFor(const Port &Input, StringRef Name) {
  if (Input.Is == Saved::String)
    return text("std::string_view {0}", Name);
  bool IsNumber =
      is_contained({Saved::Int, Saved::Float, Saved::Bool}, Input.Is);
  return text(IsNumber ? "{0} {1}" : "const {0}& {1}", cppTypeOf(Input), Name);
}

/// The one value that the runtime takes for \p Input, if C++ can spell it.
std::optional<std::string> defaultFor(const Port &Input) {
  if (Input.Is == Saved::None)
    return "{}";
  if (!Input.Literal || is_contained(*Input.Literal, '\0') ||
      Input.Literal == itostr(INT64_MIN))
    return std::nullopt;
  if (Input.Is == Saved::String)
    return toStringLiteral(*Input.Literal);
  bool LooksWhole = Input.Is == Saved::Float &&
                    Input.Literal->find_first_of(".e") == std::string::npos;
  return *Input.Literal + (LooksWhole ? ".0" : "");
}

void printMethod(const EntryPoint &Entry, StringRef Class, StringRef Name,
                 HeaderParts &Parts) {
  std::vector<std::string> Names = nameEach(Entry.Inputs, "input",
                                            namesOfProgramClass(), Parts),
                           Parameters, Arguments;
  for (auto [Input, Own] : zip(Entry.Inputs, Names)) {
    Parameters.push_back(parameterFor(Input, Own));
    Arguments.push_back(
        Input.Is == Saved::String
            ? text("torch_tidy_program_v1::Text({0}).value()", Own)
            : text("EValue({0})", Own));
  }
  std::string Types = join(map_range(Entry.Outputs, cppTypeOf), ", "),
              Held = Entry.Outputs.size() == 1 ? Types
                                               : text("std::tuple<{0}>", Types),
              Result = text("Result<{0}>", Held);
  Parts.Definitions +=
      text("inline auto {0}::{1}{2} const -> {3} {{\n"
           "  return torch_tidy_program_v1::unpack<{4}>(\n"
           "      module_->execute({5}, std::vector<EValue>{6}));\n}\n",
           Class, Name, inBrackets(Parameters, 4), Result,
           Held + (Types.empty() ? "" : ", " + Types),
           toStringLiteral(Entry.Name), "{" + join(Arguments, ", ") + "}");

  for (auto [Input, Parameter] : reverse(zip(Entry.Inputs, Parameters))) {
    std::optional<std::string> Default = defaultFor(Input);
    if (!Default)
      break;
    Parameter += " = " + *Default;
  }
  Parts.Declarations +=
      text("\n  // {0}\n  [[nodiscard]] {1} {2}{3} const;\n",
           asComment(toString(Entry)), Result, Name, inBrackets(Parameters, 6));
}

} // namespace

std::vector<ProgramMethod> nameMethods(const Signature &Program,
                                       StringRef Class) {
  CppScope Members = namesOfProgramClass();
  Members.claim(Class);
  std::vector<std::string> Wanted;
  Wanted.reserve(Program.Entries.size());
  for (const EntryPoint &Entry : Program.Entries)
    Wanted.push_back(Entry.Name);
  std::vector<ProgramMethod> All;
  for (auto [Entry, Name] : zip(Program.Entries, Members.claimAll(Wanted)))
    All.push_back(
        {Name, Entry.IsOptional ? Members.claim("has_" + Entry.Name) : ""});
  return All;
}

HeaderParts printProgram(const Signature &Program, StringRef Class) {
  HeaderParts Parts{ProgramIncludes, "", ProgramSupport};
  Parts.Declarations = text("// A handle: copies share one Module. A tensor "
                            "that a method returns is\n"
                            "// good until the next call.\n"
                            "class {0} {{\n public:\n"
                            "  using EValue = executorch::runtime::EValue;\n"
                            "  using Tensor = executorch::aten::Tensor;\n"
                            "  template <typename T>\n  using Result = "
                            "executorch::runtime::Result<T>;\n\n"
                            "  explicit {0}(const std::string& path) : "
                            "module_(std::make_shared<{1}>(path)) {{}\n"
                            "  explicit {0}(std::shared_ptr<{1}> module) : "
                            "module_(std::move(module)) {{}\n"
                            "  {1}& unwrap() const {{ return *module_; }\n",
                            Class, Module);
  for (auto [Entry, Own] : zip(Program.Entries, nameMethods(Program, Class))) {
    Parts.Names.insert(Own.Name);
    printMethod(Entry, Class, Own.Name, Parts);
    if (Own.Test.empty())
      continue;
    Parts.Declarations += text("  bool {0}() const;\n", Own.Test);
    Parts.Definitions += text("inline bool {0}::{1}() const {{\n"
                              "  return module_->method_meta({2}).ok();\n}\n",
                              Class, Own.Test, toStringLiteral(Entry.Name));
  }
  Parts.Declarations +=
      text("\n private:\n  std::shared_ptr<{0}> module_;\n};\n", Module);
  Parts.Definitions += "\n";
  return Parts;
}

} // namespace torch_tidy
