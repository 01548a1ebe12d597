#include "lib/domains/python/WrappedTests.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

Unwrapping::Unwrapping(const Trace &Seen, std::vector<StringRef> Names)
    : Ways(std::move(Names)) {
  DenseSet<const Activation *> Probing;
  for (const auto &Use : Seen.facts<AttributeUse>(Trace::Unguarded)) {
    if (!Use->Name || !is_contained(Ways, Use->Name->text()))
      continue;
    for (uint64_t Key : Use->Owner)
      Asked.insert({Use.Run, Key});
    if (Use->IsProbe)
      Probing.insert(Use.Run);
  }
  SmallVector<const Activation *> Pending;
  copy_if(Seen.activations(), std::back_inserter(Pending),
          [](const Activation *Run) { return !Run->F; });
  while (!Pending.empty())
    for (const Step &Taken : Pending.pop_back_val()->Steps)
      if (Taken.Callee && Unprobed.insert(Taken.Callee).second &&
          !Probing.contains(Taken.Callee))
        Pending.push_back(Taken.Callee);
}

bool Unwrapping::mayBeWrapped(const Found<PythonTypeTest> &Test) const {
  // A helper out of sight may be the one that unwraps.
  auto IsUnwrapped = [&](const PythonObject &One) {
    return One.IsFromUnseenHelper || is_contained(Ways, One.Attribute.text());
  };
  return any_of(Test->Objects, std::mem_fn(&PythonObject::IsFromOutside)) &&
         none_of(Test->Objects, IsUnwrapped) &&
         none_of(
             Test->Subject,
             [&](uint64_t Key) { return Asked.contains({Test.Run, Key}); }) &&
         (!Test->IsCallersSubject || Unprobed.contains(Test.Run));
}

/// Whether \p Path names a Python module class that no wrapper is an instance
/// of.
static bool isConcretePythonModule(StringRef Path) {
  StringRef Name = Path.rsplit('.').second;
  return (Path.starts_with("torch.nn.") || Path.starts_with("torch.ao.nn.") ||
          Path.starts_with("torchvision.models.")) &&
         !Name.empty() && isUpper(Name.front()) &&
         !Path.starts_with("torch.nn.utils.") && !Name.ends_with("Parameter") &&
         !Name.ends_with("Buffer") && !Name.ends_with("Parallel") &&
         Name != "Module";
}

static bool isConcreteModule(const PythonDomain &Python, Symbol Id) {
  const CppType &Class = Python.Code.type(Id);
  return Python.isModule(Id) &&
         (Class.IsProject || Class.Name.text().ends_with("Impl"));
}

std::vector<WrappedPythonTest>
findWrappedPythonTests(const PythonDomain &Python, const Trace &Seen) {
  // modules() visits what a wrapper holds as well as the wrapper.
  std::vector<StringRef> Ways{"_orig_mod", "module", "modules",
                              "named_modules"};
  for (const Wrapper &Own : Python.Options.Wrappers)
    Ways.push_back(Own.Unwrap);
  Unwrapping Subjects(Seen, std::move(Ways));
  auto NameOf = [&](const PythonObject &Type) {
    return isConcreteModule(Python, Type.TypeOfClass)
               ? Python.Code.type(Type.TypeOfClass).Name
           : isConcretePythonModule(Type.Path.text()) ? Type.Path
                                                      : Symbol();
  };
  std::vector<WrappedPythonTest> All;
  for (const auto &Test : Seen.facts<PythonTypeTest>())
    if (!Test->Types.empty() && Subjects.mayBeWrapped(Test) &&
        none_of(Test->Types,
                [&](const PythonObject &Type) { return NameOf(Type).empty(); }))
      All.push_back({Test.At->At, NameOf(Test->Types.front())});
  return All;
}

/// Calls that lead to \p Run, from \p Start if that is among its callers.
static const Trail *callsTo(const Trace &Seen, const Activation *Run,
                            const Function *Start) {
  const Trail *Calls = nullptr;
  while (Run->F != Start && !Seen.callers(*Run).empty()) {
    StepIn Call = Seen.callers(*Run).front();
    if (!Call.Run->F)
      break;
    Calls = intern(Trail{Call.At->At, Run->F, Calls});
    Run = Call.Run;
  }
  return Calls;
}

std::vector<WrappedCppTest> findWrappedCppTests(const PythonDomain &Python,
                                                const Trace &Seen) {
  const Program &Code = Python.Code;
  // A function that asks for the wrapper has a branch for it.
  DenseSet<std::pair<const Activation *, ObjectId>> Handled;
  for (const auto &[Test, Subject] : findTestRuns(Code, Seen, Trace::Unguarded))
    if (Python.wrapperOf(Test.Wanted->Id))
      for (const Examined::Object &Held : Subject->Objects)
        Handled.insert({Subject.Run, Held.Id});

  std::vector<WrappedCppTest> All;
  DenseSet<const Node *> Reported;
  for (const auto &[Test, Subject] :
       findTestRuns(Code, Seen, Trace::Supposed)) {
    bool IsCertain = Subject->Objects.size() == 1 && !Subject->MayBeOther;
    for (const Examined::Object &Held : Subject->Objects) {
      const Wrapper *Configured = Python.wrapperOf(Held.Class);
      if (!Configured || !isConcreteModule(Python, Test.Wanted->Id) ||
          Code.isA(Held.Class, Test.Wanted->Id) ||
          Handled.contains({Subject.Run, Held.Id}) ||
          (Subject->WasAskedForWrapper && !IsCertain) ||
          !Reported.insert(Test.Whole).second)
        continue;
      const Function *Wraps = Held.Made ? Held.Made->Made.F : nullptr;
      All.push_back(
          {Test.At, Test.Wanted->Name, Code.type(Held.Class).Name, Configured,
           Wraps,
           Held.Id & FromCaller ? callsTo(Seen, Subject.Run, Wraps) : nullptr});
    }
  }
  return All;
}

} // namespace torch_tidy
