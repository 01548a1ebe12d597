#include "lib/link/Verifier.h"
#include "lib/link/HiddenGuards.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

constexpr StringLiteral Unbound = "no model is bound to this module",
                        Undecided = "it runs under a condition that the "
                                    "analysis cannot decide",
                        Unseen = "a name, an argument or a type is not known",
                        Unreached = "no caller reaches it with a bound model";

uint8_t Verifier::caughtAround(const Site &At, const Frame &Where) const {
  uint8_t Caught = At.Caught;
  if (!Where.Via || Where.Via->Is == Call::Mention)
    Caught |= CaughtByInvoker.lookup(Where.F.Header.Id);
  return Where.Via ? Caught | caughtAround(Where.Via->At, *Where.Caller)
                   : Caught;
}

void Verifier::findInvokers() {
  Evaluator &Values = worldOf(nullptr);
  for (In<Event> Invoked : Code.events(Event::IndirectCall))
    for (const Frame *Where : Code.contexts(*Invoked.F))
      for (const Candidate &Callee : Values.evaluate(Invoked->Subject, *Where))
        if (Callee.Is == Candidate::Callable) {
          // A probe round the call protects it as a handler would.
          uint8_t Caught = Values.truth(Invoked->At.Guard, *Where).AboutModel
                               ? uint8_t(AnyException)
                               : caughtAround(Invoked->At, *Where);
          CaughtByInvoker[Callee.Text] |= Caught;
        }
}

Verifier::Verifier(const Project &Code, const Models &Bound,
                   const Layouts &Modules)
    : Code(Code), Bound(Bound), Modules(Modules), Added(Code, Bound) {
  findInvokers();
}

Evaluator &Verifier::worldOf(const BoundModel *Model) {
  World Assumed{Model};
  Assumed.Added = &Added;
  Assumed.Modules = &Modules;
  return Worlds.try_emplace(Model, Code, Bound, Assumed).first->second;
}

bool Verifier::isScriptAccess(const Value &Term) {
  return Term.Is >= Op::Attribute && Term.Is <= Op::Element;
}

ArrayRef<const Access *> Verifier::dependents(const Function &F,
                                              const Access &Made) {
  if (Indexed.try_emplace(&F).second)
    for (const Access &User : F.Accesses) {
      if (!is_contained({Op::Invoke, Op::Convert, Op::Element, Op::Downcast,
                         Op::ExactCast},
                        F[User.Result].Is))
        continue;
      SmallDenseSet<ValueId> Seen;
      for (SmallVector<ValueId> Pending{F[User.Result].A}; !Pending.empty();) {
        ValueId Id = Pending.pop_back_val();
        if (!Seen.insert(Id).second)
          continue;
        if (const Access *Source = F.accessOf(Id)) {
          // Round a loop, an access may depend on a later one.
          if (Source < &User)
            Dependents[Source].push_back(&User);
        } else if (F[Id].Is == Op::Either || F[Id].Is == Op::Carried)
          Pending.append({F[Id].A, F[Id].B});
        else if (F[Id].Is == Op::When)
          Pending.push_back(F[Id].B);
      }
    }
  auto Found = Dependents.find(&Made);
  return Found == Dependents.end() ? ArrayRef<const Access *>()
                                   : ArrayRef(Found->second);
}

/// Whether \p Made ends a chain of accesses that does not fail on \p Model.
bool Verifier::suits(const Access &Made, const Frame &Where,
                     const BoundModel &Model) {
  const Value &Term = Where.F[Made.Result];
  Evaluator &Values = worldOf(&Model);
  // A conversion that follows the branch is no part of it.
  auto IsInBranch = [&](const Access *Next) {
    return Next->At.Guard == Made.At.Guard;
  };
  return isScriptAccess(Term) && !Made.IsProbe &&
         none_of(dependents(Where.F, Made), IsInBranch) &&
         Values.truth(Made.At.Guard, Where).Holds != Chance::Never &&
         any_of(takeSteps(Values, Term, Where), [&](const Step &Taken) {
           return Taken.Model == &Model && !Taken.Failure;
         });
}

bool Verifier::calleeSuits(const Call &Made, const Frame &Where,
                           const BoundModel &Model, unsigned Depth) {
  return any_of(Code.callees(Made), [&](const Function *Callee) {
    const Frame &Inner = Code.enter(Where, Made, *Callee);
    return any_of(
               Callee->Accesses,
               [&](const Access &Next) { return suits(Next, Inner, Model); }) ||
           (Depth > 0 && any_of(Callee->Calls, [&](const Call &Next) {
              return calleeSuits(Next, Inner, Model, Depth - 1);
            }));
  });
}

/// Code often has a branch for each variant of a model, chosen by something
/// that we cannot follow. A branch that does not suit the model is then likely
/// to be another variant's.
bool Verifier::hasSuitableAlternative(const Site &At, const Frame &Where,
                                      const BoundModel &Model) {
  const Function &F = Where.F;
  if (worldOf(&Model).truth(At.Guard, Where).Fails != Chance::Never) {
    std::vector<bool> Later = F.blocksAfter(At.Block, /*RoundLoops=*/false);
    auto IsAlternative = [&](const Site &Other) {
      if (Other.Block == At.Block || implies(F.Values, At.Guard, Other.Guard))
        return false;
      return !(Later[Other.Block] || F.precedes(Other, At)) ||
             testOneThing(F.Values, At.Guard, Other.Guard);
    };
    if (any_of(F.Accesses,
               [&](const Access &Other) {
                 return IsAlternative(Other.At) && suits(Other, Where, Model);
               }) ||
        any_of(F.Calls, [&](const Call &Other) {
          return IsAlternative(Other.At) && calleeSuits(Other, Where, Model, 2);
        }))
      return true;
  }
  return Where.Via &&
         hasSuitableAlternative(Where.Via->At, *Where.Caller, Model);
}

/// Whether the last test before \p At, however doubtful, is no guard, because
/// its other branch fails on \p Model too.
bool Verifier::failsEitherWay(const Site &At, const Frame &Where,
                              const BoundModel &Model) {
  const Function &F = Where.F;
  Evaluator &Values = worldOf(&Model);
  Site Fork = At;
  ValueId Test;
  std::tie(Fork.Guard, Test) = splitGuard(F.Values, At.Guard);
  return Values.reach(Fork, Where).Holds == Chance::Possible &&
         any_of(F.Accesses, [&](const Access &Other) {
           auto [Before, Own] = splitGuard(F.Values, Other.At.Guard);
           if (Before != Fork.Guard || !areOpposite(F.Values, Own, Test) ||
               !isScriptAccess(F[Other.Result]) ||
               caughtAround(Other.At, Where))
             return false;
           SmallVector<Step, 1> Steps =
               takeSteps(Values, F[Other.Result], Where);
           return !Steps.empty() && all_of(Steps, [](const Step &Taken) {
             return Taken.Failure;
           });
         });
}

void Verifier::judge(const Access &Made, const Frame &Where,
                     const BoundModel &Model, Verdict &Result, bool &Suits) {
  Evaluator &Values = worldOf(&Model);
  Truth Runs = Values.reach(Made.At, Where);
  if (Runs.Holds == Chance::Never) {
    if (Result.Doubt == Unreached && Runs.AboutModel)
      Result.Doubt = "";
    return;
  }
  SmallVector<Step, 1> Steps = takeSteps(Values, Where.F[Made.Result], Where);
  if (Result.Doubt == Unreached)
    Result.Doubt = "";
  // An earlier access threw, and that is the one to report.
  if (none_of(Steps, [&](const Step &Taken) { return Taken.Model == &Model; }))
    return;
  for (const Step &Taken : Steps)
    if (!Taken.Member.empty())
      Result.Reached.emplace_back(Taken.Model, Taken.Member);

  if (!all_of(Steps, [](const Step &Taken) { return Taken.Failure; })) {
    Suits = true;
    for (const Step &Taken : Steps)
      if (Taken.Failure || !Taken.IsProved)
        Result.Doubt = Taken.Failure ? Undecided : Unseen;
    return;
  }
  const Fault &Why = *find_if(Steps, [&](const Step &Taken) {
                        return Taken.Model == &Model;
                      })->Failure;
  if (caughtAround(Made.At, Where) & Why.Throws)
    return;
  if ((Runs.Holds == Chance::Doubtful &&
       !failsEitherWay(Made.At, Where, Model)) ||
      hasSuitableAlternative(Made.At, Where, Model) ||
      mayHaveHiddenGuard(Values, Made, Where)) {
    Result.Doubt = Undecided;
    return;
  }
  Result.Failures.push_back({&Model, Why, &Where, Runs.Fails != Chance::Never});
}

const Verdict &Verifier::verdict(const Function &F, const Access &Made) {
  auto [Entry, IsNew] = Verdicts.try_emplace(&Made);
  Verdict &Result = Entry->second;
  if (!IsNew)
    return Result;
  if (!isScriptAccess(F[Made.Result]))
    return Result = judgeModuleAccess(F, Made);
  Result.Doubt = Bound.all().empty() ? Unbound : Unreached;
  if (Bound.all().empty())
    return Result;

  for (const Frame *Where : Code.contexts(F)) {
    SmallVector<Step, 1> Steps =
        takeSteps(worldOf(nullptr), F[Made.Result], *Where);
    // What it works on cannot be had, and that is reported where it is asked
    // for.
    if (Steps.empty() && Result.Doubt == Unreached)
      Result.Doubt = "";
    Verdict Own{{}, Result.Doubt};
    bool Suits = false;
    for (const BoundModel &Model : Bound.all())
      if (any_of(Steps, [&](const Step &S) { return S.Model == &Model; }))
        judge(Made, *Where, Model, Own, Suits);
    Result.Doubt = Own.Doubt;
    if (any_of(Steps, [](const Step &Taken) { return !Taken.Model; }))
      Result.Doubt = Unbound;
    append_range(Result.Reached, Own.Reached);
    for (const Verdict::Failure &Failed : Own.Failures) {
      // The condition may be what tells the bound models apart.
      if (Suits && Failed.IsConditional)
        Result.Doubt = Undecided;
      else if (none_of(Result.Failures, [&](auto &Known) {
                 return Known.Model == Failed.Model;
               }))
        Result.Failures.push_back(Failed);
    }
  }
  return Result;
}

} // namespace torch_tidy
