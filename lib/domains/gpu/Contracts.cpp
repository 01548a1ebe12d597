#include "lib/domains/gpu/Contracts.h"
#include "lib/domains/gpu/Futures.h"
#include "lib/domains/gpu/Hooks.h"
#include "lib/domains/gpu/Progress.h"
#include "lib/link/Calls.h"
#include "lib/link/Explorer.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// How a hook ends on some of its paths. With neither, it gives the mean.
struct Ending {
  Condition When;
  Site Reduction;
  std::optional<WrongGradients> Wrong;
  const Cause *Doubt = nullptr;
};

/// Does with one hook what the Reducer does, and sees what comes of it.
class Trial {
public:
  Trial(Calls &Dispatch, const Class &Hook, const Function &RunHook)
      : Dispatch(Dispatch), Run(Dispatch.Run), RunHook(RunHook),
        Type(Run.Code.type(Hook.Id)),
        Object{Run.Memory.create({Hook.Id, /*IsRecord=*/true, /*IsExact=*/true,
                                  nullptr, Frame::madeByProject()})} {}

  void run(HookContract &Result) {
    Value This = Run.allocate(Object, Type.Id);
    Value Future = Run.each(
        Dispatch.run(RunHook, {This, Run.allocate(supposeBucket(Run))}),
        [&](const Datum &Address) {
          return Address.is<Pointer>() ? Run.load(Address) : Address;
        });
    if (Run.Here.isNever())
      Result.Doubt = here("runHook does not return");
    else
      judge(tensorIn(Future, This));
    conclude(Result);
  }

private:
  const Cause *here(const Twine &Why) const {
    return Cause::of(Cause::Lost, RunHook.Header.Where, Why);
  }

  /// A Future that is lost may be null too, and its loss says more.
  const Cause *noTensor() const { return here("it may give no tensor"); }

  /// Waits for \p Future, and parses its value.
  Value tensorIn(const Value &Future, const Value &This) {
    Value Held = Run.each(Future, [&](const Datum &One) -> Value {
      const auto *Whole = One.as<Record>();
      if (!Whole)
        return One;
      advanceTo(Run, Run.load(progressSlot(*Whole)));
      return Run.load(valueSlot(*Whole));
    });
    const CppType &Any = Run.Code.type(Symbol());
    if (std::optional<Value> Parsed =
            Dispatch.callMethod({This, &Type, Passing::ByReference},
                                "parseHookResult", Argument{Held, &Any}, Any))
      return *Parsed;
    if (hasOwnParser(Run.Code, Type.Id))
      return Run.Symbols.fresh(here("its parseHookResult is not followed"));
    return Run.each(Held, [&](const Datum &One) {
      auto Items = itemsOf(One);
      return Items && !Items->empty() ? Items->front().under(Run.Here) : One;
    });
  }

  /// What the hook keeps, it may finish on a later bucket.
  void loseWhatIsKept() {
    const Cause *Why = here("the hook keeps it for later");
    Run.lose(Object, Why);
    SmallVector<Symbol> Globals(
        make_first_range(Run.Memory[Run.globals()].Slots));
    for (Symbol Id : Globals)
      if (Run.Code.findGlobal(Id))
        Run.lose(Pointer{Run.globals(), Id}, Why);
  }

  void judge(const Value &Tensor) {
    Value Contents = contentsOf(Run, Tensor);
    loseWhatIsKept();
    Run.each(Tensor, [&](const Datum &One) {
      return Run.each(Contents, [&](const Datum &Held) -> Value {
        const auto *View = One.as<BucketTensor>();
        if (!View && !One.is<Unknown>())
          end(noTensor());
        else if (!Held.is<Gradients>())
          end(Run.causeOf(Held));
        else if (!isUnfinishedOrLocal(*Held.as<Gradients>()))
          judgeReduced(*Held.as<Gradients>(), View->Doubt);
        else
          Run.each(contentsOf(Run, One), [&](const Datum &Unkept) -> Value {
            judgeUnreduced(Unkept);
            return {};
          });
        return {};
      });
    });
  }

  static bool isUnfinishedOrLocal(const Gradients &Held) {
    return Held.IsRaced || !Held.Reduction.At;
  }

  void judgeReduced(const Gradients &Held, const Cause *OfView) {
    Multiple OfMean = Held.Scale * worldSize();
    WrongGradients Wrong{WrongGradients::Misscaled, Held.Reduction, OfMean,
                         Held.Scaling, Held.Discarded};
    if (Held.Is == Gradients::Absent)
      Wrong.Is = WrongGradients::Blank;
    else if (Held.Is == Gradients::Combined)
      Wrong.Is = WrongGradients::Combined;
    else if (Held.IsShard && Held.Cut.At)
      return end(here("only this rank's shard is reduced"));
    else if (Held.IsShard)
      Wrong.Is = WrongGradients::Shard;
    else if (!Held.IsScaleKnown || (!OfMean.Power && OfMean.isPlainPower()))
      return end(Held.Doubt ? Held.Doubt : OfView);
    else if (Held.HasNamedFactor && OfMean.Power == 1 &&
             OfMean.constant() < 1 && OfMean.constant() > 0)
      return end(Cause::of(Cause::Lost, Held.Scaling.where(),
                           "this constant may not be the world size"));
    fail(Held.Reduction, Wrong);
  }

  void judgeUnreduced(const Datum &Contents) {
    const auto *Held = Contents.as<Gradients>();
    if (!Held)
      return end(Run.causeOf(Contents));
    if (Held->IsRaced)
      return fail(Held->Reduction,
                  {WrongGradients::Unfinished, Held->Collective});
    if (Held->Reduction.At)
      return end(Held->Doubt);
    Run.each(Run.load(lastReducedSlot(Run)), [&](const Datum &Other) {
      return Run.each(contentsOf(Run, Other), [&](const Datum &Reduced) {
        if (const auto *Dropped = Reduced.as<Gradients>();
            Dropped && Dropped->Reduction.At)
          fail(Dropped->Reduction,
               {WrongGradients::Dropped, Dropped->Reduction});
        else if (Other.is<Null>() && Held->Is == Gradients::Own &&
                 Held->IsScaleKnown && Held->Scale.Power)
          fail({}, {WrongGradients::Unreduced, Held->Scaling});
        else
          end(here(Held->Is == Gradients::Own
                       ? "it may return this rank's own gradients"
                       : "it may return a new tensor"));
        return Value();
      });
    });
  }

  /// Ends the paths that are running; with the mean, unless there is a doubt.
  void end(const Cause *Doubt) {
    if (Run.Here.isPossible())
      Endings.push_back({Run.Here.inFact(), {}, {}, Doubt});
  }
  void fail(Site Reduction, const WrongGradients &Wrong) {
    if (Run.Here.isPossible())
      Endings.push_back({Run.Here.inFact(), Reduction, Wrong});
  }

  /// Whether, for some bucket, each path through \p Reduction ends wrongly. Two
  /// tests of lost values may agree, so a single such path may not exist.
  bool isAlwaysWrong(Site Reduction) {
    Condition Wrong, Other, HasRun = Condition::when(!Reduction.At);
    for (const Alternative &Next : Run.load(hasRunSlot(Run, Reduction)))
      if (Next.Is.is<Integer>())
        HasRun |= Next.When.inFact();
    for (const Ending &Next : Endings)
      (Next.Wrong ? Wrong : Other) |= Next.When & HasRun;
    auto IsLost = [&](VariableId Variable) {
      return Variable >= FirstOwnVariable &&
             Run.Symbols.causeOf(Variable)->Is != Cause::Input;
    };
    return Wrong.forSome(IsLost).meets(~Other.forSome(IsLost));
  }

  void conclude(HookContract &Result) {
    for (const Ending &Next : Endings)
      if (Next.Wrong && isAlwaysWrong(Next.Reduction))
        Result.Faults.push_back(*Next.Wrong);
      else if (!Result.Doubt || (Next.Doubt && Result.Doubt == noTensor()))
        Result.Doubt =
            Next.Wrong ? Cause::of(Cause::Lost, Next.Wrong->At.where(),
                                   "this gives no mean under a condition that "
                                   "is not followed")
                       : Next.Doubt;
    if (ConditionTable::fuel() <= 0) {
      Result.Faults.clear();
      Result.GivenUp = &RunHook;
    }
  }

  Calls &Dispatch;
  Frame &Run;
  const Function &RunHook;
  const CppType &Type;
  Record Object;
  std::vector<Ending> Endings;
};

} // namespace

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

std::vector<HookContract> judgeCommHooks(const Program &Code, Linker &Linked,
                                         const Rules &Meanings) {
  const Trace &Seen = Linked.trace();
  DenseSet<Symbol> Registered;
  for (const auto &Hook : Seen.facts<HookAttached>())
    Registered.insert(Hook->Classes.begin(), Hook->Classes.end());

  std::optional<Explorer> Runs;
  std::vector<HookContract> All;
  for (const Class *Hook : Code.classes()) {
    const Function *RunHook = Code.findBase(Code.type(Hook->Id), HookInterface)
                                  ? runHookOf(Code, Hook->Id)
                                  : nullptr;
    // The classes that inherit a base's runHook speak for it.
    if (!RunHook ||
        (!Registered.contains(Hook->Id) &&
         any_of(drop_begin(Code.withDerived(Hook->Id)),
                [&](Symbol Id) { return runHookOf(Code, Id) == RunHook; })))
      continue;
    if (!Runs)
      Runs.emplace(Linked, Meanings, BucketTopic);
    HookContract &Own = All.emplace_back(HookContract{Hook, RunHook});
    Runs->explore([&](Calls &Dispatch) {
      Trial(Dispatch, *Hook, *RunHook).run(Own);
      listParts(Dispatch.Run.Log, *Runs, Own);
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
