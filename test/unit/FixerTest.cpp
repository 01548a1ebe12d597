#include "tool/fix/Fixer.h"
#include "test/unit/Scratch.h"
#include "tool/fix/Diff.h"
#include "tool/fix/Files.h"
#include <csignal>
#include <sys/resource.h>

using namespace llvm;
using namespace torch_tidy;
namespace fs = llvm::sys::fs;
using States = std::vector<FixState>;

namespace {

class Fixer : public Scratch {
protected:
  Edit replace(StringRef File, StringRef Old, StringRef New) {
    return {at(File, Old), New.str()};
  }

  Edit insert(StringRef File, StringRef Before, StringRef New) {
    Edit Result = replace(File, Before, New);
    Result.Range.Length = 0;
    return Result;
  }

  FixPlan apply(ArrayRef<std::vector<Edit>> EditsOfEach) {
    std::vector<Fix> Fixes;
    for (const std::vector<Edit> &Edits : EditsOfEach)
      Fixes.push_back({"", true, Edits});
    return applyFixes(to_vector_of<const Fix *>(make_pointer_range(Fixes)),
                      Sources(&Unit, Root));
  }

  size_t fileCount() {
    std::error_code Problem;
    size_t Count = 0;
    for (fs::directory_iterator I(Root.directory(), Problem), End; I != End;
         I.increment(Problem))
      ++Count;
    return Count;
  }

  std::string diff(ArrayRef<Edit> Edits) {
    std::string Patch;
    raw_string_ostream OS(Patch);
    printDiff(OS, "a", read("a"), Edits);
    return Patch;
  }
};

} // namespace

TEST_F(Fixer, KeepsEveryOtherByteAndThePermissions) {
  analysed("100%/a", "\xEF\xBB\xBF// caf\xE9\r\n\told  ;\r\nend");
  ASSERT_FALSE(fs::setPermissions(path("100%/a"), fs::perms(0751)));
  EXPECT_EQ(apply({{replace("100%/a", "old", "newer")}}).States,
            States{FixState::Applied});
  EXPECT_EQ(read("100%/a"), "\xEF\xBB\xBF// caf\xE9\r\n\tnewer  ;\r\nend");
  EXPECT_EQ(*fs::getPermissions(path("100%/a")), 0751);
}

TEST_F(Fixer, AppliesASharedEditOnce) {
  analysed("a.h", "struct S {};");
  analysed("a.cpp", "x y z");
  Edit Member = insert("a.h", "}", "int m;");
  apply({{Member, replace("a.cpp", "x", "m")},
         {Member, replace("a.cpp", "y", "m")},
         {insert("a.h", "}", "int n;"), replace("a.cpp", "z", "n")}});
  EXPECT_EQ(read("a.h"), "struct S {int m;int n;};");
  EXPECT_EQ(read("a.cpp"), "m m n");
}

TEST_F(Fixer, SkipsAllOfAConflictingFix) {
  analysed("a", "one two three");
  FixPlan Plan =
      apply({{replace("a", "one two", "1"), insert("a", "three", "f(")},
             {replace("a", "three", "3"), replace("a", "two", "2")},
             {insert("a", "two", "inside")},
             {insert("a", "three", "g(")}});
  EXPECT_EQ(Plan.States, (States{FixState::Applied, FixState::Conflict,
                                 FixState::Conflict, FixState::Conflict}));
  EXPECT_EQ(read("a"), "1 f(three");
}

TEST_F(Fixer, LeavesAllOfAFixThatTouchesAReadOnlyFile) {
  analysed("a", "x y");
  analysed("b", "x");
  ASSERT_FALSE(fs::setPermissions(path("b"), fs::all_read));
  FixPlan Plan = apply({{replace("a", "x", "1"), replace("b", "x", "1")},
                        {replace("a", "y", "2")}});
  EXPECT_EQ(Plan.States, (States{FixState::Blocked, FixState::Applied}));
  EXPECT_EQ(Plan.Obstacles.at(Symbol("b")), "the file is read-only");
  EXPECT_EQ(read("a") + read("b"), "x 2x");
  EXPECT_EQ(fileCount(), 2u);
}

TEST_F(Fixer, LeavesAFileThatChangedAfterItWasFirstRead) {
  analysed("a", "old");
  Fix Repair{"", true, {replace("a", "old", "new")}};
  Sources Files(&Unit, Root);
  ASSERT_TRUE(Files.find(Symbol("a")));
  write("a", "odd");
  EXPECT_EQ(applyFixes(&Repair, Files).Obstacles.at(Symbol("a")),
            "the file has changed since it was analysed");
  EXPECT_EQ(read("a"), "odd");
  EXPECT_EQ(fileCount(), 1u);
}

TEST_F(Fixer, LeavesAFileThatChangedBetweenTwoUnits) {
  analysed("a", "old");
  Unit.Files.push_back({Symbol("a"), 1});
  EXPECT_EQ(apply({{replace("a", "old", "new")}}).States,
            States{FixState::Blocked});
}

TEST_F(Fixer, WritesThroughASymbolicLinkButNotAHardOne) {
  write("real", "");
  ASSERT_FALSE(fs::create_link("real", path("soft")));
  analysed("soft", "old");
  analysed("hard", "old");
  ASSERT_FALSE(fs::create_hard_link(path("hard"), path("twin")));
  FixPlan Plan =
      apply({{replace("soft", "old", "new")}, {replace("hard", "old", "new")}});
  EXPECT_TRUE(fs::is_symlink_file(path("soft")));
  EXPECT_EQ(read("real") + read("hard"), "newold");
  EXPECT_TRUE(holds(Plan.Obstacles.at(Symbol("hard")), "hard links"));
}

TEST_F(Fixer, LeavesTheFileWhenThereIsNoRoom) {
  analysed("a", "old");
  rlimit Usual;
  getrlimit(RLIMIT_FSIZE, &Usual);
  rlimit Tight{4, Usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &Tight);
  FixPlan Plan = apply({{replace("a", "old", "much longer")}});
  setrlimit(RLIMIT_FSIZE, &Usual);
  EXPECT_EQ(Plan.Obstacles.at(Symbol("a")), "File too large");
  EXPECT_EQ(read("a"), "old");
  EXPECT_EQ(fileCount(), 1u);
}

TEST_F(Fixer, AnInterruptLeavesNoTrace) {
  write("a", "old");
  auto Interrupt = [&] {
    auto Staged = cantFail(StagedFile::create(path("a"), "new"));
    std::raise(SIGTERM);
  };
  EXPECT_EXIT(Interrupt(), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(read("a"), "old");
  EXPECT_EQ(fileCount(), 1u);
}

TEST_F(Fixer, DiffCountsLinesAcrossHunks) {
  write("a", "1\n2\n3\n4\n5\n6\n7\n8\n9\r\nend");
  EXPECT_EQ(diff({insert("a", "2", "new\n"), replace("a", "end", "END")}),
            "--- a/a\n+++ b/a\n"
            "@@ -1,4 +1,5 @@\n 1\n+new\n 2\n 3\n 4\n"
            "@@ -7,4 +8,4 @@\n 7\n 8\n 9\r\n"
            "-end\n\\ No newline at end of file\n"
            "+END\n\\ No newline at end of file\n");
}

TEST_F(Fixer, DiffJoinsLines) {
  write("a", "f(\n  x);\ng();\n");
  EXPECT_EQ(diff({replace("a", "\n  ", ""), replace("a", "x", "y")}),
            "--- a/a\n+++ b/a\n@@ -1,3 +1,2 @@\n-f(\n-  x);\n+f(y);\n g();\n");
}
