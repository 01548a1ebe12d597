#include "tool/driver/running/Configurations.h"
#include "checks/Catalogue.h"
#include "lib/support/Codec.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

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
  for (const std::string &Model : Overrides.Models) {
    ModelBinding &Binding = Result.Models.emplace_back();
    Binding.File = canonicalPath(Model);
    Binding.BindsEverySource = true;
    Binding.DeclaredAt = "--model";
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

std::string collectedUnder(Config Settings, const ProjectRoot &Root) {
  Settings.Directory = Settings.Directory == Root.directory()
                           ? ""
                           : Root.relative(Settings.Directory);
  Settings.File.clear();
  Settings.Checks.clear();
  Settings.Models.clear();
  // Any field that is not named here counts, so a new one cannot be forgotten.
  codec::Writer Write;
  auto Visit = makeVisitor([](const decltype(Config::Severities) &) {},
                           [&](const auto &Field) { Write(Field); });
  codec::visitFields(std::as_const(Settings), Visit);
  return Write.take();
}

} // namespace torch_tidy
