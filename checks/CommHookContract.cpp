#include "checks/support/CheckContext.h"
#include "lib/domains/gpu/Futures.h"
#include "lib/domains/gpu/Reducers.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;

namespace torch_tidy {

static void report(CheckContext &Context, const BrokenContract &Broken) {
  const Fault &Why = *Broken.Proof->Why;
  Finding &Report = Context.report(
      Broken.At, Broken.IsRepeatedByLoop
                     ? "a Reducer takes a comm hook only once, so the second "
                       "turn of this loop throws"
                     : Why.Before + Why.After);
  Report.Level = Broken.Proof->Level;
  noteCallers(Report, Broken.Calls);
  if (Broken.IsRepeatedByLoop) {
    Report.note("register it before the loop");
    return;
  }
  if (Why.Related.isValid())
    Report.note(Why.Related, Why.RelatedNote);
  Report.note(Why.Advice);
  append_range(Report.Notes, Broken.Proof->Reservations);
}

/// "this allreduce", or whatever the call is.
static std::string nameOf(Site Call) {
  const auto *Made = Call.At->as<node::Call>();
  return text("this {0}", !Made || Made->Name.text() == "runHook"
                              ? "hook's allreduce"
                              : Made->Name.text().ltrim('_'));
}

static std::string describeScale(const WrongGradients &Wrong) {
  Multiple OfMean = Wrong.OfMean;
  if (OfMean.constant() == 0)
    return text(
        "the gradients of {0} are multiplied by zero, so nothing trains",
        nameOf(Wrong.At));
  if (OfMean.Power == 1 && OfMean.constant() > 0 && OfMean.constant() <= 0.5)
    return text("{0} sums, and the hook divides by a constant, so gradients "
                "are the mean only with {1} ranks",
                nameOf(Wrong.At),
                to_string(format("%g", 1 / OfMean.constant())));
  if (OfMean.Power > 0)
    return text("{0} sums, and {1} by the world size, so gradients are "
                "silently too large",
                nameOf(Wrong.At),
                OfMean.Power == 1 ? "nothing in the hook divides"
                                  : "the hook multiplies");
  if (OfMean.Power < 0)
    return text("the gradients of {0} are divided by the world size more than "
                "once, so they are silently too small",
                nameOf(Wrong.At));
  return text("the gradients of {0} are silently {1} times the mean",
              nameOf(Wrong.At), to_string(format("%g", OfMean.constant())));
}

static std::string describe(const WrongGradients &Wrong) {
  std::string Call = nameOf(Wrong.At);
  switch (Wrong.Is) {
  case WrongGradients::Misscaled:
    return describeScale(Wrong);
  case WrongGradients::Unfinished:
    return text("the hook does not wait for {0}, so the gradients are used "
                "while it still writes them",
                Call);
  case WrongGradients::Dropped:
    return text("the result of {0} does not reach the hook's Future, so each "
                "rank silently trains alone",
                Call);
  case WrongGradients::Blank:
    return text("the bucket's gradients do not reach {0}, whose result the "
                "hook's Future holds",
                Call);
  case WrongGradients::Combined:
    return text("{0} neither sums nor averages, so gradients are silently not "
                "the mean",
                Call);
  case WrongGradients::Misread:
    return text("{0}() throws, as this value is {1}", Call,
                StringRef(Call).ends_with("Tensor") ? "a list of tensors"
                                                    : "one tensor");
  case WrongGradients::Shard:
    return text("the shards of {0} are not gathered, so the hook's Future "
                "holds only a part of the bucket",
                Call);
  case WrongGradients::Unreduced:
    return "the gradients are scaled by the world size, but no collective sums "
           "them, so each rank silently trains alone";
  case WrongGradients::Dangling:
    return text("this callback captures '{0}' by reference, and may run after "
                "that variable is gone",
                Wrong.Local);
  }
  llvm_unreachable("every kind is handled");
}

static StringRef cureFor(const WrongGradients &Wrong) {
  switch (Wrong.Is) {
  case WrongGradients::Misscaled:
    return Wrong.OfMean.constant() == 0
               ? "a quotient of integers is rounded down: write 1.0 / size"
           : Wrong.OfMean.Power == 1
               ? "divide by the group's getSize(), or reduce with ReduceOp::AVG"
           : Wrong.OfMean.Power
               ? "divide by the world size once; ReduceOp::AVG does so itself"
               : "undo the factor before the Future completes";
  case WrongGradients::Unfinished:
    return "call wait() on its Work first, or go on in getFuture()->then()";
  case WrongGradients::Dropped:
    return "complete the Future with the reduced tensor, or copy_() that into "
           "the bucket's buffer";
  case WrongGradients::Blank:
    return "copy_() the bucket's buffer into the tensor first";
  case WrongGradients::Combined:
    return "reduce with ReduceOp::SUM, and divide by the group's getSize()";
  case WrongGradients::Misread:
    return "a collective's Future holds a list: write toTensorVector()[0]";
  case WrongGradients::Shard:
    return "all-gather the shards into the bucket's buffer";
  case WrongGradients::Unreduced:
    return "allreduce the bucket's buffer";
  case WrongGradients::Dangling:
    return "capture it by value: a copy of a tensor shares its memory";
  }
  llvm_unreachable("every kind is handled");
}

static void advise(Finding &Report, const HookContract &Hook,
                   const WrongGradients &Wrong) {
  if (Wrong.At.F->Header.Class != Hook.Hook->Id)
    Report.note(Hook.Where, text("the hook is {0}", Hook.Hook->Name));
  if (Wrong.Discarded.At)
    Report.note(
        Wrong.Discarded.where(),
        "this makes a new tensor, which is discarded; div_() and mul_() "
        "work in place");
  else if (Wrong.Scaling.At)
    Report.note(Wrong.Scaling.where(), "they are last scaled here");
  Report.note(cureFor(Wrong).str());
}

void checks::commHookContract(CheckContext &Context) {
  DenseSet<const Node *> Reported;
  for (const BrokenContract &Broken : brokenContracts(Context.Proofs))
    if (Reported.insert(Broken.At.At).second)
      report(Context, Broken);

  auto Warn = [&](Site At, std::string Message) -> Finding & {
    Finding &Report = Context.report(At, std::move(Message));
    Report.Level = Severity::Warning;
    return Report;
  };
  for (const PendingFuture &Future : pendingFutures(Context.Seen))
    if (Reported.insert(Future.Built.At).second)
      Warn(Future.Built,
           text("this Future is {0}, so backward waits for it without end",
                Future.IsEverCompleted ? "not completed on every path"
                                       : "never completed"))
          .note(Future.Returned.where(), "runHook returns it here")
          .note("call markCompleted with the reduced tensor, or return the "
                "collective's getFuture()");

  for (StepIn Built : futuresWithoutDevices(Context.Seen))
    if (auto Chain = Context.Gpu.chainTo(Built);
        Chain && Reported.insert(Built.At->At.At).second) {
      Finding &Report = Warn(
          Built.At->At, "this Future is built without its devices on a GPU "
                        "path, so its tensors are read before their stream "
                        "has written them");
      Report.Notes = std::move(*Chain);
      Report.note(
          "pass the tensor's device if it is_cuda(), as a CPU device is "
          "rejected; or derive the Future with then(), which keeps them");
    }

  for (const HookContract &Hook : Context.commHooks()) {
    if (Hook.GivenUp)
      Context.GivenUp.push_back(Hook.GivenUp);
    for (const WrongGradients &Wrong : Hook.Faults)
      if (Reported.insert(Wrong.At.At).second)
        advise(Warn(Wrong.At, describe(Wrong)), Hook, Wrong);
  }
}

} // namespace torch_tidy
