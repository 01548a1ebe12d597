#include "checks/support/Provenance.h"
#include "lib/support/Text.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace torch_tidy {

bool traceBack(const Project &Code, ValueId Id, const Frame &Start,
               function_ref<Trace(const Value &, const Frame &)> Visit) {
  constexpr size_t MostSteps = 4096;
  using Point = std::pair<const Frame *, ValueId>;
  DenseSet<Point> Seen;
  SmallVector<Point> Pending{{&Start, Id}};
  while (!Pending.empty() && Seen.size() < MostSteps) {
    Point Next = Pending.pop_back_val();
    const Frame &Where = *Next.first;
    const Value &Term = Where.F[Next.second];
    Trace Verdict = Seen.insert(Next).second ? Visit(Term, Where) : Trace::Stop;
    if (Verdict == Trace::Found)
      return true;
    if (Verdict == Trace::Stop)
      continue;
    switch (Term.Is) {
    case Op::Parameter:
      if (Where.Via && size_t(Term.Number) < Where.Via->Arguments.size())
        Pending.emplace_back(Where.Caller, Where.Via->Arguments[Term.Number]);
      break;
    case Op::Stored:
      for (In<Store> Write : Code.stores(Term.Text)) {
        // A captured variable belongs to a frame further out.
        const Frame *Owner = &Where;
        while (Owner && &Owner->F != Write.F)
          Owner = Owner->Caller;
        Pending.emplace_back(Owner ? Owner : &Code.alone(*Write.F),
                             Write->Item);
      }
      break;
    case Op::Returned: {
      const Call &Made = Where.F.Calls[Term.Number];
      for (const Function *Callee : Code.callees(Made))
        if (Callee != &Where.F)
          Pending.emplace_back(&Code.enter(Where, Made, *Callee),
                               Callee->Result);
      break;
    }
    case Op::When:
      Pending.emplace_back(&Where, Term.B);
      break;
    case Op::Either:
    case Op::Carried:
    case Op::Derived:
    case Op::Tensor:
    case Op::Append:
      Pending.append({{&Where, Term.A}, {&Where, Term.B}});
      break;
    default:
      Pending.emplace_back(&Where, Term.A);
    }
  }
  return false;
}

bool isUnwrapped(const Project &Code, ValueId Id, const Frame &Start,
                 ArrayRef<StringRef> Names) {
  auto AsksForOne = [&](const Function &F, const Value &Term) {
    return Term.Is == Op::PythonAttribute && F[Term.B].Is == Op::String &&
           is_contained(Names, F[Term.B].Text.text());
  };
  return traceBack(Code, Id, Start, [&](const Value &Term, const Frame &Where) {
    const Function &F = Where.F;
    StringRef Name = Term.Is == Op::Stored ? unqualified(Term.Text.text()) : "";
    if (Term.Is == Op::Returned)
      Name = unqualified(F.Calls[Term.Number].Callee.text().split('(').first);
    if (is_contained(Names, Name) || AsksForOne(F, Term))
      return Trace::Found;
    // What a member's owner was unwrapped from says nothing of the member.
    if (Term.Is == Op::PythonAttribute)
      return Trace::Stop;
    bool IsAsked =
        Term.Is != Op::Unknown && any_of(F.Accesses, [&](const Access &Made) {
          const Value &Other = F[Made.Result];
          return &F[Other.A] == &Term && AsksForOne(F, Other);
        });
    // A helper out of sight may be the one that unwraps.
    bool IsUnseen = Term.Is == Op::Returned &&
                    !F.Calls[Term.Number].Arguments.empty() &&
                    Code.callees(F.Calls[Term.Number]).empty();
    return IsAsked || IsUnseen ? Trace::Found : Trace::Continue;
  });
}

bool comesFromOutside(const Project &Code, ValueId Id, const Function &F) {
  return traceBack(
      Code, Id, Code.alone(F), [&](const Value &Term, const Frame &Where) {
        if ((Term.Is == Op::Parameter && !Where.Via) || Term.Is == Op::Stored ||
            (Term.Is == Op::Returned &&
             Code.callees(Where.F.Calls[Term.Number]).empty()))
          return Trace::Found;
        return Term.Is == Op::Python ? Trace::Stop : Trace::Continue;
      });
}

} // namespace torch_tidy
