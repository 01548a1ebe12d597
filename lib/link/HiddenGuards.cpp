#include "lib/link/HiddenGuards.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

constexpr unsigned MaxHelperDepth = 2;

static bool refusesModel(Evaluator &Values, const Frame &Where,
                         unsigned Depth = MaxHelperDepth);

static bool calleeRefuses(Evaluator &Values, const Call &Made,
                          const Frame &Where, unsigned Depth) {
  return Made.Is != Call::Mention &&
         any_of(Values.Code.callees(Made), [&](const Function *Callee) {
           return refusesModel(Values, Values.Code.enter(Where, Made, *Callee),
                               Depth);
         });
}

/// Whether the function may throw or exit on a probe, itself or in a helper.
static bool refusesModel(Evaluator &Values, const Frame &Where,
                         unsigned Depth) {
  Truth Returns = Values.truth(Where.F.Returns, Where);
  if (Returns.Holds == Chance::Never)
    return Returns.AboutModel;
  if (Returns.Holds == Chance::Doubtful &&
      any_of(Where.F.Accesses, [](const Access &Made) { return Made.IsProbe; }))
    return true;
  return Depth > 0 && any_of(Where.F.Calls, [&](const Call &Made) {
           return !Made.At.Caught &&
                  Values.truth(Made.At.Guard, Where).Fails == Chance::Never &&
                  calleeRefuses(Values, Made, Where, Depth - 1);
         });
}

static bool followsRefusal(Evaluator &Values, const Site &At,
                           const Frame &Where) {
  const Function &F = Where.F;
  // Few calls refuse, and precedes() walks the whole function, so it goes last.
  return any_of(F.Calls, [&](const Call &Made) {
    return calleeRefuses(Values, Made, Where, MaxHelperDepth) &&
           implies(F.Values, At.Guard, Made.At.Guard) &&
           F.precedes(Made.At, At);
  });
}

/// Whether the model decides that another override or callback runs instead.
static bool isPassedOver(Evaluator &Values, const Frame &Where) {
  const Project &Code = Values.Code;
  if (Where.Via && Where.Via->Is == Call::Virtual)
    return all_of(Values.evaluate(Where.Via->Object, *Where.Caller),
                  [&](const Candidate &Object) {
                    return Object.Is == Candidate::Empty ||
                           Object.Likely == Chance::Doubtful ||
                           (Object.Is == Candidate::Object &&
                            Object.has(Candidate::Exact) &&
                            !Code.isA(Object.Text, Where.F.Header.Class));
                  });
  ArrayRef<In<Call>> Uses = Code.callers(Where.F);
  return Where.IsEntry && !Uses.empty() && all_of(Uses, [&](In<Call> Use) {
           return Use->Is != Call::Mention ||
                  all_of(Code.contexts(*Use.F), [&](const Frame *Outer) {
                    Truth Runs = Values.reach(Use->At, *Outer);
                    return Runs.AboutModel && Runs.Holds != Chance::Possible;
                  });
         });
}

/// Whether \p Condition turns on a value that the analysis lost track of, as
/// opposed to an input.
static bool turnsOnLostValue(Evaluator &Values, ValueId Condition,
                             const Frame &Where) {
  auto IsLost = [&](ValueId Id) {
    return any_of(Values.evaluate(Id, Where), [](const Candidate &C) {
      return C.Is == Candidate::Unknown || C.Is == Candidate::List;
    });
  };
  SmallDenseSet<ValueId> Seen;
  for (SmallVector<ValueId> Pending{Condition}; !Pending.empty();) {
    ValueId Id = Pending.pop_back_val();
    Truth Outcome = Values.truth(Id, Where);
    if (!Seen.insert(Id).second || Outcome.Holds == Chance::Never ||
        Outcome.Fails == Chance::Never)
      continue;
    const Value &Term = Where.F[Id];
    if (Term.Is == Op::Not)
      Pending.push_back(Term.A);
    else if (Term.Is == Op::And || Term.Is == Op::Or)
      Pending.append({Term.A, Term.B});
    else if (Term.Is == Op::Branch)
      Pending.append({Term.A, Term.B, Term.C});
    else if (Term.Is == Op::Equal || Term.Is == Op::Less
                 ? IsLost(Term.A) || IsLost(Term.B)
                 : IsLost(Id))
      return true;
  }
  return false;
}

/// Whether \p Matches holds for a probe in \p F that may ask for \p Name.
static bool anyProbe(
    Evaluator &Values, const Function &F, Symbol Name,
    function_ref<bool(const Access &, const Frame &, bool IsSure)> Matches) {
  for (const Access &Probe : F.Accesses) {
    const Value &Term = F[Probe.Result];
    if (!Probe.IsProbe ||
        (Term.Is != Op::HasAttribute && Term.Is != Op::FindMethod))
      continue;
    for (const Frame *Where : Values.Code.contexts(F))
      for (const Candidate &Asked : Values.evaluate(Term.B, *Where)) {
        bool IsSure = Asked.Is == Candidate::String;
        if ((!IsSure || Asked.Text == Name) && Matches(Probe, *Where, IsSure))
          return true;
      }
  }
  return false;
}

static bool isProbedNearby(Evaluator &Values, Symbol Name, const Site &At,
                           const Frame &Where, bool IsUnderLostValue) {
  const Project &Code = Values.Code;
  const Function &F = Where.F;
  // A loop over required names may leave before the access.
  auto InOwnCode = [&](const Access &Probe, const Frame &Asks, bool IsSure) {
    return IsUnderLostValue ||
           (IsSure && Probe.At.InLoop &&
            (&Asks.F != &F || (!At.InLoop && F.precedes(Probe.At, At))));
  };
  // Another method may have refused the model when it was loaded.
  auto InOtherMethod = [&](const Access &, const Frame &Asks, bool IsSure) {
    return IsSure && (IsUnderLostValue || refusesModel(Values, Asks) ||
                      (Asks.Caller && refusesModel(Values, *Asks.Caller)));
  };
  auto AnyIn = [&](const Function &Root, auto Matches) {
    return any_of(Code.withHelpers(Root), [&](const Function *Part) {
      return anyProbe(Values, *Part, Name, Matches);
    });
  };
  return AnyIn(F, InOwnCode) ||
         (!F.Header.Class.empty() &&
          any_of(Code.methodsOf(F.Header.Class), [&](const Function *Other) {
            return Other != &F && AnyIn(*Other, InOtherMethod);
          }));
}

bool mayHaveHiddenGuard(Evaluator &Values, const Access &Made,
                        const Frame &Where) {
  const Value &Term = Where.F[Made.Result];
  std::optional<Symbol> Name;
  if (is_contained({Op::Attribute, Op::SetAttribute, Op::Method}, Term.Is))
    Name = onlyString(Values.evaluate(Term.B, Where));

  bool IsUnderLostValue = false;
  const Site *At = &Made.At;
  for (const Frame *Next = &Where; Next; Next = Next->Caller) {
    IsUnderLostValue |= turnsOnLostValue(Values, At->Guard, *Next);
    if (followsRefusal(Values, *At, *Next) || isPassedOver(Values, *Next) ||
        (Name && isProbedNearby(Values, *Name, *At, *Next, IsUnderLostValue)))
      return true;
    if (Next->Via)
      At = &Next->Via->At;
  }
  return false;
}

} // namespace torch_tidy
