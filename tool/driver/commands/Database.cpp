#include "tool/driver/commands/Database.h"
#include "lib/support/Codec.h"
#include "lib/support/ProjectRoot.h"
#include "lib/support/Text.h"
#include "tool/driver/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;
namespace fs = llvm::sys::fs;

namespace torch_tidy {

static constexpr StringLiteral DatabaseName = "compile_commands.json";

static std::optional<std::string> databaseIn(StringRef Directory) {
  std::vector<std::string> Folders = {Directory.str()};
  for (StringRef Prefix : {"build", "cmake-build-", "_build", "out"})
    append_range(Folders, listDirectory(Directory, Prefix));
  // Presets and setup.py build one level further down.
  for (StringRef Parent : {"build", "out", "out/build"})
    append_range(Folders, listDirectory(Directory + "/" + Parent));
  for (const std::string &Folder : Folders)
    if (std::string File = absolutePath(Folder, DatabaseName); fs::exists(File))
      return File;
  return std::nullopt;
}

std::optional<std::string> findDatabase(StringRef Directory) {
  for (; !Directory.empty(); Directory = path::parent_path(Directory)) {
    if (std::optional<std::string> File = databaseIn(Directory))
      return File;
    if (fs::exists(Directory + "/.git"))
      break;
  }
  return std::nullopt;
}

static Expected<std::vector<clang::tooling::CompileCommand>>
readCommands(StringRef File) {
  auto Buffer = MemoryBuffer::getFile(File);
  if (Buffer.getError() == std::errc::no_such_file_or_directory)
    return failure("there is no {0}; CMake writes one when it is run with "
                   "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                   File);
  if (!Buffer)
    return failure("cannot read {0}: {1}", File, Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  // Clang's reader takes a file that was cut short for a shorter database.
  if (Expected<json::Value> Valid =
          json::parse(json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
      !Valid)
    return failure("{0} is not valid JSON: {1}", File,
                   toString(Valid.takeError()));
  std::string Problem;
  auto Database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      Text, Problem, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Database)
    return failure("{0} is not a compile database: {1}", File, Problem);
  return Database->getAllCompileCommands();
}

Expected<JobsByFile> readDatabase(StringRef Path) {
  std::string File = fs::is_regular_file(Path) || Path.ends_with(".json")
                         ? Path.str()
                         : absolutePath(Path, DatabaseName);
  auto Commands = readCommands(File);
  if (!Commands)
    return Commands.takeError();
  std::string Base = path::parent_path(canonicalPath(File)).str();
  JobsByFile Jobs;
  for (const clang::tooling::CompileCommand &Command : *Commands) {
    CompileJob Job =
        readCommand(Command.CommandLine, absolutePath(Base, Command.Directory),
                    Command.Filename);
    if (Job.Flags.Dialect == Language::Other)
      continue;
    std::vector<CompileJob> &Known = Jobs[canonicalPath(Job.File)];
    if (none_of(Known, [&](const CompileJob &Other) {
          return encode(Other.Flags) == encode(Job.Flags);
        }))
      Known.push_back(std::move(Job));
  }
  return Jobs;
}

CompileJob borrowFlags(const JobsByFile &Database, StringRef File) {
  Language Dialect =
      languageOf(File) == Language::Cuda ? Language::Cuda : Language::Cxx;
  auto Likeness = [&](const JobsByFile::value_type &Entry) {
    StringRef Other = Entry.first;
    const CompileFlags &Flags = Entry.second.front().Flags;
    auto Fork = std::mismatch(path::begin(File), path::end(File),
                              path::begin(Other), path::end(Other));
    bool SeesIt = any_of(Flags.IncludeDirectories, [&](StringRef Folder) {
      return isWithin(Folder, File);
    });
    return std::tuple(Flags.Dialect == Dialect, Fork.first - path::begin(File),
                      path::stem(Other) == path::stem(File), SeesIt);
  };
  auto Likest = max_element(Database, [&](const auto &A, const auto &B) {
    return Likeness(A) < Likeness(B);
  });
  CompileJob Job = Likest->second.front();
  Job.File = File;
  Job.Flags.Dialect = Dialect;
  return Job;
}

} // namespace torch_tidy
