#include "lib/config/Config.h"
#include "lib/support/Text.h"
#include "lib/yaml/Yaml.h"
#include "test/unit/Scratch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace torch_tidy;
using Names = std::vector<std::string>;

namespace {

class Configuration : public Scratch {
protected:
  Expected<Config> load(StringRef Text) {
    write(".torch-tidy.yaml", Text);
    return readConfig(path(".torch-tidy.yaml"),
                      {"torch-dynamic-attribute", "torch-untyped-hook"});
  }

  std::string mistake(StringRef Text) {
    return llvm::toString(load(Text).takeError());
  }

  bool matches(const std::string &Glob, StringRef File) {
    return matchesPath(Glob, Root.directory(), path(File));
  }
};

std::string utf16(StringRef Latin1, bool IsBigEndian) {
  std::string Bytes = IsBigEndian ? "\xFE\xFF" : "\xFF\xFE";
  for (char C : Latin1)
    Bytes += IsBigEndian ? std::string{'\0', C} : std::string{C, '\0'};
  return Bytes;
}

} // namespace

TEST_F(Configuration, ReadsEveryKey) {
  Config C = cantFail(load(R"(version: 1
checks: "*,-torch-untyped-hook"
exclude: ["third_party/**"]
severity: {torch-dynamic-attribute: error}
module-classes: ["::engine::Layer"]
models:
  - file: models/speech.pt
    bind: ["asr::Session::model_", "src/*.cpp", main.cpp, model]
    path: encoder
  - other.pt
gpu:
  entry-points: serve::run
  hook-names: [add_grad_callback]
  require-comm-hook: yes
wrappers: {class: Compiled, unwrap: original}
stand-ins: [{original: TreeSpec, stand-in: TracedTreeSpec}]
)"));
  EXPECT_EQ(C.Directory, Root.directory());
  EXPECT_EQ(C.Checks, "*,-torch-untyped-hook");
  EXPECT_EQ(C.Exclude, Names{"third_party/**"});
  EXPECT_EQ(C.Severities.at("torch-dynamic-attribute"), Severity::Error);
  EXPECT_EQ(C.ModuleClasses, Names{"engine::Layer"});
  const ModelBinding &Speech = C.Models.at(0);
  EXPECT_EQ(Speech.File, path("models/speech.pt"));
  EXPECT_EQ(Speech.Names, (Names{"asr::Session::model_", "model"}));
  EXPECT_EQ(Speech.Sources, (Names{"src/*.cpp", "main.cpp"}));
  EXPECT_EQ(Speech.Submodule, "encoder");
  EXPECT_EQ(Speech.DeclaredAt, path(".torch-tidy.yaml:7"));
  EXPECT_FALSE(Speech.BindsEverySource);
  EXPECT_TRUE(C.Models.at(1).BindsEverySource);
  EXPECT_EQ(C.Gpu.EntryPoints, Names{"serve::run"});
  EXPECT_EQ(C.Gpu.HookNames, Names{"add_grad_callback"});
  EXPECT_TRUE(C.Gpu.RequireCommHook);
  EXPECT_EQ(C.Wrappers.at(0).Unwrap, "original");
  EXPECT_EQ(C.StandIns.at(0).Substitute, "TracedTreeSpec");
}

TEST_F(Configuration, EmptyFileGivesTheDefaults) {
  for (StringRef Text : {"", "\xEF\xBB\xBF", "# nothing\n", "---\n", "gpu:\n"})
    EXPECT_EQ(cantFail(load(Text)).Checks, "*");
}

TEST_F(Configuration, ReadsFilesAsPeopleSaveThem) {
  StringRef Windows = "exclude:\r\n- a\r\n- b\r\n";
  for (const std::string &Text :
       Names{"\uFEFFexclude: [a, b]", "exclude:\r\n  - a\r\n  - b\r\n",
             "exclude:\r  - a\r  - b\r", "# caf\xE9\nexclude: [a, b] # \xFF\n",
             "---\nexclude: [a, b]\n...\n", utf16(Windows, false),
             utf16(Windows, true),
             "module-classes: &both [a, b]\nexclude: *both\n"})
    EXPECT_EQ(cantFail(load(Text)).Exclude, (Names{"a", "b"})) << Text;
}

TEST_F(Configuration, ReadsUtf16AsItReadsUtf8) {
  for (bool IsBigEndian : {false, true}) {
    EXPECT_EQ(cantFail(load(utf16("exclude: caf\xE9", IsBigEndian))).Exclude,
              Names{"café"});
    EXPECT_EQ(cantFail(load(utf16("\r\n", IsBigEndian))).Checks, "*");
    EXPECT_TRUE(holds(mistake(utf16("\r\nmodles: []\r\n", IsBigEndian)),
                      ":2: unknown key 'modles'"));
    EXPECT_TRUE(holds(mistake(utf16("exclude: \"a\r\n", IsBigEndian)),
                      "a closing quote is missing"));
  }
}

TEST_F(Configuration, ReplacesOnlyTheNamedPlace) {
  Config C = cantFail(load(R"(models:
  - {file: whole.pt, bind: [app::A::m], path: encoder}
  - {file: two.pt, bind: [app::A::m, B::m]}
)"));
  replaceBinding(C, {"new.pt", {"A::m"}, {}, false, "", "--model", 1});
  Names Left;
  for (const ModelBinding &Model : C.Models)
    Left.push_back(formatv("{0} {1} {2} {3}", sys::path::filename(Model.File),
                           make_range(Model.Names.begin(), Model.Names.end()),
                           Model.Precedence, Model.Submodule));
  EXPECT_EQ(Left, (Names{"two.pt B::m 0 ", "new.pt A::m 1 ",
                         "new.pt app::A::m 2 ", "new.pt app::A::m 2 encoder"}));
}

TEST_F(Configuration, NamesEachMistake) {
  for (auto [Text, Message] : std::vector<std::pair<StringRef, StringRef>>{
           {"\nmodles: []", ":2: unknown key 'modles'; did you mean 'models'?"},
           {"gpu:\n  hook_names: a", ":2: unknown key 'hook_names'; did you"},
           {"zzz: 1", "expected one of: version, checks,"},
           {"checks: torch-untyped-hok", "mean 'torch-untyped-hook'?"},
           {"checks: -torch-untyped-hook", "mean \"*,-torch-untyped-hook\"?"},
           {"checks: *,-torch-untyped-hook", "put a glob in quotes"},
           {"severity: {torch-untyped-hook: eror}", "did you mean 'error'?"},
           {"severity: error", "'severity' should hold keys and values"},
           {"exclude: a\nexclude: b", ":2: the key 'exclude' was already"},
           {"exclude: a, b", "write a list as [a, b]"},
           {"exclude: '[a'", "is not a valid glob"},
           {"exclude: a\\b", "separate folders with '/'"},
           {"exclude: !a", "'!a' is a YAML tag"},
           {"exclude: caf\xE9", "not UTF-8"},
           {"exclude: \"a\nchecks: b\n", "a closing quote is missing"},
           {"gpu:\n\thook-names: a", ":2: this line is indented with a tab"},
           {"gpu: {require-comm-hook: 2}", "should hold true or false"},
           {"models:\n- bind: a", ":2: 'file' is missing"},
           {"models:\n- file:\n\n  bind: a", ":2: 'file' should hold one"},
           {"models: [{file: a, bind: []}]", "'bind' is empty"},
           {"version: 2\nnew-key: 1", "upgrade torch-tidy"},
           {"exclude: a\n---\nexclude: b", "a second document"},
           {"exclude: &a [*a]", "inside the value that it names"},
           {"just some words", "the file should hold keys and values"},
           {"```yaml\nexclude: a\n```", ":1: this line is a Markdown fence"},
           {"checks:\u00A0a\nexclude: a", "no-break space"},
           {"exclude: [“a”]", "curly quote"},
           {"gpu:\n<<<<<<< ours\nexclude: a\n=======", "merge conflict"},
           {",", "stray ','"},
           {StringRef("a\0b", 3), "not a text file"}})
    EXPECT_TRUE(holds(mistake(Text), Message));
}

TEST_F(Configuration, RefusesWhatIsBeyondTheLimits) {
  for (size_t Depth : {65, 1000000})
    EXPECT_TRUE(
        holds(mistake(std::string(Depth, '[') + std::string(Depth, ']')),
              "deeper than the limit of 64"));
  EXPECT_TRUE(holds(mistake(std::string(MaxYamlBytes + 1, '#')), "32 MiB"));
  std::string Doubling = "a0: &a0 [x, x]\n";
  for (int I = 1; I < 40; ++I)
    Doubling += text("a{0}: &a{0} [*a{1}, *a{1}]\n", I, I - 1);
  EXPECT_TRUE(holds(mistake(Doubling), "aliases expand to more than"));
}

TEST_F(Configuration, FindsTheNearestFile) {
  write(".torch-tidy.yaml", "");
  write("a/.torch-tidy.yaml", "");
  EXPECT_EQ(findConfig(path("a/b/c")), path("a/.torch-tidy.yaml"));
  EXPECT_EQ(findConfig(path("b")), path(".torch-tidy.yaml"));
}

TEST_F(Configuration, MatchesPaths) {
  EXPECT_TRUE(matches("third_party/**", "third_party/a/b.h"));
  EXPECT_TRUE(matches("./third_party/", "third_party/a/b.h"));
  EXPECT_FALSE(matches("third", "third_party/b.h"));
  EXPECT_TRUE(matches("**/*.pb.cc", "a.pb.cc"));
  EXPECT_TRUE(matches("**/gen/*.{h,cc}", "a/b/gen/c.h"));
  EXPECT_FALSE(matches("src/*.cpp", "src/deep/a.cpp"));
  EXPECT_FALSE(matches("**", "/elsewhere/a.cpp"));
  EXPECT_TRUE(matchesPath({"../lib/*.h"}, path("src"), path("lib/a.h")));
  write("real/a.h", "");
  ASSERT_FALSE(sys::fs::create_link("real", path("link")));
  EXPECT_TRUE(matches("link/*.h", "real/a.h"));
}

TEST(CheckGlobs, TheLastMatchDecides) {
  EXPECT_TRUE(selectsCheck("-*, torch-*", "torch-a"));
  EXPECT_FALSE(selectsCheck("*,\n-torch-a", "torch-a"));
  EXPECT_FALSE(selectsCheck("torch-b", "torch-a"));
}

TEST(YamlScalar, ReadsBackTheSame) {
  for (StringRef Text : {"a.h", "", "null", "~", "no", "1", "a: b", "- a", "#",
                         "*a", " a ", "\"'\\", "a\n\tb\x01", "é\u00a0😀"}) {
    YamlFile File = cantFail(YamlFile::parse("k: " + yamlScalar(Text), "f"));
    EXPECT_EQ(File.root()["k"].text(), Text);
    cantFail(File.takeError());
  }
}
