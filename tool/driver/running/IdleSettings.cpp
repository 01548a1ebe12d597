#include "tool/driver/running/IdleSettings.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

static std::string suggest(const std::optional<std::string> &Nearest) {
  return Nearest ? text("; did you mean '{0}'?", *Nearest) : "";
}

namespace {

/// The qualified names of one kind of thing.
class NameIndex {
public:
  void add(Symbol Name) {
    if (Seen.insert(Name).second)
      ByLastPart[unqualified(Name.text())].push_back(Name);
  }

  bool has(StringRef Name) const {
    return any_of(namesakes(Name),
                  [&](Symbol Own) { return namesEntity(Name, Own.text()); });
  }

  /// Those that end as \p Name does, in whatever scope.
  ArrayRef<Symbol> namesakes(StringRef Name) const {
    auto Found = ByLastPart.find(unqualified(Name));
    return Found == ByLastPart.end() ? ArrayRef<Symbol>()
                                     : ArrayRef(Found->second);
  }

  std::optional<std::string> nearest(StringRef Name) const {
    // Each is cut to as many components as the user wrote.
    std::set<std::string> Candidates;
    for (Symbol Own : Seen) {
      SmallVector<StringRef> Parts;
      Own.text().split(Parts, "::");
      Candidates.insert(
          join(ArrayRef(Parts).take_back(Name.count("::") + 1), "::"));
    }
    if (auto Slip = nearestName(
            Name, std::vector(Candidates.begin(), Candidates.end())))
      return Slip;
    if (ArrayRef<Symbol> Others = namesakes(Name); !Others.empty())
      return llvm::min_element(Others)->str();
    return std::nullopt;
  }

private:
  DenseSet<Symbol> Seen;
  StringMap<std::vector<Symbol>> ByLastPart;
};

/// What the checked code has, for a setting to name.
class Contents {
public:
  explicit Contents(const Analysis &Run) : Units(Run.Units) {
    std::set<Symbol> Paths;
    for (const Unit &Parsed : Run.Units) {
      const Summary &Seen = Parsed.Contents;
      Paths.insert(Seen.MainFile);
      for (const FileVersion &File : Parsed.Files)
        Paths.insert(File.Path);
      for (const SourceFile &File : Seen.Files)
        Paths.insert(File.Path);
      for (const auto &F : Seen.Functions)
        Functions.add(F.Header.Name);
      for (const auto &C : Seen.Classes)
        Classes.add(C.Name);
    }
    for (Symbol Path : Paths)
      Files.push_back(Run.Root.absolute(Path.text()));
    sort(Files);
  }

  bool hasPlace(StringRef Name) const { return places().has(Name); }

  std::optional<std::string> nearestPlace(StringRef Name) const {
    return places().nearest(Name);
  }

  bool hasFile(const std::string &Glob, StringRef Folder) const {
    auto Matches = [&](StringRef File) {
      return matchesPath(Glob, Folder, File);
    };
    // Most globs match within their own folder, so that is tried first.
    auto Own = lower_bound(Files, Folder);
    return std::any_of(Own, Files.end(), Matches) ||
           std::any_of(Files.begin(), Own, Matches);
  }

  /// \p Glob, with a slip mended in the part before its first wildcard.
  std::optional<std::string> nearestGlob(StringRef Glob,
                                         StringRef Folder) const {
    size_t Wildcard = Glob.find_first_of("*?[{");
    StringRef Start = Glob.take_front(Wildcard == StringRef::npos
                                          ? Wildcard
                                          : Glob.rfind('/', Wildcard) + 1)
                          .rtrim('/');
    std::set<std::string> Paths;
    for (StringRef File : Files)
      if (File.consume_front(Folder) && File.consume_front("/"))
        for (; !File.empty(); File = sys::path::parent_path(File))
          Paths.insert(File.str());
    std::optional<std::string> Nearest =
        nearestName(Start, std::vector(Paths.begin(), Paths.end()));
    if (!Nearest)
      return std::nullopt;
    *Nearest += Glob.substr(Start.size());
    return hasFile(*Nearest, Folder) ? Nearest : std::nullopt;
  }

  /// Whether the project's text has each word of \p Name. Summaries leave out
  /// what a library declares, but code that uses such a thing names it.
  bool spells(StringRef Name) const {
    if (!Words) {
      StringSet<> &Found = Words.emplace();
      for (const std::string &File : Files)
        if (auto Text = MemoryBuffer::getFile(File))
          forEachWord((*Text)->getBuffer(),
                      [&](StringRef Word) { Found.insert(Word); });
    }
    const StringSet<> &Known = *Words;
    bool HasAll = true;
    forEachWord(Name, [&](StringRef Word) { HasAll &= Known.contains(Word); });
    return HasAll;
  }

  ArrayRef<std::string> files() const { return Files; }

  NameIndex Functions, Classes;

private:
  const NameIndex &places() const {
    if (Places)
      return *Places;
    NameIndex &Found = Places.emplace();
    for (const Unit &Parsed : Units)
      for (Symbol Name : placesForModels(Parsed.Contents))
        Found.add(Name);
    return Found;
  }

  ArrayRef<Unit> Units;
  mutable std::optional<NameIndex> Places;
  std::vector<std::string> Files; ///< Absolute, and sorted.
  mutable std::optional<StringSet<>> Words;
};

class IdleFinder {
public:
  IdleFinder(Analysis &Run, const Configurations &Configs,
             const DenseSet<const ModelBinding *> &Used)
      : Run(Run), Configs(Configs), Used(Used), Code(Run) {}

  void checkOptions() {
    DenseSet<unsigned> Effective;
    for (const Config &Settings : Configs.all())
      for (const ModelBinding &Binding : Settings.Models)
        if (Used.contains(&Binding) || hasProblem(Binding))
          Effective.insert(Binding.Option);
    for (auto [Index, Option] : enumerate(Configs.overrides().Models))
      if (!Effective.contains(Index + 1))
        Problems.push_back(text("{0} binds nothing: {1}",
                                Option.spelling(Run.Root), whyIdle(Option)));
  }

  void check(const Config &Settings) {
    for (const ModelBinding &Binding : Settings.Models)
      if (!Binding.Option)
        checkBinding(Binding, Settings);
    for (const WrittenSetting &Setting : Settings.Written)
      if (std::string Why = whyIdle(Setting, Settings); !Why.empty())
        Run.Result.Warnings.push_back(Setting.DeclaredAt + ": " + Why);
  }

  /// A header obeys the configuration of a source, so one that lies among
  /// headers alone is never read.
  void checkUnread() {
    if (!Configs.overrides().File.empty())
      return;
    StringSet<> Folders, Read;
    for (const Config &Settings : Configs.all())
      Read.insert(Settings.File);
    for (const std::string &File : Code.files()) {
      StringRef Folder = sys::path::parent_path(File);
      if (!Folders.insert(Folder).second ||
          sys::path::is_absolute(Run.Root.relative(File)))
        continue;
      std::optional<std::string> Nearest = findConfig(Folder);
      if (Nearest && Read.insert(*Nearest).second &&
          none_of(Configs.all(), [&](const Config &Settings) {
            return matchesPath(Settings.Exclude, Settings.Directory, File);
          }))
        Run.Result.Warnings.push_back(text(
            "{0} has no effect: it is the nearest configuration of no source, "
            "and a header obeys that of a source which includes it",
            *Nearest));
    }
  }

  std::vector<std::string> Problems;

private:
  /// Whether its model could not be read, which says enough.
  bool hasProblem(const ModelBinding &Binding) const {
    return any_of(Run.Result.Problems, [&](StringRef Problem) {
      return Problem.starts_with(Binding.DeclaredAt + ": ");
    });
  }

  std::string whyNoPlace(StringRef Name) const {
    return text(
        "'{0}' matches no member, variable or function with a module{1}", Name,
        suggest(Code.nearestPlace(Name)));
  }

  std::string whyNoFile(StringRef Glob, StringRef Folder) const {
    return text("'{0}' matches no file that was checked{1}", Glob,
                suggest(Code.nearestGlob(Glob, Folder)));
  }

  std::string whyIdle(const ModelOverride &Option) const {
    const std::string &Place = Option.Place;
    if (!Place.empty() && !isSourceGlob(Place))
      return Code.hasPlace(Place) ? text("the checked files make no access to "
                                         "a module in '{0}'",
                                         Place)
                                  : whyNoPlace(Place);
    if (!Place.empty() && none_of(Configs.all(), [&](const Config &Settings) {
          return Code.hasFile(Place, Settings.Directory);
        }))
      return whyNoFile(Place, Run.Settings.Directory);
    for (const Config &Settings : Configs.all())
      for (const ModelBinding &Other : Settings.Models)
        if (Used.contains(&Other) &&
            (!Other.Names.empty() || Other.Precedence)) {
          StringRef Taken =
              Other.Names.empty() ? Other.Sources.front() : Other.Names.front();
          return text("each module that it could bind has a binding of "
                      "its own; to replace one, write --model '{0}={1}'",
                      Taken, Run.Root.relative(Option.File));
        }
    return "the checked files make no access to a module that it could "
           "bind";
  }

  void checkBinding(const ModelBinding &Binding, const Config &Settings) {
    size_t Before = Problems.size();
    auto Fail = [&](StringRef Why) {
      Problems.push_back(text("{0}: the binding {1}", Binding.DeclaredAt, Why));
    };
    for (const std::string &Name : Binding.Names)
      if (!Code.hasPlace(Name))
        Fail(whyNoPlace(Name));
    for (const std::string &Glob : Binding.Sources)
      if (!Code.hasFile(Glob, Settings.Directory))
        Fail(whyNoFile(Glob, Settings.Directory));
    // A binding that gave way to --model did as it was told.
    bool MayBeReplaced = any_of(Settings.Models, [](const ModelBinding &Other) {
      return Other.Precedence;
    });
    if (Problems.size() == Before && !Used.contains(&Binding) &&
        !MayBeReplaced && !hasProblem(Binding))
      Run.Result.Warnings.push_back(
          text("{0}: this binding of {1} has no effect: no access works on a "
               "module that it binds",
               Binding.DeclaredAt, Run.Root.relative(Binding.File)));
  }

  /// \p MayBeForeign says that a library's declaration would serve too.
  std::string whyUnknown(StringRef Key, StringRef Name, const NameIndex &Known,
                         StringRef Noun, bool MayBeForeign = true) const {
    if (Known.has(Name) ||
        (MayBeForeign && Known.namesakes(Name).empty() && Code.spells(Name)))
      return "";
    return text("'{0}' in {1} matches no {2}{3}", Name, Key, Noun,
                suggest(Known.nearest(Name)));
  }

  /// --checks narrows one run, and is no fault of the file.
  std::string whyOff(StringRef Key, StringRef Check,
                     const Config &Settings) const {
    if (!Configs.overrides().Checks.empty() ||
        selectsCheck(Settings.Checks, Check))
      return "";
    return text("'{0}' has no effect here, as 'checks' turns {1} off", Key,
                Check);
  }

  std::string whyIdle(const WrittenSetting &Setting,
                      const Config &Settings) const {
    const std::string &Value = Setting.Value;
    auto Either = [](const std::string &First, const std::string &Second) {
      return First.empty() ? Second : First;
    };
    switch (Setting.Is) {
    case WrittenSetting::Exclude:
      return Code.hasFile(Value, Settings.Directory)
                 ? ""
                 : "the exclusion " + whyNoFile(Value, Settings.Directory);
    case WrittenSetting::CheckSeverity:
      return whyOff("severity", Value, Settings);
    case WrittenSetting::ModuleClass:
      return whyUnknown("module-classes", Value, Code.Classes, "class");
    case WrittenSetting::EntryPoint:
      return whyUnknown("gpu.entry-points", Value, Code.Functions,
                        "function with a body", /*MayBeForeign=*/false);
    case WrittenSetting::HookName:
      return whyUnknown("gpu.hook-names", Value, Code.Functions, "function");
    case WrittenSetting::RequireCommHook:
      return whyOff("gpu.require-comm-hook", "torch-untyped-hook", Settings);
    case WrittenSetting::WrapperClass:
      return Either(whyOff("wrappers", "torch-wrapped-type-test", Settings),
                    whyUnknown("wrappers", Value, Code.Classes, "class"));
    case WrittenSetting::WrapperMember:
      return Code.spells(Value)
                 ? ""
                 : whyUnknown("wrappers", Value, Code.Functions, "member");
    case WrittenSetting::StandInClass:
      return Either(whyOff("stand-ins", "torch-stand-in-escape", Settings),
                    whyUnknown("stand-ins", Value, Code.Classes, "class"));
    }
    llvm_unreachable("every kind is handled");
  }

  Analysis &Run;
  const Configurations &Configs;
  const DenseSet<const ModelBinding *> &Used;
  Contents Code;
};

} // namespace

void reportIdleSettings(Analysis &Run, const Configurations &Configs,
                        const DenseSet<const ModelBinding *> &Used) {
  // A file that did not parse may be the one that an option is for.
  if (Run.Units.empty() ||
      any_of(Run.Unanalysed,
             [](const UnanalysedFile &File) { return File.FailsRun; }))
    return;
  IdleFinder Finder(Run, Configs, Used);
  Finder.checkOptions();
  if (Run.Covered == Coverage::WholeProject) {
    for (const Config &Settings : Configs.all())
      Finder.check(Settings);
    Finder.checkUnread();
  }
  append_range(Run.Result.Problems, Finder.Problems);
}

} // namespace torch_tidy
