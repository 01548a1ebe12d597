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
const char ScriptSupport[] =
#include "ScriptSupport.inc"
    ;

const char ScriptIncludes[] = R"(#include <ATen/core/enum_type.h>
#include <torch/script.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace torch_tidy_v2 {
struct Access;
class Check;
}  // namespace torch_tidy_v2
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

/// The parameter at \p Index, as Check::method takes it.
std::string expectation(const Overloads &Forms, size_t Index) {
  const MethodParameter &Own = Forms.Source[Index];
  std::string Name = toStringLiteral(Own.HasOtherNames ? "" : Own.Name);
  if (Index < Forms.Required)
    return Name;
  std::string Value =
      Forms.defaultAt(Index).value_or("torch_tidy_v2::AnyDefault()");
  return "{" + Name + ", " + (Value == "{}" ? "c10::IValue()" : Value) + "}";
}

const std::map<StringRef, StringRef> ModeDefinitions = {
    {"eval", "void eval() { self_.eval(); }"},
    {"train", "void train(bool on = true) { self_.train(on); }"},
    {"to", "void to(c10::Device device, bool non_blocking = false) { "
           "self_.to(device, non_blocking); }\n"
           "void to(c10::ScalarType dtype, bool non_blocking = false) { "
           "self_.to(dtype, non_blocking); }\n"
           "void to(c10::Device device, c10::ScalarType dtype, bool "
           "non_blocking = false) {\n"
           "  self_.to(device, dtype, non_blocking);\n}"}};

class Printer {
public:
  Printer(const Signature &Model, StringRef Namespace, StringRef Name)
      : Classes(toCppClasses(Model, Name)), Namespace(Namespace) {}

  HeaderParts print() {
    HeaderParts Parts{ScriptIncludes, "", ScriptSupport};
    declareRoot();
    Parts.Declarations = std::exchange(Text, "");
    for (const CppClass &Each : make_filter_range(Classes, isData))
      bind(Each);
    if (!Text.empty())
      Parts.Support += "\nnamespace torch_tidy_v2 {\n\n" +
                       std::exchange(Text, "") +
                       "}  // namespace torch_tidy_v2\n";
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
    line() << Class.Name << "() = default;\n";
    line() << handleOf(Class) << "& unwrap() const& { return self_; }\n";
    line() << handleOf(Class) << " unwrap() && { return self_; }\n";
    for (const std::string &Mode : Class.Modes)
      for (StringRef Line : split(ModeDefinitions.at(Mode), '\n'))
        line() << Line << "\n";
    if (!Class.Tests.empty()) {
      OS << "\n";
      line() << "// A model may lack these members; to use one then throws.\n";
    }
    for (const std::string &Test : make_second_range(Class.Tests))
      line() << "bool " << Test << "() const;\n";
    OS << (Class.Methods.empty() ? "" : "\n");
    for (const CppMethod &Each : Class.Methods)
      declare(Each);
    OS << (Class.Attributes.empty() ? "" : "\n");
    for (const auto &[Source, Value, Setter, SharesLists] : Class.Attributes) {
      line() << Value.TypeName << " " << Value.Name << "() const;\n";
      if (!Setter.empty())
        line() << "void " << Setter << "(" << asNewValue(Value) << ");\n";
    }
  }

  void declare(const CppMethod &M) {
    if (M.Source->ResultKeys && !M.SharesLists)
      line() << "// Possible keys: "
             << commas(*M.Source->ResultKeys, toStringLiteral) << ".\n";
    Overloads Forms(*M.Source);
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
    line() << "friend torch_tidy_v2::Access;\n";
    line() << "static void check_members(torch_tidy_v2::Check&);\n";
    line() << "mutable " << handleOf(Class) << " self_;\n";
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
       << " self) : self_(std::move(self)) {\n  torch_tidy_v2::Check::require<"
       << Class.Name << ">(self_, " << toStringLiteral(Path) << ");\n}\n";
    defineCheck(Class);
    for (const auto &[Name, Test] : Class.Tests)
      OS << "inline bool " << Path << "::" << Test
         << "() const {\n  return torch_tidy_v2::has(self_, "
         << toStringLiteral(Name) << ");\n}\n";
    for (const CppMethod &Each : Class.Methods)
      define(Path, Each);
    for (const auto &[Source, Value, Setter, SharesLists] : Class.Attributes) {
      std::string Arguments = "(self_, " + toStringLiteral(Source->Name);
      OS << "inline auto " << Path << "::" << Value.Name << "() const -> "
         << Value.TypeName << " {\n  return torch_tidy_v2::get<"
         << Value.TypeName << ">" << Arguments << ");\n}\n";
      if (!Setter.empty())
        OS << "inline void " << Path << "::" << Setter << "("
           << asNewValue(Value) << ") {\n  torch_tidy_v2::set" << Arguments
           << ", value);\n}\n";
    }
    OS << "\n";
  }

  void define(StringRef Path, const CppMethod &M) {
    for (size_t Size : Overloads(*M.Source).sizes()) {
      ArrayRef<CppVariable> Given = ArrayRef(M.Parameters).take_front(Size);
      printList("inline auto " + Path + "::" + M.Name,
                to_vector(map_range(Given, asParameter)),
                " const -> " + M.Result + " {");
      OS << "  return torch_tidy_v2::call<" << M.Result << ">(self_, "
         << toStringLiteral(M.Source->Name);
      for (auto [Each, Own] : zip(Given, M.Source->Parameters))
        OS << ", "
           << (Own.IsOptional ? text("torch_tidy_v2::extra({0})", Each.Name)
                              : Each.Name);
      OS << ");\n}\n";
    }
  }

  void startCheck(StringRef Name, bool IsOptional) {
    OS << "  ";
    if (IsOptional)
      OS << "if (check.offers(" << toStringLiteral(Name) << ")) ";
  }

  void defineCheck(const CppMethod &M) {
    Method Common = *M.Source;
    erase_if(Common.Parameters, std::mem_fn(&MethodParameter::IsOptional));
    size_t Count = Common.Parameters.size();
    std::string Name = toStringLiteral(Common.Name);
    startCheck(Common.Name, Common.IsOptional);
    OS << "check.method<" << M.Result;
    for (const CppVariable &Parameter :
         ArrayRef(M.Parameters).take_front(Count))
      OS << ", " << Parameter.TypeName;
    Overloads Forms(*M.Source);
    OS << ">(\n      " << Name << ", {"
       << commas(seq(Count), [&](size_t I) { return expectation(Forms, I); })
       << "},\n      "
       << toStringLiteral(toString(Common).substr(Common.Name.size()))
       << ");\n";
    for (size_t I = Count; I < M.Parameters.size(); ++I) {
      const MethodParameter &Own = M.Source->Parameters[I];
      const std::string &Spelt = M.Parameters[I].TypeName;
      OS << "  check.parameter<" << Spelt
         << (Own.Takes.Is == Type::Optional ? "" : "::value_type") << ">("
         << Name << ", " << I << ", "
         << toStringLiteral(Own.Name + ": " + toString(Own.Takes)) << ");\n";
    }
  }

  void defineCheck(const CppClass &Class) {
    OS << "inline void " << pathOf(Class)
       << "::check_members([[maybe_unused]] torch_tidy_v2::Check& check) {\n";
    for (const CppMethod &Each : Class.Methods)
      if (!Each.SharesLists)
        defineCheck(Each);
    for (const auto &[Source, Value, Setter, SharesLists] : Class.Attributes) {
      if (SharesLists)
        continue;
      startCheck(Source->Name, Source->IsOptional);
      OS << (Setter.empty() ? "check.constant<" : "check.attribute<")
         << Value.TypeName << ">(" << toStringLiteral(Source->Name) << ", "
         << toStringLiteral(toString(Source->Holds)) << ");\n";
    }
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
