/// \file
/// ExecuTorch reports a failure in a Result or an Error, and throws nothing. So
/// what the code does with that decides the verdict. It is an error where
/// nothing tests it, or the program aborts for it, and otherwise a warning.

#include "lib/libraries/ExecuTorch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// A Result. Its parts are whether it is ok, and what it then holds.
struct Outcome {
  static constexpr bool IsAboutModel = true;

  const Fault *Refusal = nullptr; ///< Set if it must have failed.
  Site At;
  bool SuitsAnother = false;
  Asking Purpose = Asking::ToRun;
};

constexpr char Result[] = "executorch::runtime::Result";

} // namespace

static Value errorUnless(Frame &Run, Condition IsOk) {
  return Value::choice(
      IsOk, Integer{0},
      Run.Symbols.fresh(Run.lostHere("it is an error's code", Cause::Probe),
                        {1, UINT8_MAX}));
}

static Value outcomeOf(LibraryCall &C, Condition IsOk, const Value &Held,
                       const Outcome &Head = {}) {
  if (C.result().Is == CppType::Enum)
    return errorUnless(C.Run, IsOk);
  return makeTerm(Head, {Value::truthOf(IsOk),
                         Held.empty()
                             ? C.Run.unknown(C.Run.Code.argument(C.result()),
                                             C.Run.lostHere("it asks the model",
                                                            Cause::Probe))
                             : Held});
}

static Condition asked(Frame &Run) {
  return Run.Symbols.freshCondition(
      Run.lostHere("it asks the model", Cause::Probe));
}

Value successOf(LibraryCall &C, const Value &Held) {
  return outcomeOf(C, asked(C.Run) | Condition::actual(), Held);
}

/// Whether the call's result is thrown away, or kept and never looked at.
static bool isIgnored(LibraryCall &C) {
  if (!C.written())
    return false;
  const Function &F = *C.Run.Now.F;
  if (!C.written()->Written.InitializesVariable)
    return C.written()->Written.IsDiscarded || C.written()->Written.IsCastAway;
  std::optional<unsigned> Variable;
  for (const Node &Next :
       ArrayRef(F.Nodes).drop_front(C.Run.Now.At - F.Nodes.data()))
    if (const auto *Declared = Next.as<node::Declare>(); Declared && !Variable)
      Variable = Declared->Index;
    else if (const auto *Local = Next.as<node::Local>();
             Local && Local->Index == Variable)
      return false;
  return Variable.has_value();
}

static Fault asWarning(Fault Why, Site At) {
  if (!std::exchange(Why.IsRisk, true))
    Why.Steps.push_back({At.where(), "the code may test for this failure, but "
                                     "the call can never succeed"});
  return Why;
}

/// \p Own fails. It gets a Result that says so, and the fault that is due now.
static void refuse(LibraryCall &C, Attempt &Own, bool SuitsAnother,
                   Asking Purpose) {
  Frame &Run = C.Run;
  // Reading and aborting may happen in any function, so no caller is blamed.
  Own.Given = 0;
  Outcome Head{intern(*Own.Failure), Run.Now, SuitsAnother, Purpose};
  Cause Tested = *Run.lostHere("it asks the model", Cause::Probe);
  Tested.RefusedAt = Run.Now;
  Tested.IfRefused = SuitsAnother ? nullptr : Head.Refusal;
  Own.Result = outcomeOf(
      C, Run.Symbols.freshCondition(intern(Tested)) & ~Condition::actual(), {},
      Head);
  if (Purpose != Asking::ToPrepare && isIgnored(C))
    return;
  if (Purpose == Asking::Whether)
    Own.Failure.reset();
  else
    Own.Failure = asWarning(*Own.Failure, Run.Now);
}

/// Whether the methods that are found take different inputs. Which of them
/// accept the call's tensors is not known, so its success may tell them apart.
static bool mayTellApart(const Attempts &All) {
  StringMap<std::string> Inputs;
  return any_of(All, [&](const Attempt &Own) {
    const EntryPoint *Entry =
        Own.Place && !Own.Failure && !Own.Member.empty()
            ? Own.Place->Model->Contents.findEntry(Own.Member.text())
            : nullptr;
    if (!Entry)
      return false;
    std::string Types = llvm::join(map_range(Entry->Inputs, typeOf), ", ");
    return Inputs.try_emplace(Entry->Name, Types).first->second != Types;
  });
}

Value concludeOutcome(LibraryCall &C, Attempts All, const ScriptUse &Use,
                      Asking Purpose) {
  Frame &Run = C.Run;
  const Attempts Before = All;
  bool IsProbe = Purpose == Asking::ToRun && mayTellApart(All);
  Value Results;
  for (Attempt &Own : All) {
    if (Own.Failure && !Own.Failure->IsRisk)
      refuse(C, Own, suitsAnother(Before, Own), Purpose);
    else if (Own.Failure || IsProbe || (Own.Doubt && Own.Member.empty()))
      Own.Result = outcomeOf(C, asked(Run), Own.Result);
    else
      Own.Result = successOf(C, Own.Result);
    Results.add(Own.When, Own.Result);
  }
  conclude(Run, All, Use);
  return Results.under(Run.Here);
}

// Result's members.

/// Runs \p Case for each Result that the object may be, unless none is
/// followed.
static Ruling
eachOutcome(LibraryCall &C,
            function_ref<Value(const Outcome &, ArrayRef<Value> Parts)> Case) {
  Value Held = C.read(0);
  if (none_of(Held,
              [](const Alternative &Next) { return Next.Is.is<Outcome>(); }))
    return std::nullopt;
  return C.Run.each(Held, [&](const Datum &One) {
    if (One.is<Outcome>())
      return Case(*One.as<Outcome>(), One.parts());
    const Cause *Why = Cause::worse(
        C.Run.lostHere("its Result is not followed"), C.Run.causeOf(One));
    return C.detail() == "address" ? Value(C.Run.Symbols.fresh(Why))
                                   : C.unknown(Why);
  });
}

static Ruling isOk(LibraryCall &C) {
  return eachOutcome(
      C, [](const Outcome &, ArrayRef<Value> Parts) { return Parts[0]; });
}

/// Whether the function returns the value of this call, perhaps in a Result.
static bool isReturned(const Frame &Run) {
  ArrayRef<Node> Nodes = Run.Now.F->Nodes;
  for (const Node &Next : Nodes.drop_front(Run.Now.At - Nodes.data() + 1)) {
    const auto *Made = Next.as<node::Call>();
    if (!Next.as<node::Storage>() &&
        !(Made && Made->Is == node::Call::Constructor))
      return Next.as<node::Return>();
  }
  return false;
}

static Ruling error(LibraryCall &C) {
  Frame &Run = C.Run;
  return eachOutcome(C, [&](const Outcome &Head, ArrayRef<Value> Parts) {
    // To hand the failure on is not to cope with it.
    if (Head.Refusal && Head.Purpose == Asking::Whether && isReturned(Run))
      Run.require({Head.At, intern(asWarning(*Head.Refusal, Head.At)), Run.Here,
                   0, Head.SuitsAnother});
    return errorUnless(Run, Run.truth(Parts[0]));
  });
}

static Ruling held(LibraryCall &C) {
  Frame &Run = C.Run;
  Ruling Address =
      eachOutcome(C, [&](const Outcome &Head, ArrayRef<Value>) -> Value {
        if (!Head.Refusal)
          return Frame::partOf(C.address(0).under(Run.Here), 1);
        Fault Why = *Head.Refusal;
        Why.Steps.push_back(
            {Run.Now.where(), "reading the Result aborts the program"});
        return Run.allocate(
            Run.fail({Head.At, intern(Why), {}, 0, Head.SuitsAnother},
                     Run.Code.argument(C.type(0))));
      });
  return !Address || C.name() == "operator->" ? Address : C.reference(*Address);
}

static Ruling create(LibraryCall &C) {
  if (C.size() != 1)
    return std::nullopt;
  bool IsError = C.type(0).Name.text() == "executorch::runtime::Error";
  return outcomeOf(
      C, Condition::when(!IsError),
      IsError ? Value()
              : C.Dispatch.convert(C[0], C.Run.Code.argument(C.result())));
}

static Ruling abortProgram(LibraryCall &C) {
  C.Run.insist();
  return std::nullopt;
}

// clang-format off
constexpr Row Rows[] = {
  {Result, "<new>", create},
  {Result, "ok", isOk},
  {Result, "error", error},
  {Result, "get operator* operator->", held, "address"},
  {"executorch::runtime", "runtime_abort", abortProgram},
  {":: std", "abort __assert_fail terminate", abortProgram},
};
// clang-format on

void addExecuTorchResults(Rules &Meanings) { Meanings.add(Rows); }

} // namespace torch_tidy
