#include "lib/formats/torchscript/Declarations.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace torch_tidy;

/// The steps of a method with these lines, joined by semicolons.
static std::string stepsOf(const std::vector<std::string> &Lines) {
  std::string Source = "class M(Module):\n  def f(self) -> Tensor:\n    " +
                       llvm::join(Lines, "\n    ");
  Script Code;
  llvm::cantFail(parseDeclarations("a", Source, Code));
  findSteps(Code);
  return llvm::join(Code.Declared.Definitions["a.M"].Methods[0].Steps, "; ");
}

TEST(Steps, AreOneLineEach) {
  EXPECT_EQ(stepsOf({"a : List[int] = f(x,", "  \"b  =  c\", d=1)", "g(a, e=2)",
                     "return a"}),
            "a = f(x, \"b  =  c\", d=1); _ = g(a, e=2); return a");
  EXPECT_EQ(stepsOf({"a, b, = x", "c, = y"}), "a, b = x; c = (y)[0]");
  EXPECT_EQ(stepsOf({"returned = m.___torch_mangle_3.relu"}),
            "returned = m.relu");
}

TEST(Steps, ListWhatABlockChanges) {
  EXPECT_EQ(stepsOf({"if c:", "  a = x", "else:", "  for i in range(n):",
                     "    a, b = g(torch.add_(x, 1), torch.__not__(y))",
                     "with m as w:", "  torch.append(list, a)",
                     "if c:", "  pass", "return a"}),
            "a, i, b, x = ...; w, list = ...; return a");
}

TEST(Steps, AreEmptyIfTheyWouldMislead) {
  for (const char *Line :
       {"return x", "self.a = x", "setattr(self, \"0\", x)",
        "a = torch.unsqueeze_(x, 0)", "a = torch.add(x, x, out=y)"})
    EXPECT_EQ(stepsOf({"if c:", std::string("  ") + Line, "return x"}), "")
        << Line;
  EXPECT_EQ(stepsOf({"self.a = x", "return x"}), "");
  EXPECT_NE(stepsOf(std::vector<std::string>(2000, "a = x")), "");
  EXPECT_EQ(stepsOf(std::vector<std::string>(2001, "a = x")), "");
}
