#include "checks/support/CheckContext.h"
#include "lib/domains/tensor/Exposures.h"

namespace torch_tidy {

void checks::unguardedTensorSubclass(CheckContext &Context) {
  for (const Exposure &Next : findExposures(Context.Code, Context.Linked)) {
    if (!Next.Access.At) {
      Context.GivenUp.push_back(Next.GivenUp);
      continue;
    }
    Finding &Report = Context.report(
        Next.Bound,
        text("'{0}' lets a tensor subclass passed as '{1}' reach {2}(), "
             "where a DTensor or the like has no memory",
             Next.Name, Next.Parameter, Next.Method));
    noteCallers(Report, Next.Calls);
    Report.Notes.push_back(
        {Next.Access.where(), "its memory is taken here", /*IsStep=*/true});
    Report.note(text("register the function for a back end with "
                     "TORCH_LIBRARY_IMPL, or begin it with "
                     "TORCH_CHECK(!at::isTensorSubclassLike({0}))",
                     Next.Parameter));
  }
  for (const HalfProtocol &Half : findHalfProtocols(Context.Code, Context.Seen))
    Context
        .report(Half.Bound,
                text("{0} binds {1} but not {2}, so tracing takes it for a "
                     "plain tensor",
                     Context.Code.type(Half.Class).Name, Half.Present,
                     Half.Missing))
        .note(text("bind {0} too", Half.Missing));
}

} // namespace torch_tidy
