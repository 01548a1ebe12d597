#include "lib/domains/gpu/Multiples.h"
#include "lib/link/Operators.h"

using namespace llvm;

namespace torch_tidy {

std::optional<Multiple> multipleOf(const Datum &Number) {
  if (const auto *Count = Number.as<CountOfRanks>())
    return Count->Is;
  if (std::optional<double> Constant = realOf(Number))
    return Multiple::of(*Constant);
  return std::nullopt;
}

static Value plainNumber(Frame &Run, const Datum &Number) {
  return Number.is<CountOfRanks>() ? Number.parts()[0].under(Run.Here) : Number;
}

Value plainNumber(Frame &Run, const Value &Number) {
  return Run.each(Number,
                  [&](const Datum &One) { return plainNumber(Run, One); });
}

/// What is left of \p Exact in a \p T, with two ranks or more.
static std::optional<Multiple> storedAs(Multiple Exact, const CppType &T) {
  double Constant = Exact.constant();
  if (T.Is == CppType::Real)
    return std::isfinite(Constant) ? std::optional(Exact) : std::nullopt;
  if (T.Is != CppType::Integer)
    return std::nullopt;
  if (Exact.Power < 0 && std::abs(Constant) < 2)
    return Multiple::of(0);
  if (Exact.Power > 0 && Constant == std::trunc(Constant))
    return Exact;
  return std::nullopt;
}

static Value described(std::optional<Multiple> Is, const Value &Plain) {
  return Is ? Value(makeTerm(CountOfRanks{*Is}, {Plain})) : Plain;
}

Value applyToMultiples(Frame &Run, StringRef Operator, const Value &Left,
                       const Value &Right, const CppType &T) {
  if (Operator != "*" && Operator != "/")
    return applyOperator(Run, Operator, plainNumber(Run, Left),
                         plainNumber(Run, Right), T);
  return Run.each(Left, [&](const Datum &A) {
    return Run.each(Right, [&](const Datum &B) {
      std::optional<Multiple> X = multipleOf(A), Y = multipleOf(B), Result;
      if (X && Y)
        Result = storedAs(*X * (Operator == "*" ? *Y : Y->inverse()), T);
      return described(Result, applyOperator(Run, Operator, plainNumber(Run, A),
                                             plainNumber(Run, B), T));
    });
  });
}

Value convertMultiple(Frame &Run, const Value &Number, const CppType &T) {
  return Run.each(Number, [&](const Datum &One) {
    const auto *Count = One.as<CountOfRanks>();
    return described(Count ? storedAs(Count->Is, T) : std::nullopt,
                     convertNumber(Run, plainNumber(Run, One), T));
  });
}

} // namespace torch_tidy
