#include "lib/support/Codec.h"
#include "lib/support/Finding.h"
#include <gtest/gtest.h>

using namespace torch_tidy;

static Finding sample() {
  Location Where{Symbol("src/net.cpp"), 3, 7, 40, 5};
  Finding Result{Symbol("torch-x"), Severity::Error, Where, "wrong"};
  Result.note("why");
  Result.Repair = Fix{"mend", true, {{Where, std::string("a\0b", 3)}}};
  return Result;
}

TEST(Codec, KeepsEveryField) {
  Finding Copy = llvm::cantFail(decode<Finding>(encode(sample())));
  EXPECT_EQ(Copy.Level, Severity::Error);
  EXPECT_EQ(Copy.Where.Length, 5u);
  EXPECT_EQ(Copy.Notes.at(0).Where.File, Symbol("src/net.cpp"));
  EXPECT_EQ(Copy.Repair->Edits.at(0).Text, std::string("a\0b", 3));
}

TEST(Codec, KeepsNegativeNumbers) {
  EXPECT_EQ(llvm::cantFail(decode<int64_t>(encode(int64_t{-2}))), -2);
}

TEST(Codec, RejectsEveryTruncation) {
  std::string Bytes = encode(sample());
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_TRUE(
        llvm::errorToBool(decode<Finding>(Bytes.substr(0, Size)).takeError()));
}
