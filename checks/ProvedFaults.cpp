/// \file
/// The checks that only report the faults of their kind that the judge has
/// found.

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

void checks::tensorMismatch(CheckContext &Context) {
  Context.reportConvictions();
}

void checks::checkpointMismatch(CheckContext &Context) {
  Context.reportConvictions();
}

void checks::emptyHolder(CheckContext &Context) { Context.reportConvictions(); }

} // namespace torch_tidy
