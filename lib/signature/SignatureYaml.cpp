#include "lib/signature/SignatureYaml.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/signature/EntryPointYaml.h"
#include "lib/signature/Formats.h"
#include "lib/signature/Normalize.h"
#include "lib/signature/SavedYaml.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <set>

using namespace llvm;

namespace torch_tidy {
namespace {

constexpr unsigned Version = 2;

// In the order of Format, of Definition::Kind and of Attribute::Kind.
const char *const Formats[] = {"torchscript", "archive", "pickle",    "legacy",
                               "safetensors", "package", "executorch"};
const char *const Kinds[] = {"module", "class", "named-tuple", "enum",
                             "interface"};
const char *const Sections[] = {"attributes", "parameters", "buffers",
                                "submodules", "constants"};

template <size_t Size>
std::vector<std::string> asStrings(const char *const (&Words)[Size]) {
  return {Words, Words + Size};
}

std::string flowList(ArrayRef<std::string> Items) {
  return "[" + join(map_range(Items, yamlScalar), ", ") + "]";
}

using Names = std::set<std::string>;

// Adds the types that are not built in: the Named and the Unknown.
void addNames(const Type &T, Names &Into) {
  if (!T.Name.empty())
    Into.insert(T.Name);
  for (const Type &Argument : T.Arguments)
    addNames(Argument, Into);
}

void addNames(const Method &M, Names &Into) {
  for (const MethodParameter &Each : M.Parameters)
    addNames(Each.Takes, Into);
  addNames(M.Returns, Into);
}

// A signature lists the types that nothing is known about. Otherwise a slip in
// an edited one would be such a type, and turn checks off without a word.
std::vector<std::string> opaqueTypes(const Signature &Model) {
  Names Used;
  for (const auto &[Name, Class] : Model.Definitions) {
    for (const Attribute &Each : Class.Attributes)
      addNames(Each.Holds, Used);
    for (const Method &Each : Class.Methods)
      addNames(Each, Used);
  }
  for (const auto &[Name, Class] : Model.Definitions)
    Used.erase(Name);
  return {Used.begin(), Used.end()};
}

/// A map within a type. It is left out if it stays empty.
class Section {
public:
  Section(raw_ostream &OS, StringRef Title) : OS(OS), Title(Title) {}

  void add(StringRef Key, StringRef Yaml) {
    if (std::exchange(IsEmpty, false))
      OS << "    " << Title << ":\n";
    OS << yamlKey(Key, 6) << " " << Yaml << "\n";
  }

private:
  raw_ostream &OS;
  StringRef Title;
  bool IsEmpty = true;
};

void write(raw_ostream &OS, const Definition &Class) {
  OS << yamlKey(Class.Name, 2) << "\n";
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

/// The root first, as a reader looks for it there.
std::vector<const Definition *> inPrintedOrder(const Signature &Model) {
  std::vector<const Definition *> Classes{&Model.root()};
  for (const auto &[Name, Class] : Model.Definitions)
    if (Name != Model.Root)
      Classes.push_back(&Class);
  return Classes;
}

void writeTypes(raw_ostream &OS, const Signature &Model) {
  OS << "root: " << yamlScalar(Model.Root) << "\n";
  if (std::vector<std::string> Opaque = opaqueTypes(Model); !Opaque.empty())
    OS << "opaque: " << flowList(Opaque) << "\n";
  OS << "types:\n";
  for (const Definition *Class : inPrintedOrder(Model))
    write(OS, *Class);
}

const char *entriesKey(const Signature &Model) {
  return Model.Is == Format::Package ? "models" : "methods";
}

void writeContents(raw_ostream &OS, const Signature &Model) {
  OS << "format: " << Formats[static_cast<size_t>(Model.Is)] << "\n";
  if (Model.hasEntries())
    writeEntryPoints(OS, entriesKey(Model), Model.Entries);
  if (!Model.Unreadable.empty())
    OS << "unreadable: " << yamlScalar(Model.Unreadable) << "\n";
  if (Model.Contents.Is != Saved::Other)
    writeSaved(OS, "contents", Model.Contents);
  if (!Model.Constants.empty()) {
    Saved List{Saved::List};
    List.Items = Model.Constants;
    writeSaved(OS, "constants", List);
  }
}

void writeSteps(raw_ostream &OS, const Signature &Model) {
  StringRef Title = "steps:\n";
  for (const Definition *Class : inPrintedOrder(Model)) {
    std::string Heading = yamlKey(Class->Name, 2) + "\n";
    for (const Method &Each : Class->Methods) {
      if (Each.Steps.empty())
        continue;
      OS << std::exchange(Title, "") << std::exchange(Heading, "");
      OS << yamlKey(Each.Name, 4) << "\n";
      for (const std::string &Step : Each.Steps)
        OS << "      - " << yamlScalar(Step) << "\n";
    }
  }
}

/// Takes a Type or a Method, if it parsed and uses only \p Known names.
template <typename T>
T orReject(Expected<T> Parsed, const YamlValue &At, const Names &Known) {
  if (!Parsed) {
    At.reject(toString(Parsed.takeError()));
    return {};
  }
  Names Used;
  addNames(*Parsed, Used);
  for (const std::string &Name : Used) {
    if (Known.count(Name))
      continue;
    std::vector<std::string> Candidates = builtinTypeNames();
    append_range(Candidates, Known);
    std::optional<std::string> Nearest = nearestName(excerpt(Name), Candidates);
    At.reject(text("unknown type '{0}'; {1}", excerpt(Name),
                   Nearest
                       ? "did you mean '" + *Nearest + "'?"
                       : "define it under 'types', or list it in 'opaque'"));
  }
  return std::move(*Parsed);
}

template <typename Member>
StringMap<Member *> byName(std::vector<Member> &Members) {
  StringMap<Member *> Result;
  for (Member &Each : Members)
    Result[Each.Name] = &Each;
  return Result;
}

void readAttributes(const YamlValue &Yaml, Definition &Class,
                    const Names &Known) {
  for (auto [Kind, Title] : enumerate(Sections))
    for (const auto &[Name, Holds] : Yaml[Title].entries())
      Class.Attributes.push_back(
          {Name.text(), static_cast<Attribute::Kind>(Kind),
           orReject(parseType(Holds.text()), Holds, Known)});
  StringMap<Attribute *> Attributes = byName(Class.Attributes);
  for (const YamlValue &Name : Yaml["may-change"].list()) {
    if (Attribute *Found = Attributes.lookup(Name.text()))
      Found->IsAssigned = true;
    else
      Name.reject("'" + Name.text() + "' is not a member of " + Class.Name);
  }
}

void readMethods(const YamlValue &Yaml, Definition &Class, const Names &Known) {
  for (const auto &[Name, Rest] : Yaml["methods"].entries())
    Class.Methods.push_back(
        orReject(parseMethod(Name.text() + " " + Rest.text()), Rest, Known));
  StringMap<Method *> Methods = byName(Class.Methods);
  for (const auto &[Name, Keys] : Yaml["result-keys"].entries()) {
    if (Method *Found = Methods.lookup(Name.text()))
      Found->ResultKeys = Keys.texts();
    else
      Name.reject("'" + Name.text() + "' is not a method of " + Class.Name);
  }
}

Definition readDefinition(std::string Name, const YamlValue &Yaml,
                          const Names &Known) {
  std::vector<std::string> Keys = asStrings(Sections);
  Keys.insert(Keys.end(), {"kind", "methods", "result-keys", "may-change",
                           "forward-hooks"});
  Yaml.allowKeys(Keys);
  Definition Class{std::move(Name),
                   static_cast<Definition::Kind>(
                       Yaml["kind"].choice("kind", asStrings(Kinds)))};
  readAttributes(Yaml, Class, Known);
  readMethods(Yaml, Class, Known);
  if (YamlValue Hooks = Yaml["forward-hooks"])
    Class.HasForwardHooks = Hooks.boolean();
  return Class;
}

void readTypes(const YamlValue &Top, Signature &Model) {
  Model.Root = Top["root"].text();
  Names Known;
  for (const YamlValue &Name : Top["opaque"].list())
    Known.insert(Name.text());
  for (const auto &[Name, Yaml] : Top["types"].entries())
    Known.insert(Name.text());
  for (const auto &[Name, Yaml] : Top["types"].entries()) {
    if (orReject(parseType(Name.text()), Name, Known).Is != Type::Named)
      Name.reject("a type's name must be qualified, as in __torch__.Net");
    Model.Definitions[Name.text()] = readDefinition(Name.text(), Yaml, Known);
  }
}

void readSteps(const YamlValue &Yaml, Signature &Model) {
  for (const auto &[ClassName, Bodies] : Yaml.entries()) {
    auto Class = Model.Definitions.find(ClassName.text());
    if (Class == Model.Definitions.end())
      return ClassName.reject("'" + ClassName.text() + "' is not in 'types'");
    StringMap<Method *> Methods = byName(Class->second.Methods);
    for (const auto &[Name, Steps] : Bodies.entries()) {
      if (Method *Found = Methods.lookup(Name.text()))
        Found->Steps = Steps.texts();
      else
        Name.reject("'" + Name.text() + "' is not a method of " + Class->first);
    }
  }
}

void readCode(const YamlValue &Top, Signature &Model) {
  Top.allowKeys({"version", "root", "opaque", "types", "format", "contents",
                 "constants", "steps"});
  readTypes(Top, Model);
  readSteps(Top["steps"], Model);
  if (YamlValue Constants = Top["constants"]; Constants.isList())
    Model.Constants = readSaved(Constants).Items;
  else if (Constants)
    Constants.reject("'constants' should hold a list");
}

void readEntries(const YamlValue &Top, Signature &Model) {
  const char *Key = entriesKey(Model);
  Top.allowKeys({"version", "format", Key});
  if (!Top[Key])
    Top.reject(text("this format needs '{0}'", Key));
  Model.Entries = readEntryPoints(Top[Key]);
}

} // namespace

std::string toYaml(const Signature &Model) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "# A model's signature, from 'torch-tidy model show'.\n";
  if (Model.Is != Format::TorchScript)
    OS << "# The file is " << describeFormat(Model) << ".\n"
       << "# To use it in C++, " << howToLoad(Model) << ".\n";
  OS << "version: " << Version << "\n";
  if (Model.hasCode())
    writeTypes(OS, Model);
  writeContents(OS, Model);
  if (Model.hasCode())
    writeSteps(OS, Model);
  return Text;
}

Expected<Signature> readYamlSignature(YamlFile &File) {
  YamlValue Top = File.root();
  if (!Top.isMap() || !(Top["root"] || Top["types"] || Top["version"]))
    Top.reject("this is neither a TorchScript model nor a signature from "
               "'torch-tidy model show'");
  Top.allowVersionsUpTo(Version);
  Signature Model;
  if (YamlValue Name = Top["format"])
    Model.Is = static_cast<Format>(Name.choice("format", asStrings(Formats)));
  else if (Top["models"] || Top["methods"])
    Top.reject(
        "this signature needs a 'format', such as package or executorch");
  bool HasCode = Model.Is == Format::TorchScript || Model.Is == Format::Archive;
  if (HasCode)
    readCode(Top, Model);
  else if (Model.hasEntries())
    readEntries(Top, Model);
  else
    Top.allowKeys({"version", "format", "unreadable", "contents"});
  if (YamlValue What = Top["unreadable"])
    Model.Unreadable = What.text();
  Model.Contents = readSaved(Top["contents"]);
  if (Error Mistake = File.takeError())
    return Mistake;
  if (!HasCode)
    return Model;
  Expected<Signature> Result = normalize(std::move(Model));
  if (!Result)
    return failure("{0}: {1}", Top["root"].place(),
                   toString(Result.takeError()));
  return Result;
}

} // namespace torch_tidy
