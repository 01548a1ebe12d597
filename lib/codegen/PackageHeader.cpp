/// \file
/// The class for a package. One of several models has a class for each, which
/// can also be loaded alone.

#include "lib/codegen/HeaderParts.h"
#include "lib/support/Text.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

// PackageSupport.h.in. A release that changes it renames its namespace.
const char PackageSupport[] =
#include "PackageSupport.inc"
    ;

const char PackageIncludes[] =
    R"(#include <torch/csrc/inductor/aoti_package/model_package_loader.h>

#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>
)";

constexpr StringLiteral Loader = "torch::inductor::AOTIModelPackageLoader";

std::string dimensionOf(const Extent &Size) {
  auto OrAny = [](std::optional<int64_t> Number) {
    return Number && Number != Extent::Unbounded ? itostr(*Number) : "-1";
  };
  std::string Text =
      text("{0}, {1}, {2}", Size.Min, OrAny(Size.Max), OrAny(Size.Stride));
  if (Size.Related)
    Text += text(", {0}, {1}, {2}", Size.Related->Symbol, Size.Related->Factor,
                 Size.Related->Offset);
  return "{" + Text + "}";
}

/// The calls of an Input that test a tensor for \p Wanted.
std::string testsOf(const EntryPoint &Entry, const Port &Wanted) {
  std::string Tests;
  if (Wanted.Dtype != ScalarType::Unknown)
    Tests += text(".dtype(c10::k{0})", toString(Wanted.Dtype));
  if (StringRef Device = deviceOf(Entry, Wanted);
      is_contained({"cpu", "cuda", "xpu", "mps"}, Device))
    Tests += text(".device(c10::k{0})", Device.upper());
  if (Wanted.Sizes)
    Tests += "\n      .sizes({" +
             join(map_range(*Wanted.Sizes, dimensionOf), ", ") + "}, symbols)";
  if (!Wanted.Order.empty())
    Tests +=
        ".order({" +
        join(map_range(Wanted.Order, [](int Axis) { return itostr(Axis); }),
             ", ") +
        "})";
  return Tests;
}

CppScope namesOfPackageClass() {
  CppScope Names;
  for (StringRef Own : {"Outputs", "loader_", "outputs", "symbols"})
    Names.claim(Own);
  return Names;
}

class ModelPrinter {
public:
  /// \p Path is the class's name, within that of the package's if it has one.
  ModelPrinter(const EntryPoint &Model, StringRef Path, HeaderParts &Parts)
      : Entry(Model), Path(Path), Name(unqualified(Path)), Parts(Parts) {
    renumberSymbols(Entry);
    Inputs = nameEach(Entry.Inputs, "input", namesOfPackageClass(), Parts);
    Fields = outputFields(Entry);
    Parts.Names.insert(Fields.begin(), Fields.end());
  }

  std::string declaration(unsigned Indent) const {
    std::string Text;
    auto Line = [&](const Twine &Own) {
      Text += (Own.str().empty() ? "" : std::string(Indent, ' ')) + Own.str() +
              "\n";
    };
    Line("class " + Name + " {");
    Line(" public:");
    if (!Fields.empty()) {
      Line("  struct Outputs {");
      for (auto [Field, Output] : zip(Fields, Entry.Outputs))
        Line("    at::Tensor " + Field + ";  // " + typeOf(Output));
      Line("  };");
      Line("");
    }
    Line("  explicit " + Name + "(const std::string& path);");
    Line("  // For a loader with other options, of the model " +
         toStringLiteral(Entry.Name) + ".");
    Line("  explicit " + Name + "(std::shared_ptr<" + Loader + "> loader);");
    Line("  " + Loader + "& unwrap() const { return *loader_; }");
    Line("");
    Line("  // Throws c10::Error if an input does not suit the model.");
    for (auto [Parameter, Input] : zip(Inputs, Entry.Inputs))
      Line("  //   " + Parameter + ": " + typeOf(Input));
    Line("  " + result() + " forward" + parameters(Indent + 6) + " const;");
    Line("");
    Line(" private:");
    Line("  std::shared_ptr<" + Loader + "> loader_;");
    Line("};");
    return Text;
  }

  void define() const {
    raw_string_ostream OS(Parts.Definitions);
    OS << "inline " << Path << "::" << Name << "(const std::string& path)\n"
       << "    : loader_(std::make_shared<" << Loader << ">(path, "
       << toStringLiteral(Entry.Name) << ")) {}\n"
       << "inline " << Path << "::" << Name << "(std::shared_ptr<" << Loader
       << "> loader)\n    : loader_(std::move(loader)) {\n  "
          "TORCH_CHECK(loader_, "
       << toStringLiteral(Path.str() + " needs a loader") << ");\n}\n"
       << "inline auto " << Path << "::forward" << parameters(4) << " const -> "
       << result() << " {\n  torch_tidy_package_v1::made_for("
       << toStringLiteral(Entry.Name);
    for (const Port &Input : Entry.Inputs)
      OS << ", " << toStringLiteral(typeOf(Input));
    OS << ");\n  [[maybe_unused]] std::optional<int64_t> symbols["
       << symbolCount() << "];\n";
    for (auto [Parameter, Input] : zip(Inputs, Entry.Inputs))
      OS << "  torch_tidy_package_v1::Input("
         << toStringLiteral(text("'{0}' of {1}", Parameter, Path)) << ", "
         << Parameter << ")" << testsOf(Entry, Input) << ";\n";
    OS << "  auto outputs = torch_tidy_package_v1::run(*loader_, "
       << toStringLiteral(Path) << ", " << Entry.Outputs.size() << ", {"
       << join(Inputs, ", ") << "});\n  return {"
       << join(map_range(seq(Entry.Outputs.size()),
                         [](size_t Index) {
                           return text("std::move(outputs[{0}])", Index);
                         }),
               ", ")
       << "};\n}\n\n";
  }

private:
  /// At least one, for an array.
  uint32_t symbolCount() const {
    uint32_t Count = 1;
    for (const Port &Input : Entry.Inputs)
      for (const Extent &Size : Input.Sizes.value_or(std::vector<Extent>()))
        Count = std::max(Count, Size.Related ? Size.Related->Symbol + 1 : 0);
    return Count;
  }

  std::string parameters(unsigned Indent) const {
    auto Declare = [](const std::string &Own) {
      return "const at::Tensor& " + Own;
    };
    return inBrackets(to_vector(map_range(Inputs, Declare)), Indent);
  }

  std::string result() const {
    if (!Fields.empty() || Entry.Outputs.size() == 1)
      return Fields.empty() ? "at::Tensor" : "Outputs";
    return text(
        "std::tuple<{0}>",
        join(std::vector<StringRef>(Entry.Outputs.size(), "at::Tensor"), ", "));
  }

  EntryPoint Entry;
  StringRef Path, Name;
  HeaderParts &Parts;
  std::vector<std::string> Inputs, Fields;
};

void printSeveral(const Signature &Package, StringRef Class,
                  HeaderParts &Parts) {
  std::string Classes, Getters, Fields;
  std::vector<std::string> Initialisers;
  for (auto [Entry, Names] : zip(Package.Entries, nameModels(Package, Class))) {
    const auto &[Getter, Type, Field] = Names;
    std::string Path = text("{0}::{1}", Class, Type);
    Parts.Names.insert({Getter, Type});
    ModelPrinter Model(Entry, Path, Parts);
    Classes += Model.declaration(2) + "\n";
    Model.define();
    Getters += text("  const {0}& {1}() const {{ return {2}; }\n", Type, Getter,
                    Field);
    Fields += text("  {0} {1};\n", Type, Field);
    Initialisers.push_back(Field + "(path)");
  }
  Parts.Declarations +=
      text("class {0} {{\n public:\n{1}  // Loads every model.\n"
           "  explicit {0}(const std::string& path) : {2} {{}\n"
           "{3}  void unwrap() = delete;  // Each model has its own "
           "loader.\n\n private:\n{4}};\n",
           Class, Classes, join(Initialisers, ", "), Getters, Fields);
}

} // namespace

std::vector<std::string> outputFields(const EntryPoint &Model) {
  HeaderParts Unused;
  if (Model.Outputs.size() < 2 ||
      any_of(Model.Outputs, [](auto &Each) { return Each.Name.empty(); }))
    return {};
  return nameEach(Model.Outputs, "output", namesOfPackageClass(), Unused);
}

std::vector<PackagedModel> nameModels(const Signature &Package,
                                      StringRef Class) {
  CppScope Members;
  for (StringRef Own : {Class, StringRef("Outputs"), StringRef("forward"),
                        StringRef("loader_"), StringRef("path")})
    Members.claim(Own);
  std::vector<PackagedModel> All;
  for (const EntryPoint &Entry : Package.Entries) {
    std::string Getter = Members.claim(Entry.Name), Title = Getter;
    Title.front() = toUpper(Title.front());
    All.push_back({Getter, Members.claim(toTypeName(Title)),
                   Members.claim(Getter + "_model_")});
  }
  return All;
}

HeaderParts printPackage(const Signature &Package, StringRef Class) {
  HeaderParts Parts{PackageIncludes, "// A handle: copies share one loader.\n",
                    PackageSupport};
  if (Package.holdsSeveral()) {
    printSeveral(Package, Class, Parts);
    return Parts;
  }
  ModelPrinter Model(Package.Entries.front(), Class, Parts);
  Parts.Declarations += Model.declaration(0);
  Model.define();
  return Parts;
}

} // namespace torch_tidy
