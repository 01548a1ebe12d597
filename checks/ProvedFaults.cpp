/// \file
/// torch-unknown-member, torch-call-mismatch and torch-result-mismatch. One
/// verification serves all three, and each reports the faults of its kind.

#include "checks/support/CheckContext.h"

using namespace llvm;

namespace torch_tidy {

static void reportFaults(CheckContext &Context, const Function &F,
                         const Access &Made, Fault::Kind Is) {
  // Models that fail alike are named together, and the rest in notes.
  MapVector<StringRef, std::vector<const Verdict::Failure *>> Groups;
  std::deque<std::string> Keys;
  for (const Verdict::Failure &Failed :
       Context.Proofs.verdict(F, Made).Failures)
    if (Failed.Why.Is == Is)
      Groups[Keys.emplace_back(Failed.Why.Before + Failed.Why.After)].push_back(
          &Failed);

  Finding *Report = nullptr;
  for (const auto &Alike : make_second_range(Groups)) {
    std::vector<std::string> Labels;
    for (const Verdict::Failure *Failed : Alike)
      if (Failed->Model)
        Labels.push_back(Failed->Model->Label);
    const Fault &Why = Alike.front()->Why;
    std::string Message = Why.Before + (Labels.size() > 1 ? "each of " : "") +
                          listInProse(Labels) + Why.After;
    if (Report) {
      Report->note(Message);
    } else {
      Report = &Context.report(F, Made.At, Message);
      noteCallers(*Report, *Alike.front()->Where);
    }
    if (!Why.Advice.empty())
      Report->note(Why.Advice);
  }
}

static void reportFaults(CheckContext &Context, Fault::Kind Is) {
  for (const Function *F : Context.Code.functions())
    for (const Access &Made : F->Accesses)
      reportFaults(Context, *F, Made, Is);
}

void checks::unknownMember(CheckContext &Context) {
  reportFaults(Context, Fault::UnknownMember);
}

void checks::callMismatch(CheckContext &Context) {
  reportFaults(Context, Fault::CallMismatch);
}

void checks::resultMismatch(CheckContext &Context) {
  reportFaults(Context, Fault::ResultMismatch);
}

} // namespace torch_tidy
