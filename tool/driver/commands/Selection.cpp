#include "tool/driver/commands/Selection.h"
#include "lib/config/Config.h"
#include "lib/support/Text.h"
#include "tool/driver/Paths.h"
#include "tool/driver/Progress.h"
#include "tool/driver/commands/Database.h"
#include "tool/driver/commands/Libtorch.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;
namespace fs = llvm::sys::fs;

namespace torch_tidy {

ProjectRoot findProjectRoot(StringRef Directory) {
  for (StringRef Up = Directory; !Up.empty(); Up = path::parent_path(Up))
    if (fs::exists(Up + "/.git"))
      return ProjectRoot(Up);
  std::string Outermost = Directory.str();
  for (std::optional<std::string> File = findConfig(Directory); File;) {
    Outermost = path::parent_path(*File);
    File = Outermost == "/" ? std::nullopt
                            : findConfig(path::parent_path(Outermost));
  }
  return ProjectRoot(Outermost);
}

/// Where to look for the root: here if any source is, and otherwise where the
/// first one is. The build's own sources are not the project's.
static std::string projectFolder(const JobsByFile &Selected) {
  std::string Here = canonicalPath(".");
  bool IsBuildFolder = fs::exists("CMakeCache.txt");
  std::optional<StringRef> Common;
  for (StringRef File : make_first_range(Selected)) {
    if (isWithin(Here, File)) {
      if (!IsBuildFolder)
        return Here;
      continue;
    }
    if (!Common)
      Common = path::parent_path(File);
    while (!isWithin(*Common, File))
      Common = path::parent_path(*Common);
  }
  return Common ? Common->str() : Here;
}

void listFiles(StringRef Folder, std::vector<std::string> &Files) {
  for (const std::string &Entry : listDirectory(Folder)) {
    if (path::filename(Entry).starts_with("."))
      continue;
    if (fs::is_regular_file(Entry)) {
      Files.push_back(Entry);
    } else if (!fs::is_symlink_file(Entry) &&
               none_of(std::array{"CMakeCache.txt", "pyvenv.cfg", "conda-meta",
                                  "include/ATen"},
                       [&](const char *Mark) {
                         return fs::exists(Entry + "/" + Mark);
                       })) {
      listFiles(Entry, Files);
    }
  }
}

static Selection flatten(JobsByFile Selected, bool IsWholeDatabase) {
  Selection Result{
      findProjectRoot(projectFolder(Selected)), {}, IsWholeDatabase};
  // Shards need an order that is the same in every checkout.
  JobsByFile ByName;
  for (auto &[File, Jobs] : Selected)
    ByName[Result.Root.relative(File)] = std::move(Jobs);
  for (std::vector<CompileJob> &Jobs : make_second_range(ByName))
    move(Jobs, std::back_inserter(Result.Jobs));
  return Result;
}

static Expected<Selection> fromFlags(const SourceRequest &Request) {
  std::string Here = canonicalPath(".");
  CompileFlags Flags;
  if (Request.Flags)
    addArguments(Flags, *Request.Flags, Here);
  else if (fs::is_directory("include"))
    Flags.IncludeDirectories.push_back(Here + "/include");
  if (!Request.Flags)
    Flags.Others = {"-iquote", Here};
  if (Error Problem = addLibtorch(Flags, Request.Libtorch))
    return Problem;

  std::vector<std::string> Files;
  for (const std::string &Path : Request.Paths) {
    if (!fs::is_directory(Path)) {
      Files.push_back(absolutePath(Here, Path));
      continue;
    }
    std::vector<std::string> Within;
    listFiles(absolutePath(Here, Path), Within);
    erase_if(Within, [](StringRef File) {
      return languageOf(File) == Language::Other || isHeader(File);
    });
    if (Within.empty())
      return failure("no file to check: {0} holds no C++ or CUDA source", Path);
    append_range(Files, Within);
  }
  JobsByFile Selected;
  for (const std::string &File : Files) {
    CompileJob Job{File, Here, Flags};
    if (languageOf(File) == Language::Cuda)
      Job.Flags.Dialect = Language::Cuda;
    Selected[canonicalPath(File)] = {std::move(Job)};
  }
  return flatten(std::move(Selected), /*IsWholeDatabase=*/false);
}

static Expected<JobsByFile> select(const JobsByFile &Listed,
                                   ArrayRef<std::string> Paths) {
  if (Paths.empty())
    return Listed;
  JobsByFile Selected;
  for (const std::string &Path : Paths) {
    std::string Target = canonicalPath(Path);
    bool Matched = false;
    for (const auto &Entry : Listed) {
      if (isWithin(Target, Entry.first)) {
        Selected.insert(Entry);
        Matched = true;
      }
    }
    if (Matched)
      continue;
    if (fs::is_directory(Target))
      return failure("no file to check: the compile database lists no C++ or "
                     "CUDA source in {0}",
                     Path);
    CompileJob Job = borrowFlags(Listed, Target);
    // The database may be that of a build which has no use for libtorch.
    cantFail(addLibtorch(Job.Flags, ""));
    Selected[Target] = {std::move(Job)};
  }
  return Selected;
}

static Expected<Selection> fromDatabase(StringRef Location,
                                        const SourceRequest &Request) {
  JobsByFile Listed;
  if (Error Problem = readDatabase(Location).moveInto(Listed))
    return Problem;
  if (Listed.empty())
    return failure("no file to check: the compile database at {0} lists no C++ "
                   "or CUDA source",
                   Location);
  for (std::vector<CompileJob> &Jobs : make_second_range(Listed)) {
    for (CompileJob &Job : Jobs) {
      if (Request.Flags)
        addArguments(Job.Flags, *Request.Flags, canonicalPath("."));
      if (!Request.Libtorch.empty())
        if (Error Problem = addLibtorch(Job.Flags, Request.Libtorch))
          return Problem;
    }
  }
  Expected<JobsByFile> Selected = select(Listed, Request.Paths);
  if (!Selected)
    return Selected.takeError();

  bool IsWhole = true;
  for (const std::string &File : make_first_range(Listed)) {
    if (Selected->count(File) && !fs::exists(File)) {
      warn(File + " is in the compile database but does not exist; skipped");
      Selected->erase(File);
    }
    IsWhole &= Selected->count(File) != 0;
  }
  if (Selected->empty())
    return failure("no file to check: none of the sources in the compile "
                   "database at {0} exists; generate it again",
                   Location);
  Selection Result = flatten(std::move(*Selected), IsWhole);
  append_range(Result.Listed, make_first_range(Listed));
  return Result;
}

std::optional<std::string> databaseFor(const SourceRequest &Request) {
  if (!Request.Database.empty())
    return Request.Database;
  if (Request.Flags && !Request.Paths.empty())
    return std::nullopt;
  return findDatabase(
      canonicalPath(Request.Paths.empty() ? "." : Request.Paths.front()));
}

Expected<Selection> selectSources(const SourceRequest &Request) {
  for (const std::string &Path : Request.Paths)
    if (std::error_code Problem = fs::access(Path, fs::AccessMode::Exist))
      return failure("cannot check {0}: {1}", Path, Problem.message());
  if (std::optional<std::string> Database = databaseFor(Request))
    return fromDatabase(*Database, Request);
  if (Request.Paths.empty())
    return failure("no file to check: there is no compile_commands.json here, "
                   "in a build folder or above; pass -p BUILD_DIR, or name the "
                   "files or folders");
  return fromFlags(Request);
}

} // namespace torch_tidy
