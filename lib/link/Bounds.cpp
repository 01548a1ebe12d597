#include "lib/link/Bounds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <optional>

using namespace llvm;

namespace torch_tidy {
namespace {

using Exact = __int128;

/// Bounds that cannot overflow.
struct Interval {
  Exact Low, High;
  bool IsFilled = true;
  Exact Step = 1;

  Exact count() const { return High - Low + 1; }
  bool holds(const Interval &Other) const {
    return Low <= Other.Low && Other.High <= High;
  }
  /// No program tells an `int` from a `long` by the values that it can have.
  bool isBroadIn(const Interval &Type) const {
    return IsFilled && count() >= std::min<Exact>(INT32_MAX, Type.count());
  }
};

} // namespace

static Interval widen(Bounds Range, Bounds Type) {
  bool IsOpen = Type.Low == 0 && Range.High == INT64_MAX;
  return {Range.Low, IsOpen ? Exact(UINT64_MAX) : Range.High,
          Range.Step == 1 && Range.Low != INT64_MAX};
}

static Interval asOperand(Interval Own, const Interval &Type) {
  return Type.holds(Own) ? Own
                         : Interval{Type.Low, Type.High, Own.isBroadIn(Type)};
}

static std::optional<Interval> byConstant(StringRef Operator, Interval A,
                                          Exact C) {
  if ((Operator == "<<" || Operator == ">>") && (C < 0 || C > 63))
    return std::nullopt;
  if (Operator == ">>")
    return Interval{A.Low >> C, A.High >> C, A.IsFilled};
  if (Operator == "<<")
    return byConstant("*", A, Exact(1) << C);
  if (Operator == "*" && C != 0 && C > INT64_MIN && C < INT64_MAX)
    return C > 0 ? Interval{A.Low * C, A.High * C, A.IsFilled, C}
                 : Interval{A.High * C, A.Low * C, A.IsFilled, -C};
  if (C <= 0)
    return std::nullopt;
  if (Operator == "/")
    return Interval{A.Low / C, A.High / C, A.IsFilled};
  if (Operator == "%")
    return Interval{std::clamp<Exact>(A.Low, 1 - C, 0),
                    std::clamp<Exact>(A.High, 0, C - 1),
                    A.IsFilled && (A.holds({0, 0}) || A.count() >= C)};
  if (Operator == "&")
    return Interval{
        0, C, A.IsFilled && isShiftedMask_64(C) && A.count() > (C | (C - 1)),
        C & -C};
  return std::nullopt;
}

static Interval ofIntervals(StringRef Operator, Interval A, Interval B,
                            const Interval &Type) {
  bool AreFilled = A.IsFilled && B.IsFilled;
  if (Operator == "+")
    return {A.Low + B.Low, A.High + B.High, AreFilled};
  if (Operator == "-")
    return {A.Low - B.High, A.High - B.Low, AreFilled};
  if (Operator == "min")
    return {std::min(A.Low, B.Low), std::min(A.High, B.High), AreFilled};
  if (Operator == "max")
    return {std::max(A.Low, B.Low), std::max(A.High, B.High), AreFilled};
  if (A.count() == 1 && is_contained({"*", "&", "^"}, Operator))
    std::swap(A, B);
  if (B.count() == 1)
    if (std::optional<Interval> Known = byConstant(Operator, A, B.Low))
      return *Known;
  Interval Any = Type;
  if (A.Low >= 0 && B.Low >= 0 && Operator != "<<")
    Any.Low = 0;
  Any.IsFilled = A.isBroadIn(Type) &&
                 (B.isBroadIn(Type) || (Operator == "^" && A.holds(Type)));
  return Any;
}

Image imageOf(StringRef Operator, Bounds Left, Bounds Right, Bounds Type,
              bool AreIndependent) {
  Interval Whole = widen(Type, Type), A = asOperand(widen(Left, Type), Whole),
           B = asOperand(widen(Right, Type), Whole);
  Interval Made = ofIntervals(Operator, A, B, Whole);
  if (!Whole.holds(Made)) {
    // A signed result cannot overflow. An unsigned one wraps round.
    if (Type.Low == 0)
      Made = {0, Whole.High,
              Made.IsFilled && (A.holds(Whole) || B.holds(Whole)),
              Made.Step & -Made.Step};
    Made.Low = std::max(Made.Low, Whole.Low / Made.Step * Made.Step);
    Made.High = std::min(Made.High, Whole.High);
    if (Made.Low > Made.High)
      return {Type};
  }
  auto Narrow = [](Exact Number) {
    return int64_t(std::min<Exact>(Number, INT64_MAX));
  };
  return {{Narrow(Made.Low), Narrow(Made.High), Narrow(Made.Step)},
          Made.IsFilled && AreIndependent};
}

} // namespace torch_tidy
