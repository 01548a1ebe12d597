#include "tool/audit/Provenance.h"
#include "lib/support/Text.h"
#include "tool/cli/InputOptions.h"
#include "tool/driver/Build.h"
#include "tool/driver/Git.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Process.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

static std::string today() {
  std::time_t Now = std::time(nullptr);
  if (auto Fixed = sys::Process::GetEnv("SOURCE_DATE_EPOCH"))
    to_integer(*Fixed, Now, 10);
  return text("{0:%Y-%m-%d}", sys::toUtcTime(Now));
}

static void readCommit(const ProjectRoot &Root, Provenance &Made) {
  // Without --git-dir, git would go on to a repository further up.
  std::optional<std::string> Commit = expectedToOptional(
      git(Root, {"--git-dir=.git", "rev-parse", "--verify", "HEAD"}));
  if (!Commit)
    return;
  Made.Commit = StringRef(*Commit).trim();
  Made.IsModified =
      expectedToOptional(git(Root, {"--no-optional-locks", "status",
                                    "--porcelain", "--untracked-files=no"})) !=
      "";
}

/// Paths start at the root, as a reader has another checkout.
static void readOptions(const ProjectRoot &Root, const InputOptions &Input,
                        Provenance &Made) {
  auto Add = [&](const cl::Option &Given, StringRef Value, bool IsForBuild) {
    if (!Given.getNumOccurrences())
      return;
    std::string Name =
        (Given.ArgStr.size() == 1 ? "-" : "--") + Given.ArgStr.str();
    for (const std::string &Word : {Name, shellWord(Value)}) {
      Made.Options.push_back(Word);
      if (IsForBuild)
        Made.BuildOptions.push_back(Word);
    }
  };
  auto Path = [&](StringRef Given) {
    std::string Own = Root.relative(canonicalPath(Given));
    return Own.empty() || Own == Root.directory() ? "." : Own;
  };
  for (const std::string &Source : Input.Paths)
    Made.Options.push_back(shellWord(Path(Source)));
  const ConfigOptions &Settings = Input.Configuration;
  for (const cl::opt<std::string> *Given :
       {&Input.Database, &Settings.File, &Input.Libtorch})
    Add(*Given, Path(*Given), /*IsForBuild=*/true);
  for (const std::string &Given : Settings.Models) {
    ModelOverride Model = cantFail(ModelOverride::parse(Given));
    Add(Settings.Models,
        (Model.Place.empty() ? "" : Model.Place + "=") + Path(Model.File),
        /*IsForBuild=*/true);
  }
  for (const cl::opt<std::string> *Given :
       {&Settings.Checks, &Settings.ChangedSince})
    Add(*Given, *Given, /*IsForBuild=*/false);
  if (const auto &Flags = Command::compilerFlags())
    for (std::vector<std::string> *Words :
         {&Made.Options, &Made.BuildOptions}) {
      Words->emplace_back("--");
      append_range(*Words, map_range(*Flags, shellWord));
    }
}

Provenance Provenance::of(const Project &Code, const InputOptions &Input) {
  const Analysis &Run = Code.Run;
  Provenance Made{TORCH_TIDY_VERSION, today()};
  readCommit(Run.Root, Made);
  readOptions(Run.Root, Input, Made);
  std::set<std::string> Files;
  for (const Unit &Parsed : Run.Units)
    if (const Config &Own = Code.Configs.of(Parsed.Contents.MainFile.text());
        !Own.File.empty())
      Files.insert(Run.Root.relative(Own.File));
  Made.Configurations.assign(Files.begin(), Files.end());
  for (const InventoryModel &Model : Run.Result.Seen.Models)
    Made.Models.push_back(Model.File);
  append_range(Made.Models, Run.Result.Seen.Checkpoints);
  return Made;
}

} // namespace torch_tidy
