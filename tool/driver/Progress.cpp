#include "tool/driver/Progress.h"
#include "lib/support/Text.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace torch_tidy {

static constexpr StringLiteral ClearLine = "\r\033[K";

Progress::Progress(size_t Total, bool IsVerbose)
    : Total(Total), IsVerbose(IsVerbose),
      IsVisible(errs().is_displayed() &&
                sys::Process::GetEnv("TERM") != "dumb") {}

Progress::~Progress() {
  if (IsVisible)
    errs() << ClearLine;
}

void Progress::show(const Twine &Activity) {
  if (!IsVisible)
    return;
  // The terminal cuts a long line off, once it is told not to wrap.
  errs() << text("{0}\033[?7l[{1}/{2}] {3}\033[?7h", ClearLine, Done, Total,
                 Activity.str());
}

void Progress::note(const Twine &Step) {
  if (IsVerbose)
    errs() << (IsVisible ? ClearLine : "") << "torch-tidy: " << Step << "\n";
}

void Progress::fileDone(StringRef File, StringRef Method) {
  note(File + ": " + Method);
  ++Done;
  show(File);
}

void warn(const Twine &Message) {
  WithColor::warning(errs(), "torch-tidy") << Message << "\n";
}

} // namespace torch_tidy
