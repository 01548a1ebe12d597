#include "lib/yaml/Yaml.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace torch_tidy {

std::string unknownName(StringRef Noun, StringRef Name,
                        ArrayRef<std::string> Names) {
  if (std::optional<std::string> Nearest = nearestName(Name, Names))
    return text("unknown {0} '{1}'; did you mean '{2}'?", Noun, Name, *Nearest);
  return text("unknown {0} '{1}'; expected one of: {2}", Noun, Name,
              join(Names, ", "));
}

std::string yamlScalar(StringRef Text) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("_-./").contains(C);
  };
  if (!Text.empty() && (isAlpha(Text[0]) || Text[0] == '_') &&
      all_of(Text, IsPlain) && !yaml::parseBool(Text) &&
      !Text.equals_insensitive("null"))
    return Text.str();
  // JSON's strings are YAML's too, and yaml-cpp 0.7 misreads YAML's own \_.
  return formatv("{0}", json::Value(json::isUTF8(Text) ? Text.str()
                                                       : json::fixUTF8(Text)));
}

std::string yamlKey(StringRef Text, unsigned Indent) {
  // A parser looks only 1024 characters ahead for a key's colon.
  constexpr size_t LongestSimpleKey = 1000;
  std::string Margin(Indent, ' '), Key = yamlScalar(Text);
  if (Key.size() > LongestSimpleKey)
    return Margin + "? " + Key + "\n" + Margin + ":";
  return Margin + Key + ":";
}

Expected<YamlFile> YamlFile::read(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return failure("cannot read {0}: {1}", Path, Buffer.getError().message());
  return parse((*Buffer)->getBuffer(), Path);
}

Expected<YamlFile> YamlFile::parse(StringRef Bytes, StringRef Name) {
  YamlFile Result;
  Result.Name = Name.str();
  if (Error Problem = parseYamlTree(Bytes, Name).moveInto(Result.Root))
    return Problem;
  return Result;
}

Error YamlFile::takeError() {
  if (!Mistake)
    return Error::success();
  return createStringError(*std::exchange(Mistake, std::nullopt));
}

std::string YamlValue::place() const { return File->Name + ":" + utostr(Line); }

void YamlValue::reject(const Twine &Message) const {
  if (!File->Mistake)
    File->Mistake = (place() + ": " + Message).str();
}

void YamlValue::rejectForm(StringRef Wanted) const {
  std::string Subject = Key.empty() ? "the file" : "'" + Key + "'";
  if (!Node)
    return reject(Subject + " is missing");
  std::string Found = isScalar() ? "'" + Node->Text.substr(0, 60) + "'"
                      : isList() ? "a list"
                      : isMap()  ? "keys and values"
                                 : "nothing";
  reject(Subject + " should hold " + Wanted + ", but holds " + Found);
}

YamlValue YamlValue::child(size_t Index, StringRef ChildKey) const {
  const YamlNode &Child = *Node->Children[Index];
  // The parser places an empty value at whatever follows it.
  unsigned At = Child.Is != YamlNode::Null ? Child.Line
                : isMap()                  ? Node->Children[Index - 1]->Line
                                           : Line;
  return {File, &Child, At, ChildKey.str()};
}

std::string YamlValue::text() const {
  if (isScalar())
    return Node->Text;
  rejectForm("one value");
  return "";
}

bool YamlValue::boolean() const {
  if (isScalar())
    if (std::optional<bool> Value = yaml::parseBool(Node->Text))
      return *Value;
  rejectForm("true or false");
  return false;
}

uint64_t YamlValue::number() const {
  uint64_t Value = 0;
  if (!isScalar() || !to_integer(Node->Text, Value, 10))
    rejectForm("a whole number");
  return Value;
}

size_t YamlValue::choice(StringRef Noun, ArrayRef<std::string> Names) const {
  std::string Name = text();
  if (const std::string *Found = find(Names, Name); Found != Names.end())
    return Found - Names.begin();
  reject(unknownName(Noun, Name, Names));
  return 0;
}

std::vector<YamlValue> YamlValue::list() const {
  std::vector<YamlValue> Items;
  if (isList())
    for (size_t I = 0; I < Node->Children.size(); ++I)
      Items.push_back(child(I, Key));
  else if (*this)
    Items.push_back(*this);
  return Items;
}

std::vector<std::string> YamlValue::texts() const {
  std::vector<std::string> Texts;
  for (const YamlValue &Item : list())
    Texts.push_back(Item.text());
  return Texts;
}

bool YamlValue::expectMap() const {
  if (*this && !isMap())
    rejectForm("keys and values, as in 'key: value'");
  return isMap();
}

YamlValue YamlValue::operator[](StringRef Wanted) const {
  if (expectMap())
    for (size_t I = 0; I < Node->Children.size(); I += 2)
      if (Node->Children[I]->Text == Wanted)
        return child(I + 1, Wanted);
  return {File, nullptr, Line, Wanted.str()};
}

std::vector<std::pair<YamlValue, YamlValue>> YamlValue::entries() const {
  std::vector<std::pair<YamlValue, YamlValue>> Entries;
  if (expectMap())
    for (size_t I = 0; I < Node->Children.size(); I += 2)
      Entries.emplace_back(child(I, Key),
                           child(I + 1, Node->Children[I]->Text));
  return Entries;
}

void YamlValue::allowKeys(ArrayRef<std::string> Keys) const {
  for (const auto &Entry : entries())
    Entry.first.choice("key", Keys);
}

void YamlValue::allowVersionsUpTo(unsigned Newest) const {
  YamlValue Version = (*this)["version"];
  if (!Version)
    return;
  uint64_t Number = Version.number();
  if (Number == 0)
    Version.reject("versions count from 1");
  else if (Number > Newest)
    Version.reject("this file has format version " + Twine(Number) +
                   ", and this torch-tidy reads up to " + Twine(Newest) +
                   "; upgrade torch-tidy");
}

} // namespace torch_tidy
