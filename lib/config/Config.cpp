#include "lib/config/Config.h"
#include "lib/support/ProjectRoot.h"
#include "lib/support/Text.h"
#include "lib/yaml/Yaml.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

static void rejectIf(Error Problem, const YamlValue &Value) {
  if (Problem)
    Value.reject(llvm::toString(std::move(Problem)));
}

/// Text from a web page can start with what only looks like a space or a quote,
/// and would then match nothing.
static std::string readTrimmed(const YamlValue &Value) {
  std::string Text = StringRef(Value.text()).trim().str();
  for (StringRef Mark : {"\u00A0", "\u2018", "\u201C"})
    if (StringRef(Text).starts_with(Mark) || StringRef(Text).ends_with(Mark))
      Value.reject(text("'{0}' has a curly quote or a no-break space; type a "
                        "plain one",
                        Text));
  return Text;
}

/// A C++ name, without any leading "::".
static std::string readName(const YamlValue &Value) {
  std::string Text = readTrimmed(Value);
  StringRef Name = Text;
  Name.consume_front("::");
  if (Name.empty())
    Value.reject("a name cannot be empty");
  else if (Name.contains(',') && !Name.contains('<'))
    Value.reject(text("'{0}' is not one name; write a list as [{0}]", Name));
  return Name.str();
}

static std::string readPathGlob(const YamlValue &Value) {
  std::string Glob = readTrimmed(Value);
  rejectIf(validatePathGlob(Glob), Value);
  if (StringRef(Glob).contains(", "))
    Value.reject(text("'{0}' is not one glob; write a list as [{0}]", Glob));
  return Glob;
}

template <typename Reader>
static auto readEach(const YamlValue &List, Reader Read) {
  std::vector<decltype(Read(List))> Items;
  for (const YamlValue &Item : List.list())
    Items.push_back(Read(Item));
  return Items;
}

static std::string readChecks(const YamlValue &Value,
                              ArrayRef<std::string> CheckNames) {
  auto ReadGlobs = [&](const YamlValue &Item) {
    rejectIf(validateChecks(Item.text(), CheckNames), Item);
    return Item.text();
  };
  std::string Globs = join(readEach(Value, ReadGlobs), ",");
  // The list starts from nothing, so "-torch-x" alone would turn all off.
  if (StringRef Start = StringRef(Globs).ltrim();
      Start.starts_with("-") && !Start.starts_with("-*") &&
      none_of(CheckNames,
              [&](StringRef Name) { return selectsCheck(Globs, Name); }))
    Value.reject(text("this enables no check; did you mean \"*,{0}\"?", Start));
  return Globs;
}

static std::map<std::string, Severity>
readSeverities(const YamlValue &Value, ArrayRef<std::string> CheckNames) {
  std::map<std::string, Severity> Severities;
  for (const auto &[Check, Level] : Value.entries()) {
    Check.choice("check", CheckNames);
    Severities[Check.text()] = Level.choice("severity", {"warning", "error"})
                                   ? Severity::Error
                                   : Severity::Warning;
  }
  return Severities;
}

bool isSourceGlob(StringRef Place) {
  return !Place.contains("::") &&
         Place.find_first_of("/.*?[{") != StringRef::npos;
}

static ModelBinding readModel(const YamlValue &Value, StringRef Directory) {
  ModelBinding Binding;
  Binding.DeclaredAt = Value.place();
  auto ReadFile = [&](const YamlValue &File) {
    if (File.text().empty())
      File.reject("a model's file name cannot be empty");
    return ProjectRoot(Directory).absolute(File.text());
  };
  if (Value.isScalar()) {
    Binding.File = ReadFile(Value);
    Binding.BindsEverySource = true;
    return Binding;
  }

  Value.allowKeys({"file", "bind", "path"});
  Binding.File = ReadFile(Value["file"]);
  if (YamlValue Path = Value["path"])
    Binding.Submodule = Path.text();
  YamlValue Targets = Value["bind"];
  Binding.BindsEverySource = !Targets;
  if (Targets && Targets.list().empty())
    Targets.reject("'bind' is empty; leave it out to bind every script module");
  for (const YamlValue &Target : Targets.list())
    if (isSourceGlob(Target.text()))
      Binding.Sources.push_back(readPathGlob(Target));
    else
      Binding.Names.push_back(readName(Target));
  return Binding;
}

static GpuOptions readGpu(const YamlValue &Value) {
  Value.allowKeys({"entry-points", "hook-names", "require-comm-hook"});
  YamlValue Required = Value["require-comm-hook"];
  return {readEach(Value["entry-points"], readName),
          readEach(Value["hook-names"], readName),
          Required && Required.boolean()};
}

static Wrapper readWrapper(const YamlValue &Value) {
  Value.allowKeys({"class", "unwrap"});
  return {readName(Value["class"]), readName(Value["unwrap"])};
}

static StandIn readStandIn(const YamlValue &Value) {
  Value.allowKeys({"original", "stand-in"});
  return {readName(Value["original"]), readName(Value["stand-in"])};
}

static std::vector<WrittenSetting> listWritten(const YamlValue &Root) {
  std::vector<WrittenSetting> All;
  auto Add = [&](WrittenSetting::Kind Is, const YamlValue &Value) {
    All.push_back(
        {Is,
         Is == WrittenSetting::Exclude ? readPathGlob(Value) : readName(Value),
         Value.place()});
  };
  auto AddEach = [&](WrittenSetting::Kind Is, const YamlValue &List) {
    for (const YamlValue &Item : List.list())
      Add(Is, Item);
  };
  AddEach(WrittenSetting::Exclude, Root["exclude"]);
  for (const auto &Entry : Root["severity"].entries())
    Add(WrittenSetting::CheckSeverity, Entry.first);
  AddEach(WrittenSetting::ModuleClass, Root["module-classes"]);
  YamlValue Gpu = Root["gpu"];
  AddEach(WrittenSetting::EntryPoint, Gpu["entry-points"]);
  AddEach(WrittenSetting::HookName, Gpu["hook-names"]);
  if (YamlValue Required = Gpu["require-comm-hook"];
      Required && Required.boolean())
    Add(WrittenSetting::RequireCommHook, Required);
  for (const YamlValue &Entry : Root["wrappers"].list()) {
    Add(WrittenSetting::WrapperClass, Entry["class"]);
    Add(WrittenSetting::WrapperMember, Entry["unwrap"]);
  }
  for (const YamlValue &Entry : Root["stand-ins"].list())
    for (StringRef Key : {"original", "stand-in"})
      Add(WrittenSetting::StandInClass, Entry[Key]);
  return All;
}

void replaceBinding(Config &Settings, const ModelBinding &Replacement) {
  bool IsGlob = Replacement.Names.empty();
  auto Places = IsGlob ? &ModelBinding::Sources : &ModelBinding::Names;
  const std::string &Place = (Replacement.*Places).front();
  auto Covers = [&](StringRef Wide, StringRef Narrow) {
    return IsGlob ? Wide == Narrow : namesEntity(Wide, Narrow);
  };

  // Where the old and the new meet, and the submodule that was bound there.
  std::set<std::pair<std::string, std::string>> Taken;
  for (ModelBinding &Old : Settings.Models) {
    if (Old.Option)
      continue;
    for (const std::string &Other : Old.*Places)
      if (Covers(Place, Other) || Covers(Other, Place))
        Taken.emplace(Covers(Place, Other) ? Other : Place, Old.Submodule);
    erase_if(Old.*Places,
             [&](StringRef Other) { return Covers(Place, Other); });
  }
  // A model that is left without a place need not even exist.
  erase_if(Settings.Models, [](const ModelBinding &Old) {
    return !Old.BindsEverySource && Old.Names.empty() && Old.Sources.empty();
  });

  Settings.Models.emplace_back(Replacement).Precedence = 1;
  for (const auto &[Shared, Submodule] : Taken) {
    ModelBinding &Heir = Settings.Models.emplace_back(Replacement);
    Heir.*Places = {Shared};
    Heir.Submodule = Submodule;
    Heir.Precedence = 2;
  }
}

std::optional<std::string> findConfig(StringRef Directory) {
  std::string Start = canonicalPath(Directory);
  for (StringRef Folder = Start; !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    for (StringRef Name : ConfigNames) {
      SmallString<256> File(Folder);
      sys::path::append(File, Name);
      // A broken link is found too, so that reading it says what is wrong.
      if (sys::fs::exists(File) || sys::fs::is_symlink_file(File))
        return File.str().str();
    }
  return std::nullopt;
}

Expected<Config> readConfig(StringRef File, ArrayRef<std::string> CheckNames) {
  Expected<YamlFile> Yaml = YamlFile::read(File);
  if (!Yaml)
    return Yaml.takeError();
  YamlValue Root = Yaml->root();
  Root.allowVersionsUpTo(1);
  Root.allowKeys({"version", "checks", "exclude", "severity", "module-classes",
                  "models", "find-models", "gpu", "wrappers", "stand-ins"});

  // If the file is a link, its paths are relative to the link.
  StringRef Parent = sys::path::parent_path(File);
  ProjectRoot Folder(Parent.empty() ? "." : Parent);
  Config Result;
  Result.Directory = Folder.directory();
  Result.File = Folder.absolute(sys::path::filename(File));
  if (YamlValue Checks = Root["checks"])
    Result.Checks = readChecks(Checks, CheckNames);
  Result.Exclude = readEach(Root["exclude"], readPathGlob);
  Result.Severities = readSeverities(Root["severity"], CheckNames);
  Result.ModuleClasses = readEach(Root["module-classes"], readName);
  Result.Models = readEach(Root["models"], [&](const YamlValue &Model) {
    return readModel(Model, Result.Directory);
  });
  if (YamlValue Finds = Root["find-models"])
    Result.FindsModels = Finds.boolean();
  Result.Gpu = readGpu(Root["gpu"]);
  Result.Wrappers = readEach(Root["wrappers"], readWrapper);
  Result.StandIns = readEach(Root["stand-ins"], readStandIn);
  Result.Written = listWritten(Root);
  if (Error Mistake = Yaml->takeError())
    return Mistake;
  return Result;
}

} // namespace torch_tidy
