#include "lib/model/SignatureYaml.h"
#include "lib/core/Text.h"
#include "lib/model/Normalize.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace torch_tidy {
namespace {

constexpr unsigned Version = 1;

// In the order of Definition::Kind and of Attribute::Kind.
const char *const Kinds[] = {"module", "class", "named-tuple", "enum",
                             "interface"};
const char *const Sections[] = {"attributes", "parameters", "buffers",
                                "submodules", "constants"};

template <size_t Size>
std::vector<std::string> asStrings(const char *const (&Names)[Size]) {
  return {Names, Names + Size};
}

std::string flowList(ArrayRef<std::string> Items) {
  return "[" + join(map_range(Items, yamlScalar), ", ") + "]";
}

/// A map within a type. It is left out if it stays empty.
class Section {
public:
  Section(raw_ostream &OS, StringRef Title) : OS(OS), Title(Title) {}

  void add(StringRef Key, StringRef Yaml) {
    if (std::exchange(IsEmpty, false))
      OS << "    " << Title << ":\n";
    OS << "      " << yamlScalar(Key) << ": " << Yaml << "\n";
  }

private:
  raw_ostream &OS;
  StringRef Title;
  bool IsEmpty = true;
};

void write(raw_ostream &OS, const Definition &Class) {
  OS << "  " << yamlScalar(Class.Name) << ":\n";
  OS << "    kind: " << Kinds[Class.Is] << "\n";
  for (auto [Kind, Title] : enumerate(Sections)) {
    Section Members(OS, Title);
    for (const Attribute &Each : Class.Attributes)
      if (Each.Is == Kind)
        Members.add(Each.Name, yamlScalar(toString(Each.Holds)));
  }

  Section Methods(OS, "methods");
  for (const Method &Each : Class.Methods)
    Methods.add(Each.Name, yamlScalar(toString(Each).substr(Each.Name.size())));
  Section Keys(OS, "result-keys");
  for (const Method &Each : Class.Methods)
    if (Each.ResultKeys)
      Keys.add(Each.Name, flowList(*Each.ResultKeys));

  std::vector<std::string> Assigned;
  for (const Attribute &Each : Class.Attributes)
    if (Each.IsAssigned)
      Assigned.push_back(Each.Name);
  if (!Assigned.empty())
    OS << "    may-change: " << flowList(Assigned) << "\n";
  if (Class.HasForwardHooks)
    OS << "    forward-hooks: true\n";
}

template <typename T> T orReject(Expected<T> Parsed, const YamlValue &At) {
  if (Parsed)
    return std::move(*Parsed);
  At.reject(toString(Parsed.takeError()));
  return {};
}

template <typename Member>
StringMap<Member *> byName(std::vector<Member> &Members) {
  StringMap<Member *> Result;
  for (Member &Each : Members)
    Result[Each.Name] = &Each;
  return Result;
}

void readAttributes(const YamlValue &Yaml, Definition &Class) {
  for (auto [Kind, Title] : enumerate(Sections))
    for (const auto &[Name, Holds] : Yaml[Title].entries())
      Class.Attributes.push_back({Name.text(),
                                  static_cast<Attribute::Kind>(Kind),
                                  orReject(parseType(Holds.text()), Holds)});
  StringMap<Attribute *> Attributes = byName(Class.Attributes);
  for (const YamlValue &Name : Yaml["may-change"].list()) {
    if (Attribute *Found = Attributes.lookup(Name.text()))
      Found->IsAssigned = true;
    else
      Name.reject("'" + Name.text() + "' is not a member of " + Class.Name);
  }
}

void readMethods(const YamlValue &Yaml, Definition &Class) {
  for (const auto &[Name, Rest] : Yaml["methods"].entries())
    Class.Methods.push_back(
        orReject(parseMethod(Name.text() + Rest.text()), Rest));
  StringMap<Method *> Methods = byName(Class.Methods);
  for (const auto &[Name, Keys] : Yaml["result-keys"].entries()) {
    if (Method *Found = Methods.lookup(Name.text()))
      Found->ResultKeys = Keys.texts();
    else
      Name.reject("'" + Name.text() + "' is not a method of " + Class.Name);
  }
}

Definition readDefinition(std::string Name, const YamlValue &Yaml) {
  std::vector<std::string> Keys = asStrings(Sections);
  Keys.insert(Keys.end(), {"kind", "methods", "result-keys", "may-change",
                           "forward-hooks"});
  Yaml.allowKeys(Keys);
  Definition Class{std::move(Name),
                   static_cast<Definition::Kind>(
                       Yaml["kind"].choice("kind", asStrings(Kinds)))};
  readAttributes(Yaml, Class);
  readMethods(Yaml, Class);
  if (YamlValue Hooks = Yaml["forward-hooks"])
    Class.HasForwardHooks = Hooks.boolean();
  return Class;
}

} // namespace

std::string toYaml(const Signature &Model) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "# A model's signature, from 'torch-tidy model show'.\n"
     << "version: " << Version << "\n"
     << "root: " << yamlScalar(Model.Root) << "\n"
     << "types:\n";
  write(OS, Model.root());
  for (const auto &[Name, Class] : Model.Definitions)
    if (Name != Model.Root)
      write(OS, Class);
  return Text;
}

Expected<Signature> readYamlSignature(YamlFile &File) {
  YamlValue Top = File.root();
  if (!Top.isMap() || !(Top["root"] || Top["types"] || Top["version"]))
    Top.reject("this is neither a TorchScript model nor a signature from "
               "'torch-tidy model show'");
  Top.allowVersionsUpTo(Version);
  Top.allowKeys({"version", "root", "types"});
  Signature Model{Top["root"].text()};
  for (const auto &[Name, Yaml] : Top["types"].entries()) {
    if (orReject(parseType(Name.text()), Name).Is != Type::Named)
      Name.reject("a type's name must be qualified, as in __torch__.Net");
    Model.Definitions[Name.text()] = readDefinition(Name.text(), Yaml);
  }
  if (Error Mistake = File.takeError())
    return Mistake;
  Expected<Signature> Result = normalize(std::move(Model));
  if (!Result)
    return failure("{0}: {1}", Top["root"].place(),
                   toString(Result.takeError()));
  return Result;
}

} // namespace torch_tidy
