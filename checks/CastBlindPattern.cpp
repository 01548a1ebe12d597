#include "checks/support/CheckContext.h"
#include "lib/domains/graph/Patterns.h"

namespace torch_tidy {

void checks::castBlindPattern(CheckContext &Context) {
  for (const auto &[Match, Partner] :
       findCastBlindPatterns(Context.Code, Context.Seen))
    Context
        .report(Match.Subject.Read,
                text("this match for a {0} that is {1} fails under autocast, "
                     "which can put {2} between the two nodes",
                     Match.Subject.Place.Is == GraphPlace::Producer ? "producer"
                                                                    : "user",
                     Match.Operator,
                     Match.Operator.text().starts_with("onnx::")
                         ? "onnx::Cast"
                         : "aten::to or another cast"))
        .note(Partner.Subject.Read.where(),
              text("the other node is matched here, as {0}", Partner.Operator))
        .note("step over casts on the way to it, and re-create the cast round "
              "the node that replaces the two");
}

} // namespace torch_tidy
