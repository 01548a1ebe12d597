#include "tool/cli/InputOptions.h"
#include "checks/Catalogue.h"
#include "lib/support/Text.h"
#include "tool/driver/Progress.h"
#include "tool/driver/running/Changes.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace torch_tidy {

cl::OptionCategory &inputCategory() {
  static cl::OptionCategory Category("Input options");
  return Category;
}

cl::OptionCategory &speedCategory() {
  static cl::OptionCategory Category("Speed options");
  return Category;
}

ConfigOptions::ConfigOptions(cl::SubCommand &Owner)
    : File("config", cl::value_desc("FILE"),
           cl::desc("Use this file in place of the nearest .torch-tidy.yaml"),
           cl::cat(inputCategory()), cl::sub(Owner)),
      Checks("checks", cl::value_desc("GLOBS"),
             cl::desc("Run these checks; a list that starts with '-'\n"
                      "adjusts the configured ones"),
             cl::cat(inputCategory()), cl::sub(Owner)),
      Models("model", cl::value_desc("[PLACE=]FILE"),
             cl::desc(
                 "Bind this model to every module of its kind, or in place of\n"
                 "what is bound to PLACE (repeatable)"),
             cl::cat(inputCategory()), cl::sub(Owner)),
      ChangedSince(
          "changed-since", cl::value_desc("REV"),
          cl::desc(
              "Report only on files that changes since this commit affect"),
          cl::cat(inputCategory()), cl::sub(Owner)) {}

Expected<ConfigOverrides> ConfigOptions::overrides() const {
  if (Error Problem = validateChecks(Checks, checkNames()))
    return failure("--checks: {0}", toString(std::move(Problem)));
  if (Checks.getNumOccurrences() && none_of(checkNames(), [&](StringRef Name) {
        return selectsCheck("*," + Checks, Name);
      }))
    return failure("--checks leaves no check to run");
  if (ChangedSince.getNumOccurrences() && ChangedSince.empty())
    return failure("--changed-since was given an empty revision");
  ConfigOverrides Result{File, Checks, {}, ChangedSince};
  for (const std::string &Model : Models)
    if (Error Problem =
            ModelOverride::parse(Model).moveInto(Result.Models.emplace_back()))
      return Problem;
  return Result;
}

LimitOptions::LimitOptions(cl::SubCommand &Owner)
    : Workers("j", cl::Prefix, cl::value_desc("N"),
              cl::desc("Run N workers at once (default: one for each core)"),
              cl::cat(speedCategory()), cl::sub(Owner)),
      Timeout("timeout", cl::init(600), cl::value_desc("SECONDS"),
              cl::desc("Give up on a file, or on linking, after this\n"
                       "(default: 600; 0: never)"),
              cl::cat(speedCategory()), cl::sub(Owner)),
      Memory("memory-limit", cl::init(8192), cl::value_desc("MB"),
             cl::desc("Give up on a file, or on linking, that allocates more\n"
                      "(default: 8192; 0: never)"),
             cl::cat(speedCategory()), cl::sub(Owner)),
      Verbose(
          "verbose",
          cl::desc("Say how each file was parsed, and where a worker crashed"),
          cl::cat(speedCategory()), cl::sub(Owner)) {}

Limits LimitOptions::limits() const {
  return {Workers ? Workers : hardware_concurrency().compute_thread_count(),
          Timeout, Memory, Verbose};
}

InputOptions::InputOptions(cl::SubCommand &Owner)
    : RunOptions(Owner),
      Paths(cl::Positional, cl::desc("[PATH...] [-- COMPILER_FLAGS]"),
            cl::cat(inputCategory()), cl::sub(Owner)),
      Database("p", cl::value_desc("BUILD_DIR"),
               cl::desc("The folder of compile_commands.json"),
               cl::cat(inputCategory()), cl::sub(Owner)) {}

RunOptions::RunOptions(cl::SubCommand &Owner)
    : Libtorch("libtorch", cl::value_desc("DIR"),
               cl::desc("Where libtorch is, if no compile database says"),
               cl::cat(inputCategory()), cl::sub(Owner)),
      Configuration(Owner), Bounds(Owner),
      CacheDirectory("cache-dir", cl::value_desc("DIR"),
                     cl::desc("The cache (default: ~/.cache/torch-tidy)"),
                     cl::cat(speedCategory()), cl::sub(Owner)),
      CacheSize("cache-size", cl::init(2048), cl::value_desc("MB"),
                cl::desc("The most that the cache holds (default: 2048)"),
                cl::cat(speedCategory()), cl::sub(Owner)),
      NoCache("no-cache", cl::desc("Neither read nor write the cache"),
              cl::cat(speedCategory()), cl::sub(Owner)),
      FullParse("full-parse",
                cl::desc("Parse as a compiler does, with no short cut"),
                cl::cat(speedCategory()), cl::sub(Owner)) {}

SourceRequest InputOptions::sourceRequest() const {
  return {{Paths.begin(), Paths.end()},
          Database,
          Command::compilerFlags(),
          Libtorch};
}

ParseOptions RunOptions::parseOptions() const {
  ParseOptions Options;
  Options.Allowed = Bounds.limits();
  Options.ParsesInFull = FullParse;
  SmallString<128> Directory(CacheDirectory);
  if (Directory.empty() && sys::path::cache_directory(Directory))
    sys::path::append(Directory, "torch-tidy");
  if (NoCache || FullParse || CacheSize == 0 || Directory.empty())
    return Options;
  if (Error Problem = Cache::open(Directory, uint64_t(CacheSize) << 20)
                          .moveInto(Options.Store))
    warn(toString(std::move(Problem)) + "; going on without it");
  return Options;
}

Expected<Project> RunOptions::open(const SourceRequest &Request,
                                   const ConfigOverrides &Overrides) const {
  Expected<Selection> Found = selectSources(Request);
  if (!Found)
    return Found.takeError();
  if (!Overrides.ChangedSince.empty())
    if (Error Problem = checkRevision(Overrides.ChangedSince, Found->Root))
      return Problem;
  Configurations Configs(Overrides, Found->Root);
  ParseOptions Options = parseOptions();
  Expected<std::vector<Unit>> Units =
      summarise(Found->Jobs, Found->Root, Configs, Options);
  if (!Units)
    return Units.takeError();
  Expected<Analysis> Run =
      conclude(std::move(*Units), Found->Root, Configs, Found->IsWholeDatabase,
               Options.Allowed, Options.Store);
  if (!Run)
    return Run.takeError();
  return Project{std::move(Found->Jobs), std::move(Configs), std::move(Options),
                 std::move(*Run), std::move(Found->Listed)};
}

Expected<Project> RunOptions::openWhole(const std::string &Database) const {
  for (const cl::Option *Idle :
       {&Configuration.Checks, &Configuration.ChangedSince})
    if (Idle->getNumOccurrences())
      return failure("this command reads all of the code, so it cannot take "
                     "--{0}",
                     Idle->ArgStr);
  Expected<ConfigOverrides> Overrides = Configuration.overrides();
  if (!Overrides)
    return Overrides.takeError();
  Overrides->Checks = "*";
  SourceRequest Request{{}, Database, Command::compilerFlags(), Libtorch};
  if (Database.empty() && Request.Flags)
    Request.Paths = {"."};
  Expected<Project> Whole = open(Request, *Overrides);
  if (!Whole)
    return Whole;
  // A use in a file that did not parse would be missed.
  for (const UnanalysedFile &File : Whole->Run.Unanalysed)
    if (File.FailsRun)
      return failure("{0} was not analysed, so its uses of models are not "
                     "known: {1}",
                     File.File, File.Reason);
  return Whole;
}

Expected<Project> InputOptions::openProject() const {
  Expected<ConfigOverrides> Overrides = Configuration.overrides();
  if (!Overrides)
    return Overrides.takeError();
  return open(sourceRequest(), *Overrides);
}

Expected<Analysis> InputOptions::analyse() const {
  Expected<Project> Opened = openProject();
  if (!Opened)
    return Opened.takeError();
  return std::move(Opened->Run);
}

} // namespace torch_tidy
