#include "lib/link/Bounds.h"
#include <gtest/gtest.h>
#include <optional>
#include <set>

namespace torch_tidy {
namespace {

/// As C++ would have it in a type of 16 values; nothing if that is undefined.
std::optional<int64_t> apply(llvm::StringRef Operator, int64_t A, int64_t B,
                             Bounds Type) {
  bool Divides = Operator == "/" || Operator == "%",
       Shifts = Operator == "<<" || Operator == ">>";
  if ((Divides && B == 0) || (Shifts && (B < 0 || B > 3)))
    return std::nullopt;
  int64_t Result = Operator == "+"     ? A + B
                   : Operator == "-"   ? A - B
                   : Operator == "*"   ? A * B
                   : Operator == "/"   ? A / B
                   : Operator == "%"   ? A % B
                   : Operator == "&"   ? A & B
                   : Operator == "|"   ? A | B
                   : Operator == "^"   ? A ^ B
                   : Operator == "<<"  ? A * (int64_t(1) << B)
                   : Operator == ">>"  ? A >> B
                   : Operator == "min" ? std::min(A, B)
                                       : std::max(A, B);
  if (Type.Low == 0)
    return Result & Type.High;
  if (Result < Type.Low || Result > Type.High)
    return std::nullopt;
  return Result;
}

std::set<int64_t> valuesOf(Bounds Range) {
  std::set<int64_t> Values;
  for (int64_t Next = Range.Low; Next <= Range.High; Next += Range.Step)
    Values.insert(Next);
  return Values;
}

void compareWithEachPair(llvm::StringRef Operator, Bounds Left, Bounds Right,
                         Bounds Type) {
  std::set<int64_t> Results;
  for (int64_t A : valuesOf(Left))
    for (int64_t B : valuesOf(Right))
      if (std::optional<int64_t> Result = apply(Operator, A, B, Type))
        Results.insert(*Result);
  Image Claimed = imageOf(Operator, Left, Right, Type, true);
  std::set<int64_t> Allowed = valuesOf(Claimed.Range);
  // No remainder is as far from zero as any divisor can be.
  if (Operator == "%" && Right.Low != Right.High)
    for (int64_t End : {Type.Low, Type.High})
      if (Allowed.count(End))
        Results.insert(End);
  ASSERT_TRUE(Results.empty() ||
              (Claimed.IsFilled
                   ? Allowed == Results
                   : std::includes(Allowed.begin(), Allowed.end(),
                                   Results.begin(), Results.end())))
      << Left.Low << ".." << Left.High << " " << Operator.str() << " "
      << Right.Low << ".." << Right.High << " in " << Type.Low << "..";
}

TEST(Bounds, AgreeWithEachPairOfOperands) {
  for (Bounds Type : {Bounds{0, 15}, Bounds{-8, 7}}) {
    std::vector<Bounds> Operands = {{Type.Low, Type.High - 1, 2}, {1, 7, 3}};
    for (int64_t Low : valuesOf(Type))
      for (int64_t High : valuesOf({Low, Type.High}))
        if (High - Low < 5 || Low == Type.Low)
          Operands.push_back({Low, High});
    for (llvm::StringRef Operator :
         {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "min", "max"})
      for (Bounds Left : Operands)
        for (Bounds Right : Operands)
          ASSERT_NO_FATAL_FAILURE(
              compareWithEachPair(Operator, Left, Right, Type));
  }
}

TEST(Bounds, KnowTheTopBitOfTheWidestType) {
  Bounds Unsigned{0, INT64_MAX};
  Image Top = imageOf(">>", Unsigned, {63, 63}, Unsigned, true);
  EXPECT_EQ(Top.Range.High, 1);
  EXPECT_TRUE(Top.IsFilled);
}

} // namespace
} // namespace torch_tidy
