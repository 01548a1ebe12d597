#include "checks/support/CheckContext.h"
#include "lib/domains/gpu/Averaging.h"
#include "lib/domains/gpu/Futures.h"
#include "lib/domains/gpu/Reducers.h"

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
      Report.Notes = std::move(Chain->Steps);
      Report.note(
          "pass the tensor's device if it is_cuda(), as a CPU device is "
          "rejected; or derive the Future with then(), which keeps them");
    }

  for (Site Sum : undividedSums(Context.Code, Context.Seen))
    if (Reported.insert(Sum.At).second)
      Warn(Sum, "this allreduce sums, and nothing in the hook divides by the "
                "world size, so gradients are silently too large")
          .note(
              "divide by the group's getSize(), or reduce with ReduceOp::AVG");
}

} // namespace torch_tidy
