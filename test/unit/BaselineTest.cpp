#include "tool/report/Baseline.h"
#include "test/unit/Scratch.h"

using namespace llvm;
using namespace torch_tidy;

namespace {

class Baselines : public Scratch {
protected:
  std::string codeOf(StringRef Source, StringRef Name) {
    analysed("a.cpp", Source);
    Finding Found{Symbol("torch-x"), Severity::Warning, at("a.cpp", Name)};
    return identify(Found, Sources(&Unit, Root)).Code;
  }

  Expected<Baseline> load(StringRef Text) {
    write("baseline.yaml", Text);
    return readBaseline(path("baseline.yaml"));
  }
};

FindingIdentity entry(StringRef Code, StringRef Message,
                      StringRef Scope = "f") {
  return {"a.cpp", "torch-x", Scope.str(), Code.str(), Message.str()};
}

/// The fault that \p Caller causes by handing the helper `f` the name \p Name.
FindingIdentity blaming(StringRef Caller, StringRef Name,
                        StringRef Wording = "has no") {
  FindingIdentity Id =
      entry("attr(k)", ("net.pt " + Wording + " '" + Name + "'").str());
  Id.CallerFile = "b.cpp";
  Id.Caller = Caller.str();
  Id.Call = ("f(\"" + Name + "\")").str();
  return Id;
}

/// As baselines without callers list a fault in that helper.
Baseline withoutCallers() {
  return {{entry("attr(k)", "net.pt has no 'rat'"), 1}};
}

} // namespace

TEST_F(Baselines, CodeIgnoresLayoutAndComments) {
  EXPECT_EQ(codeOf("m.attr(\"a b\").toInt();", "attr"), "attr(\"a b\")");
  EXPECT_EQ(codeOf("m.attr /* ) */ (\r\n \"a b\" // x\r\n) + 1", "attr"),
            "attr(\"a b\")");
  EXPECT_EQ(codeOf("f(n.all () [ \")\" ], 2);", "all"), "all()[\")\"]");
  EXPECT_EQ(codeOf("d->at< A<unsigned  int> >(0)->x;", "at"),
            "at<A<unsigned int>>(0)");
  EXPECT_EQ(codeOf("Linear fc{nullptr};", "fc"), "fc");
  EXPECT_EQ(codeOf("hook([](int) { return 1; });", "hook"), "hook([](int)");
  EXPECT_EQ(codeOf("m.attr(", "attr"), "attr(");
}

TEST_F(Baselines, ReadsWhatItWrites) {
  Baseline Known{{entry("attr(\"a\\n\")", "it's: #1 {é}"), 2},
                 {entry("", "null", ""), 1},
                 {blaming("g", "rat"), 1},
                 {blaming("h", "rat"), 1}};
  Baseline Read = cantFail(load(toYaml(Known)));
  EXPECT_FALSE(Read < Known || Known < Read) << toYaml(Read);
  EXPECT_TRUE(cantFail(load(toYaml({}))).empty());
}

TEST_F(Baselines, NamesMistakes) {
  auto Mistake = [&](StringRef Text) {
    return llvm::toString(load(Text).takeError());
  };
  EXPECT_TRUE(holds(Mistake("version: 2"), "upgrade torch-tidy"));
  EXPECT_TRUE(holds(Mistake("findings:\n- {file: a, check: b}"),
                    ":2: an entry needs 'code' or 'message'"));
  EXPECT_TRUE(
      holds(Mistake("findings: {file: a, check: b, code: c, count: -1}"),
            "'count' should hold a whole number"));
}

TEST(TakeKnown, CountsCopies) {
  Baseline Known{{entry("a", "A"), 2}};
  EXPECT_EQ(takeKnown(Known, std::vector(3, entry("a", "A"))),
            (std::vector{true, true, false}));
  EXPECT_TRUE(Known.empty());
}

TEST(TakeKnown, AllowsTheCodeOrTheMessageToChange) {
  Baseline Known{
      {entry("a", "A"), 1}, {entry("b", "B"), 1}, {entry("c", "C"), 1}};
  EXPECT_EQ(takeKnown(Known, {entry("a", "reworded"), entry("edited", "B"),
                              entry("d", "D"), entry("c", "C", "elsewhere")}),
            (std::vector{true, true, false, false}));
  EXPECT_EQ(Known.size(), 1u);
}

TEST(TakeKnown, PrefersAnExactMatch) {
  Baseline Known{{entry("a", "A"), 1}};
  EXPECT_EQ(takeKnown(Known, {entry("a", "other"), entry("a", "A")}),
            (std::vector{false, true}));
}

TEST_F(Baselines, IdentifiesTheBlamedCall) {
  analysed("a.cpp", "m.attr(k);");
  analysed("b.cpp", "return get(m, \"rat\") + 1;");
  Finding Found{Symbol("torch-x"), Severity::Error, at("a.cpp", "attr")};
  Found.Blamed = Caller{Symbol("app::g"), at("b.cpp", "get")};
  FindingIdentity Id = identify(Found, Sources(&Unit, Root));
  EXPECT_EQ(Id.File + " " + Id.Code, "a.cpp attr(k)");
  EXPECT_EQ(Id.CallerFile + " " + Id.Caller + " " + Id.Call,
            "b.cpp app::g get(m,\"rat\")");
}

TEST(TakeKnown, HoldsEachCallerApart) {
  Baseline Known{{blaming("g", "rat"), 1}};
  EXPECT_EQ(takeKnown(Known, {blaming("h", "rat"), blaming("g", "gian")}),
            (std::vector{false, false}));
  EXPECT_EQ(takeKnown(Known, {blaming("g", "rat", "lacks")}),
            std::vector{true});
}

TEST(TakeKnown, SeesAnotherNameBehindTheSameCall) {
  Baseline Known{{blaming("g", "rat"), 1}};
  FindingIdentity Changed = blaming("g", "gian");
  Changed.Call = Known.begin()->first.Call;
  EXPECT_EQ(takeKnown(Known, {Changed}), std::vector{false});
}

TEST(TakeKnown, AnEntryWithoutACallerHoldsAllWithItsFault) {
  for (StringRef Wording : {"has no", "doesn't have"}) {
    Baseline Known = withoutCallers();
    EXPECT_EQ(takeKnown(Known, {blaming("a", "gian", Wording),
                                blaming("g", "rat", Wording),
                                blaming("h", "rat", Wording),
                                blaming("z", "rats", Wording)}),
              (std::vector{false, true, true, false}));
    EXPECT_TRUE(Known.empty());
  }
}

TEST(TakeKnown, AnEntryWithoutACallerHoldsNoOtherName) {
  Baseline Known = withoutCallers();
  EXPECT_EQ(takeKnown(Known, {blaming("g", "gian")}), std::vector{false});
}

TEST(TakeKnown, AnEntryWithoutACallerHoldsOnePlace) {
  Baseline Known = withoutCallers();
  FindingIdentity Twin = blaming("g", "rat");
  Twin.Offset = 40;
  EXPECT_EQ(takeKnown(Known, {blaming("g", "rat"), Twin}),
            (std::vector{true, false}));
}

TEST(Fingerprints, StayWithTheirCaller) {
  EXPECT_EQ(fingerprints({blaming("g", "rat")})[0],
            fingerprints({blaming("a", "rat"), blaming("g", "gian"),
                          blaming("g", "rat")})[2]);
}

TEST(SortAndMerge, KeepsOneFindingForEachCaller) {
  auto From = [](unsigned Offset) {
    Finding Found{Symbol("torch-x"), Severity::Error, {Symbol("a.cpp")}};
    Found.Blamed = Caller{Symbol("g"), {Symbol("b.cpp"), 1, 1, Offset}};
    return Found;
  };
  std::vector<Finding> Findings{From(9), From(3), From(9)};
  sortAndMerge(Findings);
  ASSERT_EQ(Findings.size(), 2u);
  EXPECT_EQ(Findings[0].Blamed.value_or(Caller()).Where.Offset, 3u);
}

TEST(Fingerprints, DifferBetweenCopies) {
  std::vector<std::string> Keys =
      fingerprints({entry("a", "A"), entry("a", "A")});
  EXPECT_NE(Keys[0], Keys[1]);
  EXPECT_EQ(Keys[0], fingerprints({entry("b", "B"), entry("a", "new")})[1]);
}
