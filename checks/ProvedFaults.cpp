/// \file
/// torch-unknown-member, torch-call-mismatch and torch-result-mismatch. Each
/// reports the faults of its kind that the judge has found.

#include "checks/support/CheckContext.h"

namespace torch_tidy {

void checks::unknownMember(CheckContext &Context) {
  Context.reportConvictions();
}

void checks::callMismatch(CheckContext &Context) {
  Context.reportConvictions();
}

void checks::resultMismatch(CheckContext &Context) {
  Context.reportConvictions();
}

} // namespace torch_tidy
