/// \file
/// Writes a first configuration. Which model goes where is never guessed, as a
/// wrong binding gives wrong errors.

#include "lib/formats/ReadSignature.h"
#include "lib/signature/Formats.h"
#include "lib/support/Text.h"
#include "lib/yaml/Yaml.h"
#include "tool/cli/InputOptions.h"
#include "tool/fix/Files.h"
#include "tool/report/Display.h"
#include "tool/report/Report.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

static Expected<ExitStatus> runInit();

static Command Init("init", "Write a first .torch-tidy.yaml", runInit);
static InputOptions Input(Init);

constexpr size_t MostListed = 12;

/// The places with no model, those with the most accesses first.
static std::vector<std::pair<Symbol, size_t>>
placesToBind(const Inventory &Seen) {
  std::map<Symbol, size_t> Counts;
  for (const InventoryAccess &Access : Seen.Accesses)
    if (!Access.ToBind.empty())
      ++Counts[Access.ToBind];
  std::vector<std::pair<Symbol, size_t>> All(Counts.begin(), Counts.end());
  stable_sort(All, [](auto &A, auto &B) { return A.second > B.second; });
  return All;
}

/// A line for each file in the project that is named as models are.
static std::vector<std::string> describeModels(const Analysis &Run) {
  std::vector<std::string> Files, Lines;
  listFiles(Run.Root.directory(), Files);
  for (const std::string &File : Files) {
    if (!is_contained(
            {".pt", ".pth", ".pt2", ".pte", ".ptl", ".jit", ".torchscript"},
            sys::path::extension(File)))
      continue;
    std::string Own = Run.Root.relative(File);
    Expected<Signature> Model = readSignature(File);
    if (!Model)
      Lines.push_back(toString(Model.takeError()));
    else
      Lines.push_back(
          text("{0}: {1}{2}", Own, describeFormat(*Model),
               is_contained(Run.Result.FoundFiles, Own)
                   ? ", which is bound already, as the code names it"
                   : ""));
  }
  return Lines;
}

static std::string firstConfiguration(const Analysis &Run) {
  std::string Yaml = "version: 1\n";
  // A line break in a name would end its comment.
  auto Say = [&](StringRef Line) { Yaml += "# " + printable(Line) + '\n'; };
  auto SayRest = [&](size_t Count) {
    if (Count > MostListed)
      Say(text("  # and {0} more", Count - MostListed));
  };
  std::vector<std::string> Models = describeModels(Run);
  Yaml += '\n';
  Say(Models.empty() ? "No model file was found in the project."
                     : "The project's model files:");
  for (const std::string &Line : ArrayRef(Models).take_front(MostListed))
    Say("  " + Line);
  SayRest(Models.size());

  std::vector<std::pair<Symbol, size_t>> Places = placesToBind(Run.Result.Seen);
  Yaml += '\n';
  if (Places.empty()) {
    Say("No place that the code reaches into lacks a model. Next, run "
        "'torch-tidy'.");
    return Yaml;
  }
  if (!Run.Result.Problems.empty())
    Say("Some code was not analysed, so there may be more places than these.");
  Say("Next, uncomment 'models:' and each place that you have a model for, and "
      "put");
  Say("its file for MODEL. 'torch-tidy' then proves each access against that "
      "file,");
  Say("and 'torch-tidy migrate' makes the accesses typed.");
  Say("models:");
  for (auto [Place, Count] : ArrayRef(Places).take_front(MostListed)) {
    Say("  - file: MODEL");
    Say(text("    bind: {0}  # {1}", yamlScalar(Place.text()),
             counted(Count, "access")));
  }
  SayRest(Places.size());
  return Yaml;
}

static Error refuseExisting(const ProjectRoot &Root) {
  for (StringRef Name : ConfigNames)
    if (std::string File = Root.absolute(Name);
        sys::fs::exists(File) || sys::fs::is_symlink_file(File))
      return failure("{0} exists, and init overwrites nothing", File);
  return Error::success();
}

static Expected<ExitStatus> runInit() {
  // Before the parse, which may take minutes, and again for the root that it
  // finds.
  if (Error Problem = refuseExisting(findProjectRoot(canonicalPath("."))))
    return Problem;
  Expected<Analysis> Run = Input.analyse();
  if (!Run)
    return Run.takeError();
  if (Error Problem = refuseExisting(Run->Root))
    return Problem;
  printProblems(Run->Result.Problems);
  bool IsWhole = Run->Result.Problems.empty();
  // It would say that there is nothing to bind, and then could not be replaced.
  if (!IsWhole && placesToBind(Run->Result.Seen).empty())
    return failure("nothing was written, as the rest has no place to bind");
  std::string File = Run->Root.absolute(ConfigNames[0]),
              Yaml = firstConfiguration(*Run);
  if (Error Problem = writeOutput(File, Yaml))
    return Problem;
  outs() << "torch-tidy: wrote " << printable(File) << ":\n\n" << Yaml;
  return IsWhole ? ExitStatus::Clean : ExitStatus::Incomplete;
}

} // namespace torch_tidy
