/// \file
/// Proves look-ups and casts on C++ modules against their classes.

#include "lib/link/BuiltinLayers.h"
#include "lib/link/HiddenGuards.h"
#include "lib/link/Layouts.h"
#include "lib/link/Verifier.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

std::optional<Fault>
Verifier::lookupFault(const Value &Term, const Frame &Where, Verdict &Result) {
  Evaluator &Values = worldOf(nullptr);
  std::optional<Fault> Found;
  bool AlwaysFails = true;
  for (const Candidate &Key : Values.evaluate(Term.B, Where))
    for (const Candidate &Owner : Values.evaluate(Term.A, Where)) {
      Resolution Member = Modules.resolve(Owner, Key);
      if (Member.Is != Resolution::Found)
        Result.Doubt = "not all that the class registers is known";
      AlwaysFails &= Member.Is == Resolution::Absent;
      if (!AlwaysFails)
        continue;
      StringRef Class = Code.className(Owner.Text);
      if (Key.Is == Candidate::Integer)
        Found = {Fault::ResultMismatch, TorchError,
                 text("this {0} has no element {1}", Class, Key.Number), "",
                 text("it has {0}, counted from 0",
                      counted(Modules.entriesOf(Owner).size(), "element"))};
      else
        Found = {Fault::UnknownMember, TorchError,
                 text("{0} has no {1} '{2}'", Class,
                      toString(MemberKind(Owner.Number)), Key.Text),
                 "", Member.Advice};
    }
  return AlwaysFails ? Found : std::nullopt;
}

std::optional<Fault> Verifier::castFault(const Access &Made,
                                         const Frame &Where) {
  const Value &Term = Where.F[Made.Result];
  auto IsLibrarys = [&](Symbol Class) { return !Code.findClass(Class); };
  // libtorch's own bases are not recorded, so only a leaf can be ruled out.
  StringRef Wanted = Code.className(Term.Text);
  if (IsLibrarys(Term.Text) && !findBuiltinLayer(Wanted) &&
      Term.Is != Op::ExactCast)
    return std::nullopt;

  std::optional<Fault> Found;
  for (const Candidate &Held : worldOf(nullptr).evaluate(Term.A, Where)) {
    if (Held.Is == Candidate::Empty)
      continue;
    if (Held.Is != Candidate::Object || !Held.has(Candidate::Exact) ||
        Held.Text.empty() || Held.Text == Term.Text || Held.Path == Term.Text ||
        (Term.Is == Op::Downcast && Code.isA(Held.Text, Term.Text)))
      return std::nullopt;
    StringRef Actual = Code.className(Held.Text);
    bool Throws = Term.Is == Op::ExactCast;
    Found = {Fault::ResultMismatch, Throws ? TorchError : NoException,
             text("this module is a {0}, so {1}<{2}> {3}", Actual,
                  Made.Spelling, Wanted,
                  Throws ? "throws" : "fails, and its result is used"),
             "",
             Code.isA(Held.Text, Term.Text)
                 ? text("it takes no base class: ask for {0}, or use "
                        "ptr(index)->as<{1}>()",
                        Actual, Wanted)
                 : text("ask for {0}", Actual)};
  }
  return Found;
}

Verdict Verifier::judgeModuleAccess(const Function &F, const Access &Made) {
  const Value &Term = F[Made.Result];
  Verdict Result;
  if (!is_contained({Op::Lookup, Op::Downcast, Op::ExactCast}, Term.Is)) {
    Result.Doubt = "nothing declares the names that it may have";
    return Result;
  }
  for (const Frame *Where : Code.contexts(F)) {
    std::optional<Fault> Why = Term.Is == Op::Lookup
                                   ? lookupFault(Term, *Where, Result)
                                   : castFault(Made, *Where);
    if (Why && !Made.IsProbe &&
        !(caughtAround(Made.At, *Where) & Why->Throws) &&
        worldOf(nullptr).reach(Made.At, *Where).Holds == Chance::Possible &&
        !mayHaveHiddenGuard(worldOf(nullptr), Made, *Where))
      return {{{nullptr, *Why, Where}}};
  }
  return Result;
}

} // namespace torch_tidy
