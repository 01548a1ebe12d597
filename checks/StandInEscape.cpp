#include "checks/support/CheckContext.h"
#include "lib/domains/python/StandIns.h"

using namespace llvm;

namespace torch_tidy {

static void checkPair(CheckContext &Context, const StandIn &Pair) {
  Escapes Found = findEscapes(Context.Code, Context.Seen, Pair);
  for (const Escapes::Test &Test : Found.Tests)
    Context
        .report(Test.At, text("this test for {0} rejects its stand-in, {1}",
                              Pair.Original, Pair.Substitute))
        .note(text("accept {0} too, or turn it into a {1} first",
                   Pair.Substitute, Pair.Original));
  for (const Escapes::Result &Result : Found.Results)
    Context
        .report(
            Result.At,
            text("'{0}' hands Python the stand-in {1}, which is no {2} there",
                 Result.Function, Result.Given, Pair.Original))
        .note(text("turn it into a {0} before returning it", Pair.Original));
}

static void checkBoundModules(CheckContext &Context) {
  Escapes Found = findBoundModuleEscapes(Context.Code, Context.Seen);
  for (const Escapes::Test &Test : Found.Tests)
    Context
        .report(Test.At,
                text("this test for {0} rejects the wrapper that bind_module "
                     "gives Python in its place",
                     Test.Wanted))
        .note("test py::getattr(value, \"cpp_module\", value)");
  for (const Escapes::Result &Result : Found.Results)
    Context
        .report(
            Result.At,
            text("'{0}' hands Python a bare {1}, which is neither the class "
                 "that bind_module defines nor a torch.nn.Module",
                 Result.Function, Result.Given))
        .note("construct the bound class through Python, so that the module "
              "is in its cpp_module");
}

void checks::standInEscape(CheckContext &Context) {
  for (const StandIn &Pair : Context.Options.StandIns)
    checkPair(Context, Pair);
  checkBoundModules(Context);
}

} // namespace torch_tidy
