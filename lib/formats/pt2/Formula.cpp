#include "lib/formats/pt2/Formula.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// It bounds the depth of recursion too.
constexpr size_t LongestFormula = 512;

using Number = std::optional<int64_t>;

Number add(Number A, Number B) {
  return A && B ? checkedAdd(*A, *B) : std::nullopt;
}
Number multiply(Number A, Number B) {
  return A && B ? checkedMul(*A, *B) : std::nullopt;
}

class Evaluator {
public:
  Evaluator(StringRef Text, function_ref<int64_t(uint32_t)> ValueOf)
      : Rest(Text), ValueOf(ValueOf) {}

  Number all() {
    Number Result = sum();
    return Rest.trim().empty() ? Result : std::nullopt;
  }

private:
  bool consume(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }
  Number closed(Number Inside) { return consume(")") ? Inside : std::nullopt; }

  Number sum() {
    Number Total = product();
    while (Total && (consume("+") || Rest.starts_with("-")))
      Total = add(Total, product());
    return Total;
  }

  Number product() {
    Number Total = factor();
    while (Total && consume("*"))
      Total = multiply(Total, factor());
    return Total;
  }

  Number fold(Number (*Combine)(Number, Number)) {
    Number Total = sum();
    while (Total && consume(","))
      Total = Combine(Total, sum());
    return closed(Total);
  }

  Number factor() {
    if (consume("-"))
      return multiply(-1, factor());
    if (consume("(") || consume("Integer("))
      return closed(sum());
    if (consume("Add("))
      return fold(add);
    if (consume("Mul("))
      return fold(multiply);
    if (consume("Symbol('")) {
      Number Value = factor();
      Rest = Rest.drop_until([](char C) { return C == ')'; });
      return closed(Value);
    }
    StringRef Word = takeToken(Rest);
    if (uint32_t Symbol = 0; Word.consume_front("s"))
      return Word.getAsInteger(10, Symbol) ? Number() : ValueOf(Symbol);
    int64_t Constant = 0;
    return Word.rtrim('L').getAsInteger(10, Constant) ? Number() : Constant;
  }

  StringRef Rest;
  function_ref<int64_t(uint32_t)> ValueOf;
};

} // namespace

Number evaluate(StringRef Formula, function_ref<int64_t(uint32_t)> ValueOf) {
  return Formula.size() > LongestFormula ? std::nullopt
                                         : Evaluator(Formula, ValueOf).all();
}

Extent extentOf(StringRef Formula) {
  SmallVector<uint32_t, 2> Symbols;
  auto At = [&](int64_t Value) {
    Symbols.clear();
    return evaluate(Formula, [&](uint32_t Symbol) {
      Symbols.push_back(Symbol);
      return Value;
    });
  };
  Number Offset = At(0), Factor = add(At(1), multiply(-1, Offset));
  if (Offset && Symbols.empty() && *Offset >= 0)
    return Extent::exactly(*Offset);
  Extent Size;
  if (Symbols.size() == 1 && Factor > 0 && isInt<32>(*Factor) &&
      isInt<32>(*Offset))
    Size.Related = Relation{Symbols[0], int32_t(*Factor), int32_t(*Offset)};
  return Size;
}

void findOrder(Port &Tensor, ArrayRef<StringRef> Sizes,
               ArrayRef<StringRef> Strides) {
  if (Sizes.size() != Strides.size() || Sizes.size() != Tensor.Sizes->size() ||
      all_of(*Tensor.Sizes, [](const Extent &Size) { return Size.Stride; }))
    return;
  // A layout is the same for any sizes, so small ones that differ show it.
  auto Sample = [](StringRef Formula) {
    return evaluate(Formula, [](uint32_t Symbol) { return 8 + Symbol % 8; });
  };
  std::vector<uint8_t> Order;
  append_range(Order, seq(Sizes.size()));
  stable_sort(Order, [&](uint8_t A, uint8_t B) {
    return Sample(Strides[A]) > Sample(Strides[B]);
  });
  Number Inner = 1;
  for (uint8_t Axis : reverse(Order)) {
    Number Size = Sample(Sizes[Axis]);
    if (!Inner || (Size != 1 && Sample(Strides[Axis]) != Inner))
      return;
    Inner = multiply(Inner, Size);
  }
  Tensor.Order = std::move(Order);
}

} // namespace torch_tidy
