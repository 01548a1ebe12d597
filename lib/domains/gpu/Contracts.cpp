#include "lib/domains/gpu/Contracts.h"
#include "lib/domains/gpu/Futures.h"
#include "lib/domains/gpu/Hooks.h"
#include "lib/domains/gpu/Trial.h"
#include "lib/link/Explorer.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

static bool isGroup(const Program &Code, const CppType &T) {
  return Code.findBase(T, "c10d::ProcessGroup") ||
         Code.findBase(T, "c10d::Backend") ||
         ((T.Is == CppType::Pointer || T.Is == CppType::Reference ||
           T.Name.text().ends_with("_ptr")) &&
          isGroup(Code, Code.argument(T)));
}

/// One size stands for that of every group. A wrapper and what it wraps are
/// taken to share theirs.
static bool usesSeveralGroups(const Program &Code, const HookContract &Hook) {
  DenseMap<Symbol, SmallDenseSet<Symbol, 2>> Members;
  DenseSet<Symbol> Others;
  size_t Most = 0;
  for (const Function *F : Hook.Parts)
    for (const Node &Next : F->Nodes) {
      if (!isGroup(Code, Code.type(Next.Type)))
        continue;
      const auto *Member = Next.as<node::Member>();
      const auto *Made = Next.as<node::Call>();
      if (Member && Code.findClass(Member->Class) &&
          Code.findClass(Member->Class)->IsClosure)
        continue;
      if (Member) {
        Members[Member->Class].insert(Member->Id);
        Most = std::max<size_t>(Most, Members[Member->Class].size());
      } else if (const auto *Variable = Next.as<node::Global>()) {
        Others.insert(Variable->Id);
      } else if (Made && Made->Is == node::Call::Direct &&
                 Code.callees(*Made).empty()) {
        auto IsOfGroup = [&](const Operand &Given) {
          return isGroup(Code, Code.type(Given.Type));
        };
        // One that chooses by its arguments may give any number.
        if (!(Made->Object && IsOfGroup(*Made->Object)) &&
            none_of(Made->Arguments, IsOfGroup)) {
          if (!Made->Arguments.empty())
            return true;
          Others.insert(Made->Name);
        }
      }
    }
  return Most + Others.size() > 1;
}

using Activations = SmallSetVector<const Activation *, 8>;

/// Adds the runs that those in \p All lead to.
static void addCallees(Activations &All) {
  for (size_t Next = 0; Next < All.size(); ++Next)
    for (const Step &Taken : All[Next]->Steps)
      if (Taken.Callee && Taken.When.isPossible())
        All.insert(Taken.Callee);
}

/// The Reducer runs a hook on the next bucket before this one's callbacks and
/// parseHookResult, which then find what that run has stored.
static const Cause *sharedBetweenBuckets(const Program &Code,
                                         const Activations &All) {
  DenseSet<Symbol> Written;
  Activations Later;
  for (const Activation *Run : All) {
    if (Run->F && Run->F->Header.Is == FunctionHeader::Constructor)
      continue;
    if (Run->F &&
        (Run->F->Header.Is == FunctionHeader::Lambda ||
         unqualified(Run->F->Header.Name.text()) == "parseHookResult"))
      Later.insert(Run);
    for (const Step &Taken : Run->Steps)
      if (const auto *Store = Taken.Fact ? Taken.Fact->as<Assigned>() : nullptr;
          Store && !Store->IsInitializer)
        Written.insert(Store->Field);
  }
  addCallees(Later);
  for (const Activation *Run : Later)
    for (const Node &Next : Run->F->Nodes) {
      const auto *Member = Next.as<node::Member>();
      const auto *Variable = Next.as<node::Global>();
      if (Member ? Written.contains(Member->Id) &&
                       Code.findBase(Code.type(Member->Class), HookInterface)
                 : Variable && Written.contains(Variable->Id))
        return Cause::of(Cause::Lost, Next.Where,
                         "the next bucket may have set this by then");
    }
  return nullptr;
}

static void listParts(const Program &Code, const Activation &Outside,
                      const Explorer &Runs, HookContract &Hook) {
  Activations All;
  All.insert(&Outside);
  addCallees(All);
  for (const Activation *Run : All) {
    if (Run->F)
      Hook.Parts.insert(Run->F);
    if (Run->IsAbandoned && Runs.matters(*Run->F))
      Hook.GivenUp = Run->F;
    for (const Step &Taken : Run->Steps)
      if (Taken.Fact && Taken.When.isPossible()) {
        if (Taken.Fact->as<Misconverted>())
          Hook.Faults.push_back({WrongGradients::Misread, Taken.At});
        else if (Taken.Fact->as<HookDoubt>() && !Hook.Doubt)
          Hook.Doubt = Taken.Fact->as<HookDoubt>()->Why;
      }
  }
  if (!Hook.Doubt)
    Hook.Doubt = sharedBetweenBuckets(Code, All);
}

/// Forgets the faults of scale that \p Why may explain.
static void excuse(HookContract &Hook, const Twine &Why) {
  erase_if(Hook.Faults, [](const WrongGradients &Wrong) {
    return Wrong.Is == WrongGradients::Misscaled ||
           Wrong.Is == WrongGradients::Unreduced;
  });
  if (Hook.Faults.empty())
    Hook.Doubt = Cause::of(Cause::Lost, Hook.RunHook->Header.Where, Why);
}

/// Code that runs a hook itself may do a part of its work, as the Reducer does
/// for the one that it uses when none is registered.
static void excuseParts(const Trace &Seen, const DenseSet<Symbol> &Registered,
                        MutableArrayRef<HookContract> All) {
  DenseSet<const Function *> Wrapped, Scalers;
  for (const HookContract &Hook : All)
    for (const Function *F : Hook.Parts)
      if (F != Hook.RunHook)
        Wrapped.insert(F);
  for (const auto &Scaling : Seen.facts<Scaled>(Trace::Unguarded))
    Scalers.insert(&Scaling.function());
  for (HookContract &Hook : All)
    if (!Hook.Faults.empty() && !Registered.contains(Hook.Hook->Id) &&
        (Wrapped.contains(Hook.RunHook) ||
         Hook.Hook->Name.text() == SummingHook ||
         any_of(Seen.activationsOf(*Hook.RunHook), [&](const Activation *Run) {
           return any_of(Seen.callers(*Run), [&](StepIn Call) {
             return Scalers.contains(Call.Run->F);
           });
         })))
      excuse(Hook, "it gives the mean only with the code that runs it");
}

static std::vector<HookContract> listHooks(const Program &Code,
                                           const DenseSet<Symbol> &Registered) {
  std::vector<HookContract> All;
  for (const Class *Hook : Code.classes()) {
    const CppType &T = Code.type(Hook->Id);
    const Function *RunHook =
        Code.findBase(T, HookInterface) ? runHookOf(Code, T.Id) : nullptr;
    // The classes that inherit a base's runHook speak for it.
    if (RunHook && (Registered.contains(T.Id) ||
                    none_of(drop_begin(Code.withDerived(T.Id)), [&](Symbol Id) {
                      return runHookOf(Code, Id) == RunHook;
                    })))
      All.push_back({&T, Hook->Where, RunHook});
  }
  // A back end may define the methods of libtorch's own classes.
  for (const Function *F : Code.functions())
    if (!Code.findClass(F->Header.ThisType) && isRunHook(Code, *F))
      All.push_back({&Code.type(F->Header.ThisType), F->Header.Where, F});
  return All;
}

std::vector<HookContract> judgeCommHooks(const Program &Code, Linker &Linked,
                                         const Rules &Meanings) {
  const Trace &Seen = Linked.trace();
  DenseSet<Symbol> Registered;
  for (const auto &Hook : Seen.facts<HookAttached>())
    Registered.insert(Hook->Classes.begin(), Hook->Classes.end());
  std::vector<HookContract> All = listHooks(Code, Registered);
  // An Explorer begins with a walk over the whole program.
  if (All.empty())
    return All;

  auto Counts = Seen.facts<RanksCounted>(Trace::Unguarded);
  Explorer Runs(Linked, Meanings, BucketTopic);
  for (HookContract &Own : All) {
    Runs.explore([&](Calls &Dispatch) {
      tryHook(Dispatch, Own);
      listParts(Code, Dispatch.Run.Log, Runs, Own);
    });
    if (usesSeveralGroups(Code, Own))
      excuse(Own, "it uses several process groups");
    if (any_of(Own.Faults, [&](const WrongGradients &Wrong) {
          return Wrong.OfMean.Power == 1 &&
                 any_of(Counts, [&](const auto &Test) {
                   return (Wrong.OfMean * Multiple::of(double(Test->Count)))
                       .isPlainPower();
                 });
        }))
      excuse(Own,
             "it divides by a constant that the world size is compared with");
    if (Own.GivenUp)
      Own.Doubt = Cause::of(Cause::Lost, Own.GivenUp->Header.Where,
                            "this function is too intricate to follow");
  }
  excuseParts(Seen, Registered, All);
  return All;
}

} // namespace torch_tidy
