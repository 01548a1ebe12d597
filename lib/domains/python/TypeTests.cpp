#include "lib/domains/python/TypeTests.h"
#include "lib/domains/python/Users.h"
#include "lib/link/Frame.h"

using namespace llvm;

namespace torch_tidy {

static bool calls(const node::Call *Made, StringRef Scope, StringRef Name) {
  return Made && Made->Name.text() == Name && Made->Scope.text() == Scope;
}

static const Operand *firstOperand(const node::Call &Made) {
  return Made.Object              ? &*Made.Object
         : Made.Arguments.empty() ? nullptr
                                  : &Made.Arguments[0];
}

static bool isTypeidOfType(const Node &Item) {
  const auto *Made = Item.as<node::Call>();
  return calls(Made, "<language>", "typeid") && !firstOperand(*Made) &&
         !Made->TypeArguments.empty();
}

static std::optional<WrittenTest>
asComparison(const Program &Code, const Function &F, const Node &Whole) {
  const auto &Made = *Whole.as<node::Call>();
  if (Made.Arguments.size() + Made.Object.has_value() != 2)
    return std::nullopt;
  const Node *Asked = &sourceOf(F, firstOperand(Made)->Item),
             *Wanted = &sourceOf(F, Made.Arguments.back().Item);
  if (isTypeidOfType(*Asked))
    std::swap(Asked, Wanted);
  const auto *Examines = Asked->as<node::Call>();
  if (!isTypeidOfType(*Wanted) || !Examines || !firstOperand(*Examines))
    return std::nullopt;
  return WrittenTest{{&F, Wanted},
                     &Whole,
                     Asked,
                     &Code.type(Wanted->as<node::Call>()->TypeArguments[0]),
                     /*IsExact=*/true};
}

std::optional<WrittenTest> asTypeTest(const Program &Code, const Function &F,
                                      const Node &Whole) {
  const auto *Made = Whole.as<node::Call>();
  if (!Made)
    return std::nullopt;
  if (is_contained({"operator==", "operator!="}, Made->Name.text()))
    return asComparison(Code, F, Whole);
  // A cast to a reference insists, and does not ask. Only as<Linear>() sees
  // through the holder, as its result shows.
  if (!(calls(Made, "<language>", "dynamic_cast") && !Made->YieldsAddress) &&
      !calls(Made, "std", "dynamic_pointer_cast") &&
      !calls(Made, "torch::nn::Module", "as"))
    return std::nullopt;
  return WrittenTest{
      {&F, &Whole},
      &Whole,
      &Whole,
      &pointeeOf(Code, Code.type(Whole.Type), /*KeepsHolder=*/true)};
}

static void addObjects(Frame &Run, const Value &Subject, bool AsksForWrapper,
                       Examined &Seen, unsigned Depth = 0) {
  // An object keeps this mark through calls, and through the turns of a loop.
  static const Symbol Mark("<asked for a wrapper>");
  constexpr unsigned MaxDepth = 3;
  const PythonDomain &Python = Run.domain<PythonDomain>();
  Run.each(Subject, [&](const Datum &One) -> Value {
    if (One.is<Pointer>() && Depth < MaxDepth) {
      addObjects(Run, Run.load(One), AsksForWrapper, Seen, Depth + 1);
    } else if (const auto *Whole = One.as<Record>()) {
      Identity Is = Run.identityOf(*Whole);
      Seen.Objects.push_back({Whole->Object, Is.Type, Is.IsExact, Is.Made});
      if (Python.wrapperOf(Is.Type)) {
        Pointer Slot{Whole->Object, Mark};
        Seen.WasAskedForWrapper |=
            any_of(Run.load(Slot),
                   [](const Alternative &Held) { return Held.Is.is<Null>(); });
        if (AsksForWrapper)
          Run.store(Slot, Null{});
      }
    } else {
      Seen.MayBeOther |= !One.is<Null>();
    }
    return {};
  });
}

void examine(Frame &Run, const Value &Subject) {
  const PythonDomain &Python = Run.domain<PythonDomain>();
  if (Python.Options.Wrappers.empty() && Python.Options.StandIns.empty())
    return;
  std::optional<WrittenTest> Cast =
      asTypeTest(Run.Code, *Run.Now.F, *Run.Now.At);
  Examined Seen;
  addObjects(Run, Subject, Cast && Python.wrapperOf(Cast->Wanted->Id), Seen);
  Run.record(std::move(Seen));
}

std::vector<TestRun> findTestRuns(const Program &Code, const Trace &Seen,
                                  Trace::Standing Least) {
  DenseSet<const Function *> Scanned;
  DenseMap<const Node *, WrittenTest> Tests;
  std::vector<TestRun> Runs;
  for (const Found<Examined> &Subject : Seen.facts<Examined>(Least)) {
    const Function &F = Subject.function();
    if (Scanned.insert(&F).second)
      for (const Node &Next : F.Nodes)
        if (std::optional<WrittenTest> Test = asTypeTest(Code, F, Next))
          Tests[Test->Examines] = *Test;
    if (auto Test = Tests.find(Subject.At->At.At); Test != Tests.end())
      Runs.push_back({Test->second, Subject});
  }
  return Runs;
}

/// Whether only the test's success is used, and not a result of its type.
static bool isOnlyTested(const Program &Code, const Users &Uses,
                         const Node &Test) {
  const Node *User = Uses.userOf(Test);
  auto IsBool = [&](const Node &Item) {
    return Code.type(Item.Type).Is == CppType::Bool;
  };
  if (IsBool(Test) || !User)
    return IsBool(Test);
  const auto *Made = User->as<node::Call>();
  return IsBool(*User) &&
         (User->as<node::Convert>() || User->as<node::Binary>() ||
          (Made && Made->Function.empty() &&
           is_contained({"<convert>", "operator==", "operator!="},
                        Made->Name.text())));
}

/// The whole of the `&&` and `||` that \p Test is an operand of.
static const Node *conditionOf(const Program &Code, const Users &Uses,
                               const Node &Test) {
  const Node *Whole = &Test;
  for (const Node *Outer = &Test; Outer && !Outer->Type.empty();
       Outer = Uses.parentOf(*Outer))
    if (Outer->as<node::Choice>() && Code.type(Outer->Type).Is == CppType::Bool)
      Whole = Outer;
  return Whole;
}

static bool isOfModule(const PythonDomain &Python, const WrittenTest &Test) {
  const Program &Code = Python.Code;
  const CppType &Subject =
      Code.type(firstOperand(*Test.Examines->as<node::Call>())->Type);
  const CppType &Inner = pointeeOf(Code, Subject);
  // typeid(holder) == typeid(Linear) asks about the holder, and is right.
  return !heldByHolder(Code, Subject) &&
         (Python.isModule(Inner.Id) ||
          (Code.findBase(Inner, "torch::nn::AnyModule") &&
           Test.Examines->as<node::Call>()->Name.text() == "type_info"));
}

/// The call's name, past a `std::`. A baseline knows the finding by that text.
static Location nameOf(const Node &Test) {
  const auto &Made = *Test.as<node::Call>();
  Location Where = Test.Where;
  if (Made.Written.IsInMacro || Where.Length != Made.Scope.text().size() ||
      Made.Scope.text() != "std")
    return Where;
  unsigned Qualifier = StringRef("std::").size();
  return {Where.File, Where.Line, Where.Column + Qualifier,
          Where.Offset + Qualifier, unsigned(Made.Name.text().size())};
}

std::vector<HolderTest> findHolderTests(const PythonDomain &Python) {
  const Program &Code = Python.Code;
  std::vector<HolderTest> All;
  for (const Function *F : Code.functions()) {
    std::vector<WrittenTest> Tests;
    for (const Node &Next : F->Nodes)
      if (std::optional<WrittenTest> Test = asTypeTest(Code, *F, Next))
        Tests.push_back(*Test);
    if (Tests.empty())
      continue;
    Users Uses(*F);
    DenseSet<std::pair<const Node *, Symbol>> Tested;
    for (const WrittenTest &Test : Tests)
      Tested.insert({conditionOf(Code, Uses, *Test.Whole), Test.Wanted->Id});
    for (const WrittenTest &Test : Tests) {
      const CppType *Held = heldByHolder(Code, *Test.Wanted);
      // Beside a test for the held class, it is dead but harmless.
      if (Held && isOfModule(Python, Test) &&
          !Tested.contains({conditionOf(Code, Uses, *Test.Whole), Held->Id}))
        All.push_back({F, nameOf(*Test.At.At), Test.Wanted, Held,
                       isOnlyTested(Code, Uses, *Test.Whole)
                           ? Test.At.At->as<node::Call>()->Written.Type
                           : Location()});
    }
  }
  return All;
}

} // namespace torch_tidy
