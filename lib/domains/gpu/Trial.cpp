#include "lib/domains/gpu/Trial.h"
#include "lib/domains/gpu/Futures.h"
#include "lib/domains/gpu/Progress.h"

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

class Trial {
public:
  Trial(Calls &Dispatch, const CppType &Hook, const Function &RunHook)
      : Dispatch(Dispatch), Run(Dispatch.Run), RunHook(RunHook), Type(Hook),
        Object{Run.Memory.create({Hook.Id, /*IsRecord=*/true, /*IsExact=*/true,
                                  nullptr, Frame::madeByProject()})} {}

  void run(HookContract &Result) {
    Value This = Run.allocate(Object, Type.Id);
    Value Future = Run.each(
        Dispatch.run(RunHook, {This, Run.allocate(supposeBucket(Run))}),
        [&](const Datum &Address) {
          return Address.is<Pointer>() ? Run.load(Address) : Address;
        });
    if (Run.Here.isNever()) {
      Result.Doubt = here("runHook does not return");
    } else {
      judgeBorrowers(Run.load(lastBorrowerSlot(Run)));
      judge(tensorIn(Future, This));
    }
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

  /// The bucket, like the hook's variables, is gone once runHook returns.
  void judgeBorrowers(const Value &Last) {
    Run.each(Last, [&](const Datum &One) -> Value {
      const auto *Callback = One.as<Borrower>();
      if (!Callback)
        return {};
      judgeBorrowers(One.parts()[2]);
      return eachState(Run, One.parts()[0], [&](TaskState Own) {
        return eachState(Run, One.parts()[1], [&](TaskState Collective) {
          if (Collective == TaskState::Pending && !Callback->Local.empty() &&
              Run.Here.isPossible())
            Dangling.push_back({WrongGradients::Dangling,
                                Callback->Attached,
                                {},
                                {},
                                {},
                                Callback->Local});
          else if (Own != TaskState::Done)
            end(Cause::of(
                Cause::Lost, Callback->Attached.where(),
                "this callback may outlive what it captures by reference"));
          return Value();
        });
      });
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
    Result.Faults = Dangling;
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
  std::vector<WrongGradients> Dangling;
};

} // namespace

void tryHook(Calls &Dispatch, HookContract &Hook) {
  Trial(Dispatch, *Hook.Hook, *Hook.RunHook).run(Hook);
}

} // namespace torch_tidy
