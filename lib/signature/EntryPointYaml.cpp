#include "lib/signature/EntryPointYaml.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

// In the order of Port::Role.
static const std::vector<std::string> &roles() {
  static const std::vector<std::string> Names{"plain",    "parameter", "buffer",
                                              "constant", "required",  "unused",
                                              "operand"};
  return Names;
}

static std::string toYaml(const Port &Value) {
  std::string Type = yamlScalar(typeOf(Value));
  std::vector<std::string> Fields;
  if (!Value.Name.empty())
    Fields.push_back("name: " + yamlScalar(Value.Name));
  Fields.push_back("type: " + Type);
  if (Value.Literal)
    Fields.push_back("value: " + (Value.Is == Saved::String
                                      ? yamlScalar(*Value.Literal)
                                      : *Value.Literal));
  auto Stride = [](const Extent &Size) {
    return Size.Stride ? itostr(*Size.Stride) : "any";
  };
  if (Value.Sizes &&
      any_of(*Value.Sizes, [](const Extent &Size) { return Size.Stride; }))
    Fields.push_back(
        text("strides: [{0}]", join(map_range(*Value.Sizes, Stride), ", ")));
  if (!Value.Order.empty())
    Fields.push_back(text(
        "order: [{0}]",
        join(map_range(Value.Order, [](uint8_t Axis) { return utostr(Axis); }),
             ", ")));
  if (!Value.Device.empty())
    Fields.push_back("device: " + yamlScalar(Value.Device));
  if (Value.Serves != Port::Plain)
    Fields.push_back("role: " + roles()[Value.Serves]);
  if (!Value.Key.empty())
    Fields.push_back("key: " + yamlScalar(Value.Key));
  return Fields.size() == 1 ? Type : "{" + join(Fields, ", ") + "}";
}

static void writePorts(raw_ostream &OS, StringRef Key, ArrayRef<Port> Ports) {
  OS << "    " << Key << (Ports.empty() ? ": []\n" : ":\n");
  for (const Port &Each : Ports)
    OS << "      - " << toYaml(Each) << "\n";
}

void writeEntryPoints(raw_ostream &OS, StringRef Key,
                      ArrayRef<EntryPoint> Entries) {
  OS << Key << (Entries.empty() ? ": {}\n" : ":\n");
  for (const EntryPoint &Entry : Entries) {
    OS << yamlKey(Entry.Name, 2) << (Entry.IsKnown ? "\n" : " unknown\n");
    if (!Entry.IsKnown)
      continue;
    if (!Entry.IsCompiled)
      OS << "    compiled: false\n";
    if (!Entry.Device.empty())
      OS << "    device: " << yamlScalar(Entry.Device) << "\n";
    if (Entry.HasHiddenRelations)
      OS << "    hidden-relations: true\n";
    writePorts(OS, "inputs", Entry.Inputs);
    writePorts(OS, "outputs", Entry.Outputs);
    if (!Entry.Weights.empty())
      writePorts(OS, "constants", Entry.Weights);
  }
}

static std::string textOrNothing(const YamlValue &Yaml) {
  return Yaml ? Yaml.text() : "";
}

static bool canHold(Saved::Kind Is, StringRef Literal) {
  int64_t Whole = 0;
  double Real = 0;
  return Is == Saved::String ||
         (Is == Saved::Bool && (Literal == "true" || Literal == "false")) ||
         (Is == Saved::Int && !Literal.getAsInteger(10, Whole) &&
          itostr(Whole) == Literal) ||
         (Is == Saved::Float && !Literal.getAsDouble(Real) &&
          Literal.find_first_not_of("0123456789+-.e") == StringRef::npos);
}

static void readLayout(const YamlValue &Yaml, Port &Value) {
  size_t Rank = Value.Sizes ? Value.Sizes->size() : 0;
  for (StringRef Key : {"strides", "order"})
    if (Yaml[Key] && Yaml[Key].list().size() != Rank)
      return Yaml[Key].reject(
          text("'{0}' needs one item for each dimension", Key));
  for (auto [Axis, Stride] : enumerate(Yaml["strides"].list()))
    if (Stride.text() != "any")
      (*Value.Sizes)[Axis].Stride =
          std::min<uint64_t>(Stride.number(), INT64_MAX);
  for (const YamlValue &Axis : Yaml["order"].list()) {
    if (Axis.number() >= Rank || is_contained(Value.Order, Axis.number()))
      return Axis.reject("'order' needs each dimension once");
    Value.Order.push_back(Axis.number());
  }
}

static Port readPort(const YamlValue &Yaml) {
  YamlValue Type = Yaml.isMap() ? Yaml["type"] : Yaml;
  std::optional<Port> Value = parsePortType(Type.text());
  if (!Value)
    Type.reject(text("'{0}' is not a tensor such as Float[3..16, 8], nor one "
                     "of: Tensor, None, bool, int, float, str, list, unknown",
                     excerpt(Type.text())));
  if (!Value || !Yaml.isMap())
    return Value.value_or(Port());
  Yaml.allowKeys(
      {"name", "type", "value", "strides", "order", "device", "role", "key"});
  Value->Name = textOrNothing(Yaml["name"]);
  Value->Key = textOrNothing(Yaml["key"]);
  Value->Device = textOrNothing(Yaml["device"]);
  if (Yaml["role"])
    Value->Serves = Port::Role(Yaml["role"].choice("role", roles()));
  if (YamlValue Literal = Yaml["value"]) {
    Value->Literal = Literal.text();
    if (!canHold(Value->Is, *Value->Literal))
      Literal.reject(text("'{0}' is not a value of the type {1}",
                          excerpt(*Value->Literal), typeOf(*Value)));
  }
  readLayout(Yaml, *Value);
  return *Value;
}

static std::vector<Port> readPorts(const YamlValue &Yaml) {
  std::vector<Port> Ports;
  append_range(Ports, map_range(Yaml.list(), readPort));
  return Ports;
}

static EntryPoint readEntryPoint(std::string Name, const YamlValue &Yaml) {
  EntryPoint Entry{std::move(Name)};
  Entry.IsKnown = !Yaml.isScalar() || Yaml.text() != "unknown";
  if (!Entry.IsKnown)
    return Entry;
  Yaml.allowKeys({"compiled", "device", "hidden-relations", "inputs", "outputs",
                  "constants"});
  // To leave one out must not say that there are none.
  for (StringRef Key : {"inputs", "outputs"})
    if (!Yaml[Key])
      Yaml.reject(text("'{0}' needs '{1}'; write [] if it has none",
                       excerpt(Entry.Name), Key));
  Entry.IsCompiled = !Yaml["compiled"] || Yaml["compiled"].boolean();
  Entry.Device = textOrNothing(Yaml["device"]);
  Entry.HasHiddenRelations =
      Yaml["hidden-relations"] && Yaml["hidden-relations"].boolean();
  Entry.Inputs = readPorts(Yaml["inputs"]);
  Entry.Outputs = readPorts(Yaml["outputs"]);
  Entry.Weights = readPorts(Yaml["constants"]);
  return Entry;
}

std::vector<EntryPoint> readEntryPoints(const YamlValue &Yaml) {
  std::vector<EntryPoint> Entries;
  for (const auto &[Name, Entry] : Yaml.entries())
    Entries.push_back(readEntryPoint(Name.text(), Entry));
  sort(Entries, [](auto &A, auto &B) { return A.Name < B.Name; });
  return Entries;
}

} // namespace torch_tidy
