#include "checks/support/CheckContext.h"
#include "checks/support/Provenance.h"

using namespace llvm;

namespace torch_tidy {

static bool isOrDerivesFrom(const Project &Code, Symbol Id, StringRef Name) {
  return any_of(Code.withBases(Id), [&](Symbol Base) {
    return namesEntity(Name, Code.className(Base));
  });
}

/// A class that the function behind \p Exported can hand to Python, and that
/// \p IsWrong picks out.
static std::optional<Symbol> handsOut(CheckContext &Context, In<Event> Exported,
                                      function_ref<bool(Symbol)> IsWrong) {
  // A class's own methods are meant to deal in it.
  if (IsWrong(Exported->Detail))
    return std::nullopt;
  for (const Candidate &Callee :
       Context.Values.evaluateAnywhere(Exported->Subject, *Exported.F))
    for (const Function *F : Context.Code.definitions(Callee.Text)) {
      if (IsWrong(F->Header.ReturnsClass))
        return F->Header.ReturnsClass;
      for (const Candidate &Given :
           Context.Values.evaluateAnywhere(F->Result, *F))
        if ((Given.Is == Candidate::Object || Given.Is == Candidate::Python) &&
            IsWrong(Given.Text))
          return Given.Text;
    }
  return std::nullopt;
}

static void checkPair(CheckContext &Context, const StandIn &Pair) {
  const Project &Code = Context.Code;
  auto IsStandIn = [&](Symbol Id) {
    return isOrDerivesFrom(Code, Id, Pair.Substitute);
  };
  auto KnowsOfIt = [&](const Function *F) {
    return any_of(F->events(Event::TypeTest),
                  [&](const Event &Other) { return IsStandIn(Other.Detail); });
  };
  for (In<Event> Test : Code.events(Event::TypeTest)) {
    if (!namesEntity(Pair.Original, Code.className(Test->Detail)) ||
        any_of(Code.withHelpers(*Test.F), KnowsOfIt))
      continue;
    // A stand-in that derives from its original passes all but typeid.
    if (Test->Text.text() != "typeid" &&
        any_of(Code.withDerived(Test->Detail), IsStandIn))
      continue;
    if (all_of(Context.Values.evaluateAnywhere(Test->Subject, *Test.F),
               [&](const Candidate &Held) {
                 return Held.has(Candidate::Exact) && !IsStandIn(Held.Text);
               }))
      continue;
    Context
        .report(*Test.F, Test->At,
                text("this test for {0} rejects its stand-in, {1}",
                     Pair.Original, Pair.Substitute))
        .note(text("accept {0} too, or turn it into a {1} first",
                   Pair.Substitute, Pair.Original));
  }
  for (In<Event> Exported : Code.events(Event::Export))
    if (std::optional<Symbol> Wrong = handsOut(Context, Exported, IsStandIn))
      Context
          .report(
              *Exported.F, Exported->At,
              text("'{0}' hands Python the stand-in {1}, which is no {2} there",
                   Exported->Text, Code.className(*Wrong), Pair.Original))
          .note(text("turn it into a {0} before returning it", Pair.Original));
}

/// bind_module gives Python a wrapper class, with the C++ module inside.
static void checkBoundModules(CheckContext &Context) {
  const Project &Code = Context.Code;
  DenseSet<Symbol> Bound;
  for (In<Event> Binding : Code.events(Event::BoundModule))
    Bound.insert(Binding->Detail);
  auto IsBound = [&](Symbol Id) { return !Id.empty() && Bound.contains(Id); };
  if (Bound.empty())
    return;

  for (In<Event> Test : Code.events(Event::TypeTest))
    if (Test->Text.text() == "isinstance" && IsBound(Test->Detail) &&
        comesFromOutside(Code, Test->Subject, *Test.F) &&
        !all_of(Code.contexts(*Test.F), [&](const Frame *Where) {
          return isUnwrapped(Code, Test->Subject, *Where, {"cpp_module"});
        }))
      Context
          .report(*Test.F, Test->At,
                  text("this test for {0} rejects the wrapper that bind_module "
                       "gives Python in its place",
                       Code.className(Test->Detail)))
          .note("test py::getattr(value, \"cpp_module\", value)");
  for (In<Event> Exported : Code.events(Event::Export))
    if (std::optional<Symbol> Wrong = handsOut(Context, Exported, IsBound))
      Context
          .report(
              *Exported.F, Exported->At,
              text("'{0}' hands Python a bare {1}, which is neither the class "
                   "that bind_module defines nor a torch.nn.Module",
                   Exported->Text, Code.className(*Wrong)))
          .note("construct the bound class through Python, so that the module "
                "is in its cpp_module");
}

void checks::standInEscape(CheckContext &Context) {
  for (const StandIn &Pair : Context.Options.StandIns)
    checkPair(Context, Pair);
  checkBoundModules(Context);
}

} // namespace torch_tidy
