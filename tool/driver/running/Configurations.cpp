#include "tool/driver/running/Configurations.h"
#include "checks/Catalogue.h"
#include "lib/support/Codec.h"
#include "lib/support/Text.h"
#include "tool/driver/Progress.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

Expected<ModelOverride> ModelOverride::parse(StringRef Argument) {
  size_t Split = Argument.find('=');
  if (Split == StringRef::npos || sys::fs::exists(Argument))
    return ModelOverride{"", Argument.str()};
  for (size_t At = Split; At != StringRef::npos;
       At = Argument.find('=', At + 1))
    if (sys::fs::exists(Argument.substr(At + 1))) {
      Split = At;
      break;
    }
  StringRef Place = Argument.take_front(Split).trim();
  StringRef File = Argument.substr(Split + 1);
  Place.consume_front("::");
  if (Place.empty() || File.empty())
    return failure("--model takes FILE or PLACE=FILE; '{0}' has no {1}",
                   Argument, Place.empty() ? "place" : "file");
  if (isSourceGlob(Place))
    if (Error Problem = validatePathGlob(Place))
      return failure("--model: {0}", toString(std::move(Problem)));
  return ModelOverride{Place.str(), File.str()};
}

std::string ModelOverride::spelling(const ProjectRoot &Root) const {
  return text("--model {0}{1}{2}", Place, Place.empty() ? "" : "=",
              Root.relative(File));
}

static void warnOfIgnoredTwin(StringRef Path) {
  SmallString<256> Twin = sys::path::parent_path(Path);
  sys::path::append(Twin, ConfigNames[1]);
  if (sys::fs::exists(Twin) && !sys::fs::equivalent(Twin, Path))
    warn(text("{0} is not read, since {1} is beside it; keep one of them", Twin,
              ConfigNames[0]));
}

Expected<Config> Configurations::read(const std::string &Path) const {
  Config Result;
  Result.Directory = Root.directory();
  if (!Path.empty())
    if (Error Problem = readConfig(Path, checkNames()).moveInto(Result))
      return Problem;
  if (StringRef(Overrides.Checks).ltrim().starts_with("-"))
    Result.Checks += "," + Overrides.Checks;
  else if (!Overrides.Checks.empty())
    Result.Checks = Overrides.Checks;
  for (auto [Index, Model] : enumerate(Overrides.Models)) {
    ModelBinding Binding{canonicalPath(Model.File)};
    Binding.Option = Index + 1;
    if (Model.Place.empty()) {
      Binding.BindsEverySource = true;
      Binding.DeclaredAt = "--model";
      Result.Models.push_back(std::move(Binding));
      continue;
    }
    (isSourceGlob(Model.Place) ? Binding.Sources
                               : Binding.Names) = {Model.Place};
    Binding.DeclaredAt = Model.spelling(Root);
    replaceBinding(Result, Binding);
  }
  return Result;
}

std::string Configurations::folderOf(StringRef File) const {
  return sys::path::parent_path(Root.absolute(File)).str();
}

Error Configurations::load(StringRef File) {
  std::string Folder = folderOf(File);
  if (ByFolder.contains(Folder))
    return Error::success();
  std::string Path =
      Overrides.File.empty() ? findConfig(Folder).value_or("") : Overrides.File;
  if (!ByPath.count(Path)) {
    Expected<Config> Settings = read(Path);
    if (!Settings)
      return Settings.takeError();
    if (Overrides.File.empty() && !Path.empty())
      warnOfIgnoredTwin(Path);
    ByPath.emplace(Path, std::move(*Settings));
  }
  ByFolder[Folder] = &ByPath.at(Path);
  return Error::success();
}

const Config &Configurations::of(StringRef File) const {
  return *ByFolder.at(folderOf(File));
}

bool Configurations::isNearest(const Config &Settings, StringRef File) const {
  auto Nearest = ByPath.find(findConfig(folderOf(File)).value_or(""));
  return Nearest != ByPath.end() && &Nearest->second == &Settings;
}

bool Configurations::excludes(StringRef File) const {
  const Config &Settings = of(File);
  return matchesPath(Settings.Exclude, Settings.Directory, Root.absolute(File));
}

/// Any field that is not cleared counts, so a new one cannot be forgotten.
static std::string encodeMeaning(Config Settings) {
  Settings.File.clear();
  Settings.Written.clear();
  Settings.Severities.clear();
  return encode(Settings);
}

std::string collectedUnder(Config Settings, const ProjectRoot &Root) {
  Settings.Directory = Settings.Directory == Root.directory()
                           ? ""
                           : Root.relative(Settings.Directory);
  Settings.Checks.clear();
  Settings.Models.clear();
  return encodeMeaning(std::move(Settings));
}

std::string linkedUnder(Config Settings) {
  std::string Selected;
  for (StringRef Check : checkNames())
    Selected += selectsCheck(Settings.Checks, Check) ? '1' : '0';
  Settings.Checks = Selected;
  Settings.Exclude.clear();
  // Only a glob of sources depends on the folder.
  if (all_of(Settings.Models,
             [](const ModelBinding &Model) { return Model.Sources.empty(); }))
    Settings.Directory.clear();
  for (ModelBinding &Model : Settings.Models) {
    Model.File = canonicalPath(Model.File);
    Model.DeclaredAt.clear();
  }
  return encodeMeaning(std::move(Settings));
}

} // namespace torch_tidy
