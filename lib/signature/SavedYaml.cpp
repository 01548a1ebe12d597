#include "lib/signature/SavedYaml.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

// A name that starts with a bracket is given another, so none clashes with
// these.
constexpr StringLiteral KindKey = "(kind)", More = "(more)",
                        TupleMark = "(tuple)";
/// As in "str x 300", which stands for that many items of a list.
constexpr StringLiteral Times = " x ";

bool isSequence(const Saved &Value) {
  return Value.Is == Saved::List || Value.Is == Saved::Tuple;
}

bool isMapping(const Saved &Value) {
  return Value.Is == Saved::Dict || Value.Is == Saved::Object;
}

bool isLeaf(const Saved &Value) {
  return !isSequence(Value) && !isMapping(Value);
}

/// Removes the first leaf from \p Items, with the equal ones that follow it.
std::string takeRun(ArrayRef<Saved> &Items) {
  const Saved &First = Items.front();
  size_t Count =
      Items.take_while([&](const Saved &Item) { return Item == First; }).size();
  Items = Items.drop_front(Count);
  return toString(First) + (Count > 1 ? Times.str() + utostr(Count) : "");
}

/// Writes what follows a key's colon or an item's dash.
void write(raw_ostream &OS, const Saved &Value, unsigned Indent);

void writeSequence(raw_ostream &OS, const Saved &Value, unsigned Indent) {
  // A tensor's brackets would need quotes within a list's own.
  bool IsOneLine = all_of(Value.Items, [](const Saved &Item) {
    return isLeaf(Item) && Item.Is != Saved::Tensor;
  });
  ListSeparator Comma;
  auto Add = [&](StringRef Item) {
    if (IsOneLine)
      OS << Comma << Item;
    else
      OS.indent(Indent) << "- " << Item << "\n";
  };
  OS << (IsOneLine ? " [" : "\n");
  if (Value.Is == Saved::Tuple)
    Add(TupleMark);
  for (ArrayRef<Saved> Rest = Value.Items; !Rest.empty();) {
    if (isLeaf(Rest.front())) {
      Add(takeRun(Rest));
      continue;
    }
    write(OS.indent(Indent) << "-", Rest.front(), Indent + 2);
    Rest = Rest.drop_front();
  }
  if (Value.HasMore)
    Add(More);
  OS << (IsOneLine ? "]\n" : "");
}

void writeMapping(raw_ostream &OS, const Saved &Value, unsigned Indent) {
  bool IsEmpty =
      Value.Is == Saved::Dict && Value.Items.empty() && !Value.HasMore;
  OS << (IsEmpty ? " {}\n" : "\n");
  if (Value.Is == Saved::Object)
    OS.indent(Indent) << KindKey << ": object\n";
  for (const Saved &Item : Value.Items) {
    StringRef Escape = StringRef(Item.Name).starts_with("(") ? "(" : "";
    write(OS << yamlKey(Escape.str() + Item.Name, Indent), Item, Indent + 2);
  }
  if (Value.HasMore)
    OS.indent(Indent) << More << ": true\n";
}

void write(raw_ostream &OS, const Saved &Value, unsigned Indent) {
  if (isSequence(Value))
    writeSequence(OS, Value, Indent);
  else if (isMapping(Value))
    writeMapping(OS, Value, Indent);
  else
    OS << " " << toString(Value) << "\n";
}

std::optional<Saved> parseLeaf(StringRef Text) {
  for (Saved::Kind Is : {Saved::Other, Saved::None, Saved::Bool, Saved::Int,
                         Saved::Float, Saved::String})
    if (Text == toString(Saved{Is}))
      return Saved{Is};
  auto [Dtype, Sizes] = Text.split('[');
  Saved Tensor{Saved::Tensor, "", scalarTypeCalled(Dtype)};
  Tensor.IsOnGpu = Sizes.consume_back(" on GPU");
  if (toString(Tensor.Dtype) != Dtype || !Sizes.consume_back("]"))
    return std::nullopt;
  for (StringRef Size : splitItems(Sizes))
    if (!to_integer(Size, Tensor.Sizes.emplace_back(), 10) ||
        Tensor.Sizes.back() < 0)
      return std::nullopt;
  return Tensor;
}

class Reader {
public:
  Saved read(const YamlValue &Yaml) {
    if (Yaml.isList())
      return readSequence(Yaml);
    return Yaml.isMap() ? readMapping(Yaml) : readLeaf(Yaml.text(), Yaml);
  }

private:
  static Saved readLeaf(StringRef Text, const YamlValue &At) {
    std::optional<Saved> Leaf = parseLeaf(Text);
    if (!Leaf)
      At.reject(text("'{0}' is not a tensor such as Float[3, 8], nor one of: "
                     "None, bool, int, float, str, unknown",
                     excerpt(Text)));
    return Leaf.value_or(Saved());
  }

  void addRun(StringRef Text, const YamlValue &At, Saved &List) {
    auto [Word, Digits] = Text.split(Times);
    Saved Item = readLeaf(Word, At);
    uint32_t Count = 1;
    if (!Digits.empty() && !to_integer(Digits, Count, 10))
      return At.reject(text("'{0}' is not a count", excerpt(Digits)));
    Repeated += Count;
    RepeatedBytes += uint64_t{Count} * Item.Sizes.size() * sizeof(int64_t);
    if (Repeated > MaxSavedValues || RepeatedBytes > MaxSavedBytes)
      return At.reject(text("lists expand to more than the limit of {0} values "
                            "or {1} MB",
                            MaxSavedValues, MaxSavedBytes >> 20));
    List.Items.insert(List.Items.end(), Count, Item);
  }

  Saved readSequence(const YamlValue &Yaml) {
    Saved Result{Saved::List};
    for (const YamlValue &Item : Yaml.list()) {
      if (!Item.isScalar())
        Result.Items.push_back(read(Item));
      else if (Item.text() == TupleMark)
        Result.Is = Saved::Tuple;
      else if (Item.text() == More)
        Result.HasMore = true;
      else
        addRun(Item.text(), Item, Result);
    }
    return Result;
  }

  Saved readMapping(const YamlValue &Yaml) {
    Saved Result{Saved::Dict};
    for (const auto &[Key, Held] : Yaml.entries()) {
      std::string Name = Key.text();
      if (Name == KindKey) {
        Result.Is = Held.choice("kind", {"dict", "object"}) ? Saved::Object
                                                            : Saved::Dict;
      } else if (Name == More) {
        Result.HasMore = Held.boolean();
      } else {
        StringRef Plain = Name;
        if (Plain.consume_front("(") && !Plain.starts_with("("))
          Key.reject(unknownName("key", Name, {KindKey.str(), More.str()}));
        Result.Items.push_back(read(Held));
        Result.Items.back().Name = Plain.str();
      }
    }
    return Result;
  }

  uint64_t Repeated = 0, RepeatedBytes = 0;
};

} // namespace

void writeSaved(raw_ostream &OS, StringRef Key, const Saved &Value) {
  write(OS << Key << ":", Value, 2);
}

Saved readSaved(const YamlValue &Yaml) {
  return Yaml ? Reader().read(Yaml) : Saved();
}

} // namespace torch_tidy
