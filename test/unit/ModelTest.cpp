#include "lib/codegen/CppText.h"
#include "lib/formats/torchscript/Declarations.h"
#include "lib/signature/TypeRules.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace torch_tidy;
using llvm::cantFail;

static Fit fit(const char *Declared, const char *Given,
               Use As = Use::Argument) {
  return accepts({}, cantFail(parseType(Declared)), cantFail(parseType(Given)),
                 As);
}

// What test/model/rules.test cannot offer: types that are not fully known.
TEST(TypeRules, DoubtGivesMaybe) {
  EXPECT_EQ(fit("Tensor", "Optional[Tensor]"), Fit::Maybe);
  EXPECT_EQ(fit("int", "number"), Fit::Maybe);
  EXPECT_EQ(fit("int", "Any"), Fit::Maybe);
  EXPECT_EQ(fit("List[int]", "List[Unknown]"), Fit::Maybe);
  EXPECT_EQ(fit("List[Optional[int]]", "List[Unknown]"), Fit::Maybe);
  EXPECT_EQ(fit("Stream", "int"), Fit::Maybe);
  EXPECT_EQ(fit("Tuple[int, int]", "Tuple[int, Optional[int]]"), Fit::Maybe);
}

TEST(TypeRules, OnePartCanRuleOut) {
  EXPECT_EQ(fit("Tensor", "List[Unknown]"), Fit::Never);
  EXPECT_EQ(fit("Tensor", "Optional[int]"), Fit::Never);
  EXPECT_EQ(fit("Tuple[int, int]", "Tuple[Unknown, str]"), Fit::Never);
  EXPECT_EQ(fit("Dict[str, int]", "Dict[int, Unknown]", Use::Attribute),
            Fit::Never);
}

TEST(TypeRules, SpellingDoesNotMatter) {
  EXPECT_EQ(fit("List[Optional[int]]", "List[Union[None, int]]"), Fit::Always);
}

TEST(TypeRules, LiteInterpreterIsHeldToElementsButNotUnions) {
  EXPECT_EQ(fit("List[float]", "List[int]", Use::LiteArgument), Fit::Never);
  EXPECT_EQ(fit("Union[int, str]", "float", Use::LiteArgument), Fit::Maybe);
  EXPECT_EQ(fit("float", "int", Use::LiteArgument), Fit::Never);
}

/// The keys of a method with \p Body, or "?" if they are not proved.
static std::string keysOf(const std::string &Body) {
  std::string Source = R"(class M(Module):
  inner : a.M2
  def f(self, given: Dict[str, int], key: str) -> Dict[str, int]:
)";
  for (llvm::StringRef Line : llvm::split(Body, ';'))
    Source += "    " + Line.str() + "\n";
  Source += R"(class M2(Module):
  def forward(self) -> Dict[str, int]:
    return {"inner": 1}
)";
  Script Code;
  cantFail(parseDeclarations("a", Source, Code));
  findResultKeys(Code);
  const auto &Keys = Code.Declared.Definitions["a.M"].Methods[0].ResultKeys;
  return Keys ? llvm::join(*Keys, " ") : "?";
}

TEST(ResultKeys, FollowsAliasesAndSubmodules) {
  EXPECT_EQ(keysOf(R"(d = {"a": 1};e = d;torch._set_item(e, "b", 2);return d)"),
            "a b");
  EXPECT_EQ(keysOf(R"(d = {"a:,}": 1};n = d["a"];return d)"), "a:,}");
  EXPECT_EQ(keysOf("inner = self.inner;return (inner).forward()"), "inner");
}

TEST(ResultKeys, GivesUpWhereAKeyCouldBeAdded) {
  for (const char *Body : {
           "return given",
           "return self.cache",
           "return {key: 1}",
           "return {CONSTANTS.c0: 1}",
           "return (self).f(given, key, )",
           "d = {};_0 = torch.update(d, given);return d",
           "d = {};_0 = torch.setdefault(d, key, 1);return d",
           "d = {};self.cache = d;return d",
           "d = {};all = [d];return d",
           "d = {};e = d;torch._set_item(e, key, 2);return d",
           "d = {};if flag:;  d, n = given, 1;return d",
           "d = {};if flag:;  n, d = 1, given;return d",
           "d = {};n, e = 1, d;return d",
       })
    EXPECT_EQ(keysOf(Body), "?") << Body;
}

TEST(CppScope, KeepsNamesApartAndLetsExactOnesChooseFirst) {
  std::vector<std::string> Expected{"a_b_2", "a_b", "new_2", "new_",
                                    "_0",    "X",   "_"};
  EXPECT_EQ(CppScope().claimAll({"a-b", "a_b", "new", "new_", "0", "_X", ""}),
            Expected);
}
