#include "checks/Catalogue.h"
#include "lib/support/Text.h"
#include "tool/cli/Command.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace torch_tidy {

static Expected<ExitStatus> runExplain();

static Command Explain("explain", "List the checks, or describe one",
                       runExplain);
static cl::opt<std::string> Subject(cl::Positional, cl::desc("[CHECK]"),
                                    cl::sub(Explain));

static void listChecks() {
  size_t Width = 0;
  for (const CheckInfo &Check : allChecks())
    Width = std::max(Width, Check.Name.size());
  for (const CheckInfo &Check : allChecks())
    outs() << left_justify(Check.Name, Width + 2)
           << left_justify(toString(Check.Level), strlen("warning") + 2)
           << Check.Headline << "\n";
}

static Expected<ExitStatus> runExplain() {
  if (Subject.empty()) {
    listChecks();
    return ExitStatus::Clean;
  }
  std::string Name = Subject;
  if (!StringRef(Name).starts_with("torch-"))
    Name.insert(0, "torch-");
  if (const CheckInfo *Check = findCheck(Name)) {
    outs() << Check->Page;
    return ExitStatus::Clean;
  }
  if (std::optional<std::string> Nearest = nearestName(Name, checkNames()))
    return failure("unknown check '{0}'; did you mean '{1}'?",
                   Subject.getValue(), *Nearest);
  return failure("unknown check '{0}'; 'torch-tidy explain' lists them",
                 Subject.getValue());
}

} // namespace torch_tidy
