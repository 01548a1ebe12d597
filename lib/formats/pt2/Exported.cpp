#include "lib/formats/pt2/Exported.h"
#include "lib/formats/Json.h"
#include "lib/formats/pt2/Formula.h"
#include "lib/formats/pt2/Pytree.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace torch_tidy {
namespace {

constexpr int64_t SchemaVersion = 8;
constexpr size_t MaxGraphDepth = 64;

/// What \p Path leads to from \p From, or null.
const json::Value &at(const json::Value &From, ArrayRef<StringRef> Path) {
  static const json::Value Missing = nullptr;
  const json::Value *Found = &From;
  for (StringRef Key : Path) {
    const json::Object *Members = Found->getAsObject();
    Found = Members ? Members->get(Key) : nullptr;
    if (!Found)
      return Missing;
  }
  return *Found;
}
StringRef textAt(const json::Value &From, ArrayRef<StringRef> Path) {
  StringRef Text = at(From, Path).getAsString().value_or("");
  return Text.size() > MaxNameBytes ? "" : Text;
}
ArrayRef<json::Value> itemsAt(const json::Value &From,
                              ArrayRef<StringRef> Path) {
  const json::Array *Items = at(From, Path).getAsArray();
  return Items ? ArrayRef(Items->data(), Items->size())
               : ArrayRef<json::Value>();
}

/// Removes the object or array that follows the key \p Key, and gives what was
/// between its brackets.
StringRef takeMember(StringRef &Json, StringRef Key, char Open, char Close) {
  for (StringRef Rest = Json; !Rest.empty();)
    if (takeToken(Rest) == Key && takeToken(Rest) == ":" &&
        takeToken(Rest) == StringRef(&Open, 1)) {
      StringRef Inside = Rest.take_front(findOutside(Rest, Close));
      Json = Rest.drop_front(Inside.size());
      return Inside;
    }
  return {};
}

/// The graph's nodes are nearly all of the text, and the values of its tensors
/// most of the rest. As a tree they would take ten times as much memory, so
/// they are cut out, and a tensor is parsed when it is needed.
class Graph {
public:
  Error parse(std::string Text) {
    Source = std::move(Text);
    StringRef Rest = Source, Nodes = takeMember(Rest, "\"nodes\"", '[', ']'),
              Values = takeMember(Rest, "\"tensor_values\"", '{', '}');
    if (!Nodes.data() || !Values.data())
      return failure("it is truncated, or its layout is not one that PyTorch "
                     "2.7 to 2.14 write: it has no graph");
    std::string Outline = std::string(Source.c_str(), Nodes.begin()) +
                          std::string(Nodes.end(), Values.begin()) + Rest.str();
    if (nestsDeeperThan(MaxGraphDepth, Outline) ||
        nestsDeeperThan(MaxGraphDepth, Values))
      return failure("it nests more than {0} deep", MaxGraphDepth);
    for (StringRef Item : splitItems(Values)) {
      StringRef Name = takeToken(Item);
      Tensors[Name.trim('"')] = Item.split(':').second;
    }
    if (Error Problem = json::parse(Outline).moveInto(Top))
      return failure("it is truncated or damaged: {0}",
                     toString(std::move(Problem)));
    return Error::success();
  }

  json::Value tensor(StringRef Name) const {
    constexpr size_t Longest = 64 << 10;
    return expectedToOptional(
               json::parse(Tensors.lookup(Name).take_front(Longest)))
        .value_or(nullptr);
  }

  json::Value Top = nullptr;

private:
  std::string Source;
  StringMap<StringRef> Tensors;
};

/// The schema counts from 1, and has no room for the quantised dtypes.
ScalarType dtypeOf(int64_t Number) {
  constexpr int64_t BFloat16 = 13;
  return Number == BFloat16                ? ScalarType::BFloat16
         : Number > 0 && Number < BFloat16 ? scalarTypeOf(Number - 1)
                                           : ScalarType::Unknown;
}

std::string formulaOf(const json::Value &Size) {
  std::optional<int64_t> Constant = at(Size, {"as_int"}).getAsInteger();
  return Constant ? itostr(*Constant)
                  : textAt(Size, {"as_expr", "expr_str"}).str();
}

void bound(Extent &Size, const json::Value &Ranges) {
  const json::Value &Range = at(Ranges, {"s" + utostr(Size.Related->Symbol)});
  auto Scaled = [&](StringRef Key) -> std::optional<int64_t> {
    std::optional<int64_t> Limit = at(Range, Key).getAsInteger();
    if (!Limit || !isInt<32>(*Limit))
      return std::nullopt;
    // Older releases write 2 where there is no minimum.
    int64_t Symbol = Key == "min_val" && *Limit <= 2 ? 0 : *Limit;
    return std::max<int64_t>(
        Size.Related->Factor * Symbol + Size.Related->Offset, 0);
  };
  Size.Max = Scaled("max_val").value_or(Extent::Unbounded);
  Size.Min = std::min(Scaled("min_val").value_or(0), Size.Max);
}

Port readTensor(const Graph &Program, StringRef Name, bool IsInput = false) {
  json::Value Meta = Program.tensor(Name);
  Port Tensor{Saved::Tensor,
              dtypeOf(at(Meta, {"dtype"}).getAsInteger().value_or(0))};
  if (!at(Meta, {"sizes"}).getAsArray() ||
      itemsAt(Meta, {"sizes"}).size() > MaxRank)
    return Tensor;
  auto Sizes = to_vector(map_range(itemsAt(Meta, {"sizes"}), formulaOf)),
       Strides = to_vector(map_range(itemsAt(Meta, {"strides"}), formulaOf));
  Tensor.Sizes.emplace();
  append_range(*Tensor.Sizes, map_range(Sizes, extentOf));
  if (!IsInput)
    return Tensor;
  Tensor.Device = textAt(Meta, {"device", "type"});
  for (Extent &Size : *Tensor.Sizes)
    if (Size.Related)
      bound(Size, at(Program.Top, {"range_constraints"}));
  for (auto [Size, Formula] : zip(*Tensor.Sizes, Strides))
    if (Extent Stride = extentOf(Formula); Stride.isStatic())
      Size.Stride = Stride.Min;
  findOrder(Tensor, to_vector_of<StringRef>(Sizes),
            to_vector_of<StringRef>(Strides));
  return Tensor;
}

void readInput(const Graph &Program, const json::Value &Spec,
               EntryPoint &Entry) {
  if (const json::Value &Given = at(Spec, {"user_input", "arg"});
      Given.getAsObject()) {
    StringRef Name = textAt(Given, {"as_tensor", "name"});
    Entry.Inputs.push_back(Name.empty() ? Port()
                                        : readTensor(Program, Name, true));
    Entry.Inputs.back().Name = Name;
  }
  for (auto [Kind, Role] :
       {std::pair<StringRef, Port::Role>{"parameter", Port::Parameter},
        {"buffer", Port::Buffer},
        {"tensor_constant", Port::Constant}})
    if (const json::Value &Held = at(Spec, Kind); Held.getAsObject()) {
      Port &Weight = Entry.Weights.emplace_back(
          readTensor(Program, textAt(Held, {"arg", "name"})));
      Weight.Name = textAt(Held, {Kind.str() + "_name"});
      Weight.Serves = Role;
    }
}

} // namespace

Error readExported(std::string Json, EntryPoint &Entry) {
  Graph Program;
  if (Error Problem = Program.parse(std::move(Json)))
    return Problem;
  std::optional<int64_t> Version =
      at(Program.Top, {"schema_version", "major"}).getAsInteger();
  const json::Value &Module = at(Program.Top, {"graph_module"}),
                    &Inputs = at(Module, {"signature", "input_specs"}),
                    &Outputs = at(Module, {"signature", "output_specs"});
  if (Version && Version != SchemaVersion)
    return failure("it has version {0} of the schema, and only {1} is read",
                   *Version, SchemaVersion);
  if (!Version || !Inputs.getAsArray() || !Outputs.getAsArray())
    return failure("its layout is not one that PyTorch 2.7 to 2.14 write: it "
                   "has no signature");
  if (Inputs.getAsArray()->size() + Outputs.getAsArray()->size() > MaxPorts)
    return failure("it has more than the limit of {0} inputs, outputs and "
                   "constants",
                   MaxPorts);

  Entry.IsCompiled = false;
  for (const json::Value &Spec : *Inputs.getAsArray())
    readInput(Program, Spec, Entry);
  for (const json::Value &Spec : *Outputs.getAsArray())
    if (const json::Value &Given = at(Spec, {"user_output", "arg"});
        Given.getAsObject())
      Entry.Outputs.push_back(
          readTensor(Program, textAt(Given, {"as_tensor", "name"})));
  for (const json::Value &Call :
       itemsAt(Module, {"module_call_graph"}).take_front())
    nameAfterKeys(
        at(Call, {"signature", "out_spec"}).getAsString().value_or(""),
        Entry.Outputs);
  if (!Entry.Inputs.empty() && all_of(Entry.Inputs, [](const Port &Input) {
        return Input.Device == "cpu";
      })) {
    Entry.Device = "cpu";
    for (Port &Input : Entry.Inputs)
      Input.Device.clear();
  }
  Entry.HasHiddenRelations = hasSizeWithoutFormula(Entry);
  renumberSymbols(Entry);
  return Error::success();
}

} // namespace torch_tidy
