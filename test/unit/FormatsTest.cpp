#include "tool/report/Formats.h"
#include "test/unit/Scratch.h"

using namespace llvm;
using namespace torch_tidy;

namespace {

/// One finding whose path, source and message all need escaping.
class Formats : public Scratch {
protected:
  std::string print(void (*Format)(raw_ostream &, const RunReport &)) {
    const char *File = "a,b é.cpp";
    write(".git", "");
    analysed(File, "gpu();\r\n\t/*😀\xE9*/ m.attr(1);\r\n");
    Finding Found{Symbol("torch-x"), Severity::Error, at(File, "attr"),
                  "<b> & 5%\n::error::\x1B {0} [a](1)"};
    Found.Notes = {{at(File, "gpu"), "from here", /*IsStep=*/true}};
    Found.Repair = Fix{"use x", false, {{at(File, "attr(1)"), "x"}}};
    Sources Files(&Unit, Root);
    std::string Text;
    raw_string_ostream OS(Text);
    Format(OS, {Root, Files, {Unit.MainFile}, {{Found, "key"}}, {"no\nmodel"}});
    return Text;
  }

  /// The JSON on one line, with sorted keys.
  std::string printCompact(void (*Format)(raw_ostream &, const RunReport &)) {
    return formatv("{0}", cantFail(json::parse(print(Format))));
  }
};

} // namespace

TEST_F(Formats, Text) {
  std::string Text = print(printText);
  EXPECT_TRUE(holds(Text, "a,b é.cpp:2:14: error: <b> & 5%<U+000A>::error::"
                          "<U+001B> {0} [a](1) [torch-x]\n"
                          "    2 |     /*😀<E9>*/ m.attr(1);\n"
                          "      |                  ^~~~\n"));
  EXPECT_TRUE(holds(Text, "a,b é.cpp:1:1: note: from here\n    1 | gpu();\n"));
  EXPECT_TRUE(holds(Text, "a,b é.cpp:2:14: note: unsafe fix: use x\n"
                          "    + |     /*😀<E9>*/ m.x;\n"));
}

TEST_F(Formats, Json) {
  std::string Text = printCompact(printJson);
  EXPECT_TRUE(holds(Text, R"x("<b> & 5%\n::error::\u001b {0} [a](1)")x"));
  EXPECT_TRUE(holds(Text, R"("length":7,"line":2,"offset":21,"text":"x")"));
  EXPECT_TRUE(holds(Text, R"("problems":["no\nmodel"])"));
}

TEST_F(Formats, Sarif) {
  std::string Text = printCompact(printSarif);
  EXPECT_TRUE(holds(Text, R"({"uri":"a%2Cb%20%C3%A9.cpp"},"region":{)"
                          R"("endColumn":16,"endLine":2,"startColumn":12,)"));
  EXPECT_TRUE(holds(Text, R"x({{0}} \\[a\\](1)")x"));
  EXPECT_TRUE(holds(Text, R"("threadFlows":[{"locations":[{"location":)"
                          R"({"message":{"text":"from here"})"));
  EXPECT_TRUE(holds(Text, R"("executionSuccessful":false)"));
}

TEST_F(Formats, GitHub) {
  EXPECT_EQ(print(printGitHub),
            "::error title=torch-tidy::no%0Amodel\n"
            "::error file=a%2Cb é.cpp,line=2,endLine=2,col=12,endColumn=16,"
            "title=torch-x::<b> & 5%25<U+000A>::error::<U+001B> {0} [a](1)"
            "%0Aa,b é.cpp:1:1: note: from here%0Aunsafe fix: use x\n");
}

TEST_F(Formats, GitLab) {
  EXPECT_TRUE(holds(printCompact(printGitLab),
                    R"("fingerprint":"key","location":{"lines":{"begin":2},)"
                    R"("path":"a,b é.cpp"},"severity":"critical")"));
}

TEST_F(Formats, JUnit) {
  std::string Text = print(printJUnit);
  EXPECT_TRUE(holds(Text, R"(tests="2" failures="1" errors="1")"));
  EXPECT_TRUE(holds(Text, R"(message="&lt;b&gt; &amp; 5%&#10;::error::)"
                          "&lt;U+001B&gt;"));
}
