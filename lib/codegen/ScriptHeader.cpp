/// \file
/// The class for a TorchScript model.

#include "lib/codegen/CppInterface.h"
#include "lib/codegen/HeaderParts.h"
#include "lib/support/Text.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

// ScriptSupport.h.in. A release that changes it renames its namespace.
const char Support[] =
#include "ScriptSupport.inc"
    ;

const char Includes[] = R"(#include <ATen/core/enum_type.h>
#include <torch/script.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace torch_tidy_v1 {
struct Access;
class Check;
}  // namespace torch_tidy_v1
)";

template <typename Range, typename Function>
std::string commas(const Range &Items, Function Spell) {
  return join(map_range(Items, Spell), ", ");
}

bool isData(const CppClass &Class) {
  return Class.Source->Is == Definition::NamedTuple ||
         Class.Source->Is == Definition::Enum;
}

StringRef handleOf(const CppClass &Class) {
  return Class.Source->Is == Definition::Module ? "torch::jit::Module"
                                                : "torch::jit::Object";
}

std::string asParameter(const CppVariable &V) {
  return V.IsCheapToCopy ? V.TypeName + " " + V.Name
                         : "const " + V.TypeName + "& " + V.Name;
}

std::string asNewValue(CppVariable V) {
  V.Name = "value";
  return asParameter(V);
}

/// A default that C++ can spell is a default argument. Any other is left to the
/// model, by an overload with fewer parameters.
struct Overloads {
  explicit Overloads(const CppMethod &M) : Source(M.Source->Parameters) {
    FirstSpelt = Source.size();
    while (FirstSpelt > 0 && toDefaultArgument(Source[FirstSpelt - 1]))
      --FirstSpelt;
    Required = FirstSpelt;
    while (Required > 0 && Source[Required - 1].Default)
      --Required;
  }

  /// How many parameters each overload has.
  std::vector<size_t> sizes() const {
    std::vector<size_t> Result;
    for (size_t Size = Required; Size < FirstSpelt; ++Size)
      Result.push_back(Size);
    Result.push_back(Source.size());
    return Result;
  }

  std::optional<std::string> defaultAt(size_t Index) const {
    return Index < FirstSpelt ? std::nullopt : toDefaultArgument(Source[Index]);
  }

  /// The parameter at \p Index, as Check::method takes it.
  std::string expectation(size_t Index) const {
    std::string Name = toStringLiteral(Source[Index].Name);
    if (Index < Required)
      return Name;
    std::string Value =
        defaultAt(Index).value_or("torch_tidy_v1::AnyDefault()");
    return "{" + Name + ", " + (Value == "{}" ? "c10::IValue()" : Value) + "}";
  }

  ArrayRef<MethodParameter> Source;
  size_t Required;
  size_t FirstSpelt;
};

class Printer {
public:
  Printer(const Signature &Model, StringRef Namespace, StringRef Name)
      : Classes(toCppClasses(Model, Name)), Namespace(Namespace) {}

  HeaderParts print() {
    HeaderParts Parts{Includes, "", Support};
    declareRoot();
    Parts.Declarations = std::exchange(Text, "");
    for (const CppClass &Each : make_filter_range(Classes, isData))
      bind(Each);
    if (!Text.empty())
      Parts.Support += "\nnamespace torch_tidy_v1 {\n\n" +
                       std::exchange(Text, "") +
                       "}  // namespace torch_tidy_v1\n";
    for (const CppClass &Each : Classes) {
      addNames(Each, Parts.Names);
      if (!isData(Each))
        define(Each);
    }
    Parts.Definitions = Text;
    return Parts;
  }

private:
  const CppClass &root() const { return Classes.back(); }
  ArrayRef<CppClass> nested() const { return ArrayRef(Classes).drop_back(); }

  std::string pathOf(const CppClass &Class) const {
    return &Class == &root() ? Class.Name : root().Name + "::" + Class.Name;
  }

  static void addNames(const CppClass &Class, std::set<std::string> &Names) {
    Names.insert(Class.Name);
    for (const CppAttribute &Each : Class.Attributes)
      Names.insert(Each.Value.Name);
    for (const CppMethod &Each : Class.Methods) {
      Names.insert(Each.Name);
      for (const CppVariable &Parameter : Each.Parameters)
        Names.insert(Parameter.Name);
    }
  }

  raw_ostream &line() { return OS.indent(Indent); }

  // Head(Items)Tail, with one item a line if it is long.
  void printList(const Twine &Head, ArrayRef<std::string> Items,
                 const Twine &Tail) {
    constexpr size_t Width = 100;
    std::string OneLine = (Head + "(" + join(Items, ", ") + ")" + Tail).str();
    std::string Break = "\n" + std::string(Indent + 4, ' ');
    if (Indent + OneLine.size() <= Width || Items.empty())
      line() << OneLine << "\n";
    else
      line() << Head << "(" << Break << join(Items, "," + Break) << ")" << Tail
             << "\n";
  }

  void declareRoot() {
    OS << "// A handle, like the module that it wraps: copies share one "
          "model.\n"
       << "class " << root().Name << " {\n public:\n";
    Indent = 2;
    for (const CppClass &Each : nested())
      line() << keywordOf(Each) << " " << Each.Name << ";\n";
    OS << (nested().empty() ? "" : "\n");
    declareMembers(root());
    for (const CppClass &Each : nested())
      declareNested(Each);
    closeClass(root());
  }

  static StringRef keywordOf(const CppClass &Class) {
    if (Class.Source->Is == Definition::Enum)
      return "enum class";
    return isData(Class) ? "struct" : "class";
  }

  void declareNested(const CppClass &Class) {
    OS << "\n";
    line() << keywordOf(Class) << " " << Class.Name << " {\n";
    if (!isData(Class)) {
      line() << " public:\n";
      Indent += 2;
      declareMembers(Class);
      return closeClass(Class);
    }
    for (const CppAttribute &Each : Class.Attributes) {
      if (Class.Source->Is == Definition::Enum)
        line() << "  " << Each.Value.Name << ",\n";
      else
        line() << "  " << Each.Value.TypeName << " " << Each.Value.Name
               << ";\n";
    }
    line() << "};\n";
  }

  void declareMembers(const CppClass &Class) {
    if (&Class == &root())
      line() << "// Throws c10::Error, with every difference, if the model's "
                "signature does not match.\n";
    line() << "explicit " << Class.Name << "(" << handleOf(Class) << ");\n";
    line() << handleOf(Class) << " unwrap() const { return self_; }\n";
    OS << (Class.Methods.empty() ? "" : "\n");
    for (const CppMethod &Each : Class.Methods)
      declare(Each);
    OS << (Class.Attributes.empty() ? "" : "\n");
    for (const auto &[Source, Value, Setter] : Class.Attributes) {
      line() << Value.TypeName << " " << Value.Name << "() const;\n";
      if (!Setter.empty())
        line() << "void " << Setter << "(" << asNewValue(Value) << ");\n";
    }
  }

  void declare(const CppMethod &M) {
    if (M.Source->ResultKeys)
      line() << "// Possible keys: "
             << commas(*M.Source->ResultKeys, toStringLiteral) << ".\n";
    Overloads Forms(M);
    for (size_t Size : Forms.sizes()) {
      std::vector<std::string> Parameters;
      for (size_t I = 0; I < Size; ++I) {
        std::optional<std::string> Default = Forms.defaultAt(I);
        Parameters.push_back(asParameter(M.Parameters[I]) +
                             (Default ? " = " + *Default : ""));
      }
      printList(M.Result + " " + M.Name, Parameters, " const;");
    }
  }

  void closeClass(const CppClass &Class) {
    OS << "\n";
    OS.indent(Indent - 1) << "private:\n";
    line() << "friend torch_tidy_v1::Access;\n";
    line() << Class.Name << "() = default;\n";
    line() << "static void check_members(torch_tidy_v1::Check&);\n";
    line() << handleOf(Class) << " self_;\n";
    Indent -= 2;
    line() << "};\n";
  }

  void bind(const CppClass &Class) {
    std::string Name =
        ((Namespace.empty() ? "" : "::") + Namespace + "::" + pathOf(Class))
            .str();
    bool IsEnum = Class.Source->Is == Definition::Enum;
    OS << "template <>\nstruct Binding<" << Name
       << ">\n    : " << (IsEnum ? "Enum<" : "NamedTuple<") << Name;
    if (!IsEnum)
      for (const CppAttribute &Each : Class.Attributes)
        OS << ", &" << Name << "::" << Each.Value.Name;
    OS << "> {\n  static constexpr std::array<const char*, "
       << Class.Attributes.size() << "> names{{"
       << commas(Class.Attributes,
                 [](const CppAttribute &Each) {
                   return toStringLiteral(Each.Source->Name);
                 })
       << "}};\n};\n\n";
  }

  void define(const CppClass &Class) {
    std::string Path = pathOf(Class);
    OS << "inline " << Path << "::" << Class.Name << "(" << handleOf(Class)
       << " self) : self_(std::move(self)) {\n  torch_tidy_v1::Check::require<"
       << Class.Name << ">(self_, " << toStringLiteral(Path) << ");\n}\n";
    defineCheck(Class);
    for (const CppMethod &Each : Class.Methods)
      define(Path, Each);
    for (const auto &[Source, Value, Setter] : Class.Attributes) {
      std::string Arguments = "(self_, " + toStringLiteral(Source->Name);
      OS << "inline auto " << Path << "::" << Value.Name << "() const -> "
         << Value.TypeName << " {\n  return torch_tidy_v1::get<"
         << Value.TypeName << ">" << Arguments << ");\n}\n";
      if (!Setter.empty())
        OS << "inline void " << Path << "::" << Setter << "("
           << asNewValue(Value) << ") {\n  torch_tidy_v1::set" << Arguments
           << ", value);\n}\n";
    }
    OS << "\n";
  }

  void define(StringRef Path, const CppMethod &M) {
    for (size_t Size : Overloads(M).sizes()) {
      ArrayRef<CppVariable> Given = ArrayRef(M.Parameters).take_front(Size);
      printList("inline auto " + Path + "::" + M.Name,
                to_vector(map_range(Given, asParameter)),
                " const -> " + M.Result + " {");
      OS << "  return torch_tidy_v1::call<" << M.Result << ">(self_, "
         << toStringLiteral(M.Source->Name);
      for (const CppVariable &Each : Given)
        OS << ", " << Each.Name;
      OS << ");\n}\n";
    }
  }

  void defineCheck(const CppClass &Class) {
    OS << "inline void " << pathOf(Class)
       << "::check_members([[maybe_unused]] torch_tidy_v1::Check& check) {\n";
    for (const CppMethod &Each : Class.Methods) {
      OS << "  check.method<" << Each.Result;
      for (const CppVariable &Parameter : Each.Parameters)
        OS << ", " << Parameter.TypeName;
      Overloads Forms(Each);
      const std::string &Name = Each.Source->Name;
      OS << ">(\n      " << toStringLiteral(Name) << ", {"
         << commas(seq(Each.Parameters.size()),
                   [&](size_t I) { return Forms.expectation(I); })
         << "},\n      "
         << toStringLiteral(toString(*Each.Source).substr(Name.size()))
         << ");\n";
    }
    for (const auto &[Source, Value, Setter] : Class.Attributes)
      OS << (Setter.empty() ? "  check.constant<" : "  check.attribute<")
         << Value.TypeName << ">(" << toStringLiteral(Source->Name) << ", "
         << toStringLiteral(toString(Source->Holds)) << ");\n";
    OS << "}\n";
  }

  std::vector<CppClass> Classes;
  StringRef Namespace;
  std::string Text;
  raw_string_ostream OS{Text};
  unsigned Indent = 0;
};

} // namespace

HeaderParts printScript(const Signature &Model, StringRef Namespace,
                        StringRef Class) {
  return Printer(Model, Namespace, Class).print();
}

} // namespace torch_tidy
