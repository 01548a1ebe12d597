#include "lib/signature/EntryPoint.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "lib/yaml/Yaml.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include <map>

using namespace llvm;

namespace torch_tidy {

static void forEachRelated(std::vector<Port> &Ports,
                           function_ref<void(Extent &)> Visit) {
  for (Port &Each : Ports)
    if (Each.Sizes)
      for (Extent &Size : *Each.Sizes)
        if (Size.Related)
          Visit(Size);
}

bool hasSizeWithoutFormula(const EntryPoint &Entry) {
  return any_of(Entry.Inputs, [](const Port &Input) {
    return !Input.Sizes || any_of(*Input.Sizes, [](const Extent &Size) {
      return !Size.isStatic() && !Size.Related;
    });
  });
}

void renumberSymbols(EntryPoint &Entry) {
  std::map<uint32_t, uint32_t> Uses, Numbers;
  auto Count = [&](Extent &Size) { ++Uses[Size.Related->Symbol]; };
  auto Renumber = [&](Extent &Size) {
    uint32_t &Symbol = Size.Related->Symbol;
    if (Uses[Symbol] == 1 && Size.Related->Factor == 1)
      Size.Related.reset();
    else
      Symbol = Numbers.try_emplace(Symbol, Numbers.size()).first->second;
  };
  forEachRelated(Entry.Inputs, Count);
  forEachRelated(Entry.Outputs, Count);
  forEachRelated(Entry.Inputs, Renumber);
  forEachRelated(Entry.Outputs, Renumber);
}

std::vector<std::optional<int64_t>>
stridesFor(const Port &Tensor, ArrayRef<std::optional<int64_t>> Given) {
  std::vector<std::optional<int64_t>> Strides;
  for (const Extent &Size : *Tensor.Sizes)
    Strides.push_back(Size.Stride);
  std::optional<int64_t> Inner = 1;
  for (uint8_t Axis : reverse(Tensor.Order)) {
    if (!Strides[Axis])
      Strides[Axis] = Inner;
    Inner =
        Inner && Given[Axis] ? checkedMul(*Inner, *Given[Axis]) : std::nullopt;
  }
  return Strides;
}

std::string toString(const Relation &Formula) {
  return text("{0}s{1}{2}{3}",
              Formula.Factor == 1 ? "" : itostr(Formula.Factor) + "*",
              Formula.Symbol, Formula.Offset > 0 ? "+" : "",
              Formula.Offset ? itostr(Formula.Offset) : "");
}

std::string rangeOf(const Extent &Size) {
  if (Size.isStatic())
    return itostr(Size.Min);
  std::string Range = (Size.Min ? itostr(Size.Min) : "") + ".." +
                      (Size.Max == Extent::Unbounded ? "" : itostr(Size.Max));
  return Range == ".." ? "?" : Range;
}

std::string typeOf(const Port &Value) {
  if (Value.Is != Saved::Tensor)
    return toString(Saved{Value.Is});
  if (!Value.Sizes)
    return Value.Dtype == ScalarType::Unknown
               ? "Tensor"
               : text("{0}[...]", toString(Value.Dtype));
  auto Spell = [](const Extent &Size) {
    return rangeOf(Size) +
           (Size.Related ? " as " + toString(*Size.Related) : "");
  };
  return text("{0}[{1}]", toString(Value.Dtype),
              join(map_range(*Value.Sizes, Spell), ", "));
}

static std::optional<Relation> parseRelation(StringRef Text) {
  Relation Formula;
  if (!Text.starts_with("s") &&
      (Text.consumeInteger(10, Formula.Factor) || !Text.consume_front("*")))
    return std::nullopt;
  if (!Text.consume_front("s") || Text.consumeInteger(10, Formula.Symbol) ||
      Formula.Factor < 1)
    return std::nullopt;
  if (Text.empty())
    return Formula;
  if ((!Text.starts_with("-") && !Text.consume_front("+")) ||
      Text.getAsInteger(10, Formula.Offset))
    return std::nullopt;
  return Formula;
}

static std::optional<Extent> parseExtent(StringRef Text) {
  auto [Range, Formula] = Text.split(" as ");
  Extent Size;
  if (Range != Text) {
    Size.Related = parseRelation(Formula.trim());
    if (!Size.Related)
      return std::nullopt;
  }
  Range = Range.trim();
  if (Range == "?")
    return Size;
  auto [Min, Max] =
      Range.contains("..") ? Range.split("..") : std::pair(Range, Range);
  if (Range.empty() || (!Min.empty() && Min.getAsInteger(10, Size.Min)) ||
      (!Max.empty() && Max.getAsInteger(10, Size.Max)) || Size.Min < 0 ||
      Size.Max < Size.Min)
    return std::nullopt;
  return Size;
}

std::optional<Port> parsePortType(StringRef Text) {
  for (Saved::Kind Is : {Saved::Other, Saved::None, Saved::Bool, Saved::Int,
                         Saved::Float, Saved::String, Saved::List})
    if (Text == typeOf(Port{Is}))
      return Port{Is};
  auto [Dtype, Sizes] = Text.split('[');
  Port Tensor{Saved::Tensor, scalarTypeCalled(Dtype)};
  if (Text == "Tensor")
    return Tensor;
  if (toString(Tensor.Dtype) != Dtype || !Sizes.consume_back("]"))
    return std::nullopt;
  if (Sizes == "...")
    return Tensor;
  Tensor.Sizes.emplace();
  for (StringRef Item : splitItems(Sizes)) {
    std::optional<Extent> Size = parseExtent(Item);
    if (!Size || Tensor.Sizes->size() == MaxRank)
      return std::nullopt;
    Tensor.Sizes->push_back(*Size);
  }
  return Tensor;
}

static std::string declare(const Port &Value) {
  std::string Text =
      (Value.Name.empty() ? "" : excerpt(Value.Name) + ": ") + typeOf(Value);
  if (!Value.Literal)
    return Text;
  return Text + " = " +
         (Value.Is == Saved::String ? "'" + excerpt(*Value.Literal) + "'"
                                    : *Value.Literal);
}

std::string toString(const EntryPoint &Entry) {
  if (!Entry.IsKnown)
    return "unknown";
  return text("({0}) -> ({1})", join(map_range(Entry.Inputs, declare), ", "),
              join(map_range(Entry.Outputs, declare), ", "));
}

std::string describePort(StringRef Noun, ArrayRef<Port> All, size_t Index) {
  const std::string &Name = All[Index].Name;
  return text("{0} {1}{2}", Noun, Index,
              Name.empty() ? "" : " ('" + excerpt(Name) + "')");
}

} // namespace torch_tidy
