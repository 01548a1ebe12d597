#include "lib/domains/gpu/Contracts.h"
#include "lib/domains/gpu/Futures.h"
#include "lib/domains/gpu/Hooks.h"
#include "lib/domains/gpu/Trial.h"
#include "lib/link/Explorer.h"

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

static void listParts(const Activation &Outside, const Explorer &Runs,
                      HookContract &Hook) {
  SmallSetVector<const Activation *, 8> All;
  All.insert(&Outside);
  for (size_t Next = 0; Next < All.size(); ++Next)
    for (const Step &Taken : All[Next]->Steps)
      if (Taken.Fact && Taken.Fact->as<Misconverted>() &&
          Taken.When.isPossible())
        Hook.Faults.push_back({WrongGradients::Misread, Taken.At});
      else if (const Activation *Callee = Taken.Callee;
               Callee && Taken.When.isPossible() && All.insert(Callee)) {
        Hook.Parts.insert(Callee->F);
        if (Callee->IsAbandoned && Runs.matters(*Callee->F))
          Hook.GivenUp = Callee->F;
      }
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

  Explorer Runs(Linked, Meanings, BucketTopic);
  for (HookContract &Own : All) {
    Runs.explore([&](Calls &Dispatch) {
      tryHook(Dispatch, Own);
      listParts(Dispatch.Run.Log, Runs, Own);
    });
    if (usesSeveralGroups(Code, Own))
      excuse(Own, "it uses several process groups");
    if (Own.GivenUp)
      Own.Doubt = Cause::of(Cause::Lost, Own.GivenUp->Header.Where,
                            "this function is too intricate to follow");
  }
  excuseParts(Seen, Registered, All);
  return All;
}

} // namespace torch_tidy
