#include "lib/codegen/CppType.h"
#include "lib/signature/SignatureYaml.h"
#include "lib/support/Text.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace torch_tidy;

TEST(NearestName, TakesTheFirstOfTheClosest) {
  EXPECT_EQ(nearestName("membr_12", {"member_1", "member_12", "member_13"}),
            "member_12");
  EXPECT_EQ(nearestName("rat", {"rate", "rats", "RAT", "rat"}), "RAT");
  EXPECT_EQ(nearestName("rat", {"rate", "rats", "cat"}), "rate");
  EXPECT_EQ(nearestName("aXb", {"ab", "aYb"}), "ab");
  EXPECT_EQ(nearestName("ab", {"cd", "ab_and_more"}), std::nullopt);
}

TEST(Definitions, FindMembersOfEachKind) {
  YamlFile File = cantFail(YamlFile::parse(R"(version: 1
root: a.M
types:
  a.M:
    kind: module
    attributes: {z: int, m: a.Pair}
    parameters: {y: Tensor, b: Tensor}
    buffers: {c: Tensor}
    methods: {run: "() -> int", init: "() -> int"}
  a.Pair:
    kind: named-tuple
    attributes: {second: int, first: int}
)",
                                           "model.yaml"));
  Signature Model = cantFail(readYamlSignature(File));
  for (const auto &[Name, Class] : Model.Definitions) {
    for (const Attribute &Each : Class.Attributes)
      EXPECT_EQ(Class.findAttribute(Each.Name), &Each) << Each.Name;
    for (const Method &Each : Class.Methods)
      EXPECT_EQ(Class.findMethod(Each.Name), &Each) << Each.Name;
    for (StringRef Absent : {"", "a", "n", "zz"})
      EXPECT_FALSE(Class.findAttribute(Absent) || Class.findMethod(Absent));
  }
  EXPECT_TRUE(Model.root().IsSorted);
}

TEST(CppType, NeedsNoModel) {
  auto Spelt = [](StringRef Text) {
    return cppType(cantFail(parseType(Text)));
  };
  EXPECT_EQ(Spelt("Dict[str, Tensor]"),
            "c10::Dict<std::string, torch::Tensor>");
  EXPECT_EQ(Spelt("Dict[str, List[int]]"),
            "std::map<std::string, std::vector<int64_t>>");
  EXPECT_EQ(Spelt("Optional[__torch__.Net]"), "std::optional<c10::IValue>");
}
