#include "test/unit/Scratch.h"
#include "tool/audit/Audit.h"

using namespace llvm;
using namespace torch_tidy;

namespace {

/// An access of each status to a bound model, and one to another module.
class Unverified : public Scratch {
protected:
  Unverified() {
    analysed("a.cpp", "escape(name);\none two three four five");
    auto Add = [&](StringRef Word, AccessStatus Status, bool IsBound) {
      Result.Seen.Accesses.push_back(
          {at("a.cpp", Word), Status, {}, Word.str(), "", IsBound});
    };
    Add("one", AccessStatus::Unverified, true);
    Result.Seen.Accesses[0].Reason = "its name is handed to 'escape'";
    Result.Seen.Accesses[0].LostAt = at("a.cpp", "name");
    Add("two", AccessStatus::Computed, true);
    Add("three", AccessStatus::Verified, true);
    Add("four", AccessStatus::Typed, true);
    Add("five", AccessStatus::Unverified, false);
  }

  Outcome Result;
};

} // namespace

TEST_F(Unverified, FindingsSayWhereAndWhy) {
  std::vector<Finding> Found = unverifiedAccesses(Result.Seen);
  ASSERT_EQ(Found.size(), 2u);
  EXPECT_EQ(
      Found[0].Message,
      "the access to 'one' is not verified: its name is handed to 'escape'");
  ASSERT_EQ(Found[0].Notes.size(), 1u);
  EXPECT_EQ(Found[0].Notes[0].Where, at("a.cpp", "name"));
  EXPECT_EQ(Found[1].Where, at("a.cpp", "two"));
  EXPECT_TRUE(Found[1].Notes.empty());
}

TEST_F(Unverified, TheAuditSaysWhereAndWhy) {
  Audit Report(Result, &Unit, Root, {});
  EXPECT_TRUE(holds(toMarkdown(Report), "(lost at a.cpp:1)"));
  EXPECT_TRUE(
      holds(toHtml(Report),
            R"("bound":true,"lostAt":{"file":"a.cpp","line":1,"column":8})"));
}
