/// \file
/// Whether a comparison or a path's condition can hold.

#include "lib/link/Evaluator.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

/// Whether \p Test is the `i < list.size()` of a loop over a model's list.
static bool walksList(Evaluator &Values, const Value &Test,
                      const Frame &Where) {
  const Value &Bound = Where.F[Test.B];
  return Test.Is == Op::Less && Where.F[Test.A].Is == Op::Carried &&
         Bound.Is == Op::Size &&
         all_of(Values.evaluate(Bound.A, Where), [](const Candidate &C) {
           return C.Is == Candidate::Script && C.Holds->Is == Type::List;
         });
}

static Candidate compareOne(Op Is, const Candidate &A, const Candidate &B) {
  auto IsNumber = [](const Candidate &C) {
    return C.Is == Candidate::Integer || C.Is == Candidate::Bool;
  };
  if (IsNumber(A) && IsNumber(B))
    return {Candidate::Bool, Symbol(),
            Is == Op::Equal ? A.Number == B.Number : A.Number < B.Number};
  if (Is == Op::Equal && A.Is == Candidate::String && B.Is == A.Is)
    return {Candidate::Bool, Symbol(), A.Text == B.Text};
  // To compare a model's value with the input is to check the input.
  auto IsInput = [](const Candidate &C) {
    return !C.AboutModel &&
           (C.Is == Candidate::Unknown || C.Is == Candidate::External);
  };
  auto IsSetting = [](const Candidate &C) { return C.Is == Candidate::Script; };
  if ((IsInput(A) && IsSetting(B)) || (IsSetting(A) && IsInput(B)))
    return {};
  return derivedFrom({A, B});
}

Candidates Evaluator::compare(const Value &Term, const Frame &Where) {
  if (walksList(*this, Term, Where))
    return {Candidate()};
  return forEachPair(evaluate(Term.A, Where), evaluate(Term.B, Where),
                     [&](auto &Left, auto &Right) {
                       return compareOne(Term.Is, Left, Right);
                     });
}

Truth Evaluator::decide(const Value &Term, const Frame &Where) {
  constexpr Truth Yes{Chance::Possible, Chance::Never, true};
  auto Assuming = [&](std::optional<bool> Answer) {
    return !Answer ? Truth() : *Answer ? Yes : !Yes;
  };
  switch (Term.Is) {
  case Op::Not:
    return !truth(Term.A, Where);
  case Op::And:
    return truth(Term.A, Where) && truth(Term.B, Where);
  case Op::Or:
    return truth(Term.A, Where) || truth(Term.B, Where);
  case Op::Branch: {
    Truth Test = truth(Term.A, Where);
    Truth Then = truth(Term.B, Where), Else = truth(Term.C, Where);
    if (Test.Holds == Chance::Never || Test.Fails == Chance::Never) {
      Truth Taken = Test.Holds == Chance::Never ? Else : Then;
      Taken.AboutModel |= Test.AboutModel && (Then.Holds != Else.Holds ||
                                              Then.Fails != Else.Fails);
      return Taken;
    }
    // What both branches allow needs no help from the test.
    auto Either = [&](Chance A, Chance B) {
      return std::max(
          {std::min(Test.Holds, A), std::min(Test.Fails, B), std::min(A, B)});
    };
    Truth Result{Either(Then.Holds, Else.Holds),
                 Either(Then.Fails, Else.Fails)};
    Result.AboutModel =
        Result.Holds == Chance::Doubtful || Result.Fails == Chance::Doubtful;
    return Result;
  }
  case Op::Asserted: {
    Truth Result = truth(Term.A, Where);
    if (Result.Holds != Chance::Never)
      Result.Fails = Chance::Never;
    return Result;
  }
  case Op::Completes: {
    if (evaluate(Term.A, Where).empty())
      return !Yes;
    // What else a helper does, or a conversion depends on, we do not know.
    bool IsSure = Where.F.accessOf(Term.A) &&
                  none_of(evaluate(Term.A, Where), [](const Candidate &C) {
                    return C.Is == Candidate::Unknown;
                  });
    return {IsSure ? Chance::Possible : Chance::Doubtful, Chance::Doubtful,
            true};
  }
  case Op::GpuAvailable:
    return Assuming(Assumed.HasGpu);
  case Op::OnGpu:
    return Assuming(Assumed.IsOnGpu);
  case Op::IsSubclass:
    return Assumed.IsSubclass && Assumed.IsSubclass(Term.A, Where) ? Yes
                                                                   : Truth();
  default:
    llvm_unreachable("not a condition");
  }
}

} // namespace torch_tidy
