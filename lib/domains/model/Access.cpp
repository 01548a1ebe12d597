#include "lib/domains/model/Access.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

const Cause *unbound() {
  static const Cause None{
      Cause::Probe, {}, Symbol("no model is bound to this module")};
  return &None;
}

Attempt unproved(Frame &Run, const Datum &Subject, const Cause *Why) {
  Attempt Result;
  Unproved Given{Why, Run.Now};
  if (const auto *Known = Subject.as<ScriptValue>()) {
    Result = attemptOn(*Known);
  } else if (const auto *Callee = Subject.as<ScriptMethod>()) {
    Result = attemptOn(Callee->Of);
  } else if (const auto *Earlier = Subject.as<Unproved>()) {
    Result.Place = Earlier->Place;
    Result.Origin = Earlier->Origin;
    Given.Why = Why ? Why : Earlier->Why;
  } else if (const Cause *Own =
                 Subject.is<Unknown>() ? Run.causeOf(Subject) : nullptr;
             !Why && Own && Own->Is != Cause::Input && !Own->IsUnset &&
             Run.domain<ModelDomain>().hasModels(Run)) {
    Given.Why = Own;
  }
  Result.Doubt = Given.Why = Given.Why ? Given.Why : unbound();
  Given.Place = Result.Place;
  // What is not known yet must stay so, for the members that it is stored in.
  Result.Result = Given.Why->Is == Cause::Failed
                      ? Value(Run.Symbols.fresh(Given.Why))
                      : Value(makeTerm(Given));
  return Result;
}

Attempt attemptOn(const ScriptValue &Subject) {
  Attempt Result;
  Result.Place = Subject.Place;
  Result.Origin = Subject.Origin;
  Result.IsOfItem = Subject.IsItem;
  Result.Held = Subject.Holds;
  return Result;
}

Attempt failure(const ScriptValue &Subject, StringRef Check, StringRef Throws,
                std::string Before, std::string After, std::string Advice) {
  Attempt Result = attemptOn(Subject);
  Result.Failure = {
      Symbol(Check),     Symbol(Throws),   Symbol(Subject.model().Label),
      std::move(Before), std::move(After), std::move(Advice)};
  return Result;
}

bool suitsAnother(const Attempts &All, const Attempt &Own) {
  return any_of(All, [&](const Attempt &Other) {
    return !Other.Failure && Other.Place &&
           Other.Place->Model != Own.Place->Model &&
           none_of(All, [&](const Attempt &Third) {
             return Third.Failure && Third.Place->Model == Other.Place->Model;
           });
  });
}

Value answerSize(Frame &Run, const ScriptValue &Subject, size_t Size,
                 StringRef Declared) {
  Fault Why =
      *failure(Subject, ResultMismatch, "", text("{0} of ", Subject.Text),
               text(" has {0}, so this test of its size ends in an exception",
                    counted(Size, "element")),
               "it is " + Declared.str())
           .Failure;
  Why.IsRisk = true;
  Cause Asks = *Run.lostHere("it asks the model", Cause::Probe);
  Asks.RefusedAt = Run.Now;
  Asks.IfRefused = intern(std::move(Why));
  return Value::choice(
      Condition::actual(), Integer{int64_t(Size)},
      Run.unknown(Run.Code.type(Symbol("unsigned long")), intern(Asks)));
}

Value conclude(Frame &Run, const Attempts &All, ScriptUse Use) {
  const CppType &Any = Run.Code.type(Symbol());
  Value Cases;
  for (auto [Index, Next] : enumerate(All))
    Cases.add(Next.When, Datum(Integer{int64_t(Index)}));
  return Run.each(Cases.under(Run.Here), [&](const Datum &Index) -> Value {
    const Attempt &Own = All[Index.as<Integer>()->Number];
    Use.Origin = Own.Origin;
    Use.Place = Own.Place;
    Use.Member = Own.Member;
    Use.Doubt = Own.Doubt;
    Use.Held = Own.Held;
    Use.IsUnbound = Own.Doubt == unbound();
    Run.record(Use);
    if (Own.Place)
      Run.domain<ModelDomain>().Bound.markUsed(*Own.Place);
    // A probe throws nothing, whatever its answer.
    if (Own.Doubt &&
        (Use.Is == ScriptUse::HasAttribute || Use.Is == ScriptUse::FindMethod))
      Run.record(Checked{Own.Doubt});
    else if (Own.Doubt)
      Run.doubt(Own.Doubt);
    else if (!Own.Failure)
      Run.suits();
    if (!Own.Failure)
      return Own.Result;
    return Run.fail({Run.Now,
                     intern(*Own.Failure),
                     {},
                     Own.Given,
                     suitsAnother(All, Own),
                     Own.IsOfItem},
                    Any);
  });
}

} // namespace torch_tidy
