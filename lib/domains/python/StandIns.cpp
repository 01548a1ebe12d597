#include "lib/domains/python/StandIns.h"
#include "lib/domains/python/Bindings.h"
#include "lib/domains/python/WrappedTests.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

using ClassFilter = function_ref<bool(Symbol)>;

/// A class that \p F can return, and that \p IsWrong picks out; or none.
static Symbol wrongResultOf(const Program &Code, const Trace &Seen,
                            const Function &F, ClassFilter IsWrong) {
  Symbol Wrong;
  auto Consider = [&](Symbol Class) {
    if (Wrong.empty() && IsWrong(Class))
      Wrong = Class;
  };
  Consider(pointeeOf(Code, Code.type(F.Header.Returns)).Id);
  for (const Activation *Run : Seen.activationsOf(F))
    forEachInside(Run->Result, [&](const Datum &Part) {
      if (const auto *Whole = Part.as<Instance>())
        Consider(Whole->Class);
      else if (const auto *Object = Part.as<PythonObject>())
        for_each(Object->Classes, Consider);
    });
  return Wrong;
}

static std::vector<Escapes::Result>
findResults(const Program &Code, const Trace &Seen, ClassFilter IsWrong) {
  std::vector<Escapes::Result> All;
  for (const auto &Bound : Seen.facts<Exported>()) {
    // A class's own methods are meant to deal in it.
    if (Bound->Is == Exported::Operator || IsWrong(Bound->Class))
      continue;
    for (const Function *F : Bound->Callees)
      if (Symbol Wrong = wrongResultOf(Code, Seen, *F, IsWrong); !Wrong.empty())
        All.push_back({Bound.At->At, Bound->Name, Code.type(Wrong).Name});
  }
  return All;
}

/// The functions that test for a class that \p IsStandIn picks out, themselves
/// or in a helper.
static DenseSet<const Function *>
findAware(const Program &Code, const Trace &Seen, ClassFilter IsStandIn) {
  SmallVector<const Function *> Pending;
  DenseMap<const Function *, SmallVector<const Function *, 2>> Callers;
  for (const Function *F : Code.functions()) {
    for (const Function *Helper : Code.usedBy(*F))
      Callers[Helper].push_back(F);
    for (const Node &Next : F->Nodes)
      if (auto Test = asTypeTest(Code, *F, Next);
          Test && IsStandIn(Test->Wanted->Id))
        Pending.push_back(F);
  }
  for (const auto &Test : Seen.facts<PythonTypeTest>(Trace::Unguarded))
    for (const PythonObject &Type : Test->Types)
      if (IsStandIn(Type.TypeOfClass))
        Pending.push_back(&Test.function());
  DenseSet<const Function *> Aware;
  while (!Pending.empty())
    if (const Function *Next = Pending.pop_back_val();
        Aware.insert(Next).second)
      append_range(Pending, Callers[Next]);
  return Aware;
}

Escapes findEscapes(const Program &Code, const Trace &Seen,
                    const StandIn &Pair) {
  auto IsStandIn = [&](Symbol Id) {
    return derivesFromNamed(Code, Id, Pair.Substitute);
  };
  DenseSet<const Function *> Aware = findAware(Code, Seen, IsStandIn);
  Escapes All{{}, findResults(Code, Seen, IsStandIn)};
  auto Consider = [&](Site At, Symbol Wanted, bool IsExact) {
    Symbol Name = Code.type(Wanted).Name;
    // A stand-in that derives from its original passes all but typeid.
    if (!Name.empty() && namesEntity(Pair.Original, Name.text()) &&
        !Aware.contains(At.F) &&
        (IsExact || none_of(Code.withDerived(Wanted), IsStandIn)))
      All.Tests.push_back({At, Name});
  };
  for (const auto &[Test, Subject] : findTestRuns(Code, Seen, Trace::Supposed))
    if (Subject->MayBeOther ||
        any_of(Subject->Objects, [&](const Examined::Object &Held) {
          return !Held.IsExact || IsStandIn(Held.Class);
        }))
      Consider(Test.At, Test.Wanted->Id, Test.IsExact);
  for (const auto &Test : Seen.facts<PythonTypeTest>())
    Consider(Test.At->At, Test->wantedClass(), /*IsExact=*/false);
  return All;
}

Escapes findBoundModuleEscapes(const Program &Code, const Trace &Seen) {
  DenseSet<Symbol> Bound;
  for (const auto &Binding : Seen.facts<BoundModule>())
    Bound.insert(Binding->Class);
  if (Bound.empty())
    return {};
  auto IsBound = [&](Symbol Id) { return !Id.empty() && Bound.contains(Id); };
  Escapes All{{}, findResults(Code, Seen, IsBound)};
  Unwrapping Subjects(Seen, {"cpp_module"});
  for (const auto &Test : Seen.facts<PythonTypeTest>())
    if (IsBound(Test->wantedClass()) && Subjects.mayBeWrapped(Test))
      All.Tests.push_back({Test.At->At, Code.type(Test->wantedClass()).Name});
  return All;
}

} // namespace torch_tidy
