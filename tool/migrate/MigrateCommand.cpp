#include "lib/support/Text.h"
#include "tool/cli/InputOptions.h"
#include "tool/fix/Files.h"
#include "tool/migrate/Output.h"
#include "tool/report/Display.h"
#include "tool/report/Report.h"

using namespace llvm;

namespace torch_tidy::migrate {

static Expected<ExitStatus> runMigrate();

static Command Migrate("migrate",
                       "Move the code from access by name to typed members",
                       runMigrate);
static cl::OptionCategory Category("Migration options");
static cl::list<std::string> Places(cl::Positional,
                                    cl::desc("[PLACE...] [-- COMPILER_FLAGS]"),
                                    cl::cat(Category), cl::sub(Migrate));
static cl::opt<std::string>
    Database("p", cl::value_desc("BUILD_DIR"),
             cl::desc("The folder of compile_commands.json"),
             cl::cat(inputCategory()), cl::sub(Migrate));
static cl::opt<std::string>
    ClassName("class", cl::value_desc("NAME"),
              cl::desc("The generated class, with a namespace if you wish"),
              cl::cat(Category), cl::sub(Migrate));
static cl::opt<std::string>
    HeaderFile("header", cl::value_desc("FILE"),
               cl::desc("Where to write it (default: beside the place)"),
               cl::cat(Category), cl::sub(Migrate));
static cl::opt<bool>
    Diff("diff", cl::desc("Print the changes as a patch, and make none"),
         cl::cat(Category), cl::sub(Migrate));
static RunOptions Analyser(Migrate);

static void describe(const Migration &Result, const ProjectRoot &Root,
                     raw_ostream &OS) {
  PathStyle Paths = PathStyle::fromWorkingDirectory(Root);
  for (const Note &Own : Result.Places)
    OS << text("{0}: {1}\n", Paths(Own.Where), printable(Own.Message));
  for (const Note &Own : Result.ByName)
    OS << text("{0}: not typed, as {1}\n", Paths(Own.Where),
               printable(Own.Message));
  for (const auto &[File, Own] : Result.Files)
    if (Own.IsGenerated)
      OS << text("{0}: generated\n", printable(Paths(File)));
  if (Result.Files.empty())
    OS << "torch-tidy: nothing to migrate\n";
  else
    OS << text("torch-tidy: {0} {1}; {2} {3} typed, and {4} not\n",
               counted(Result.Files.size(), "file"),
               Diff ? "would change" : "changed", counted(Result.Typed, "use"),
               Result.Typed == 1 ? "is" : "are", Result.ByName.size());
}

static Expected<ExitStatus> runMigrate() {
  for (const cl::opt<std::string> *Option : {&ClassName, &HeaderFile})
    if (Option->getNumOccurrences() && Option->empty())
      return failure("--{0} was given an empty name", Option->ArgStr);
  Expected<Project> Code = Analyser.openWhole(Database);
  if (!Code)
    return Code.takeError();
  const ProjectRoot &Root = Code->Run.Root;
  Expected<Migration> Result =
      prepare(*Code, {{Places.begin(), Places.end()}, ClassName, HeaderFile});
  if (!Result)
    return Result.takeError();
  if (Error Problem = formatChanges(*Result, Root))
    return Problem;
  if (Error Problem = Diff ? writeOutput("", toDiff(*Result, Root))
                           : writeChanges(*Result, Root))
    return Problem;
  describe(*Result, Root, Diff ? errs() : outs());
  outs().flush();
  printProblems(Result->Left);
  return Result->Left.empty() ? ExitStatus::Clean : ExitStatus::Incomplete;
}

} // namespace torch_tidy::migrate
