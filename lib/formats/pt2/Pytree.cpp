#include "lib/formats/pt2/Pytree.h"
#include "lib/formats/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace torch_tidy {

constexpr size_t MaxSpecBytes = size_t{1} << 20, MaxSpecDepth = 64;

static json::Value parseOrNull(StringRef Text) {
  if (Text.size() > MaxSpecBytes || nestsDeeperThan(MaxSpecDepth, Text))
    return nullptr;
  return expectedToOptional(json::parse(Text)).value_or(nullptr);
}

static void addLeaves(const json::Value &Tree, const std::string &Path,
                      std::vector<std::string> &Names) {
  const json::Object *Node = Tree.getAsObject();
  std::optional<StringRef> Type = Node ? Node->getString("type") : std::nullopt;
  const json::Array *Children =
      Type ? Node->getArray("children_spec") : nullptr;
  if (!Children)
    return Names.push_back(Path);
  json::Value Context =
      Type->ends_with_insensitive("dict")
          ? parseOrNull(Node->getString("context").value_or(""))
          : nullptr;
  const json::Array *Keys = Context.getAsArray();
  for (auto [Index, Child] : enumerate(*Children)) {
    std::optional<StringRef> Key = Keys && Keys->size() == Children->size()
                                       ? (*Keys)[Index].getAsString()
                                       : std::nullopt;
    std::string Own = Path.empty()
                          ? Key.value_or("").str()
                          : Path + "_" + (Key ? Key->str() : utostr(Index));
    addLeaves(Child, Own.size() > MaxNameBytes ? "" : Own, Names);
  }
}

void nameAfterKeys(StringRef Spec, std::vector<Port> &Ports) {
  json::Value Parsed = parseOrNull(Spec);
  const json::Array *VersionAndTree = Parsed.getAsArray();
  if (!VersionAndTree || VersionAndTree->size() != 2)
    return;
  std::vector<std::string> Names;
  addLeaves(VersionAndTree->back(), "", Names);
  if (Names.size() == Ports.size())
    for (auto [Each, Name] : zip(Ports, Names))
      Each.Name = std::move(Name);
}

} // namespace torch_tidy
