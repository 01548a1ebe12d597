#include "lib/support/Text.h"
#include "tool/cli/Command.h"
#include "tool/driver/Build.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace torch_tidy;

static void printOverview() {
  outs() << "torch-tidy checks the type safety of C++ that uses PyTorch.\n\n"
            "USAGE: torch-tidy [check] [PATH...] [-p BUILD_DIR] "
            "[-- COMPILER_FLAGS]\n"
            "       torch-tidy COMMAND --help\n"
            "       torch-tidy --version\n\n"
            "COMMANDS:\n";
  std::vector<Command *> Commands = Command::all();
  sort(Commands, [](const Command *A, const Command *B) {
    return A->getName() < B->getName();
  });
  for (const Command *Next : Commands)
    outs() << "  " << left_justify(Next->getName(), 10)
           << Next->getDescription() << "\n";
  outs() << "\nEXIT STATUS: 0 clean, 1 findings, 2 the job was not fully "
            "done\n";
}

/// libLLVM registers options of its own, some for every subcommand.
static void hideForeignOptions() {
  for (auto &Entry : cl::SubCommand::getAll().OptionsMap)
    if (Entry.second->ArgStr != "help")
      Entry.second->setHiddenFlag(cl::ReallyHidden);
}

static Expected<ExitStatus> run(std::vector<const char *> Arguments) {
  auto Dashes = find(Arguments, StringRef("--"));
  if (Dashes != Arguments.end()) {
    Command::compilerFlags().emplace(Dashes + 1, Arguments.end());
    Arguments.erase(Dashes, Arguments.end());
  }
  StringRef First = Arguments.size() > 1 ? Arguments[1] : "";
  if (First == "--help" || First == "-h" || First == "help") {
    printOverview();
    return ExitStatus::Clean;
  }

  std::vector<std::string> Names;
  for (const Command *Next : Command::all())
    Names.push_back(Next->getName().str());
  if (!is_contained(Names, First)) {
    if (all_of(First, isAlpha) && !sys::fs::exists(First))
      if (std::optional<std::string> Nearest = nearestName(First, Names))
        return failure("'{0}' is no command and no file; did you mean '{1}'?",
                       First, *Nearest);
    Arguments.insert(Arguments.begin() + 1, "check");
  }

  hideForeignOptions();
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "torch-tidy " TORCH_TIDY_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(Arguments.size(), Arguments.data(), "",
                                   &errs()))
    return ExitStatus::Incomplete;
  for (const Command *Chosen : Command::all())
    if (*Chosen)
      return Chosen->Run();
  return ExitStatus::Incomplete;
}

int main(int Argc, const char **Argv) {
  InitLLVM Init(Argc, Argv);
  setBugReportMsg("torch-tidy crashed. Please report this, with the command "
                  "and the backtrace.\n");
  Expected<ExitStatus> Status = run({Argv, Argv + Argc});
  if (Status)
    return static_cast<int>(*Status);
  WithColor::error(errs(), "torch-tidy")
      << toString(Status.takeError()) << "\n";
  return static_cast<int>(ExitStatus::Incomplete);
}
