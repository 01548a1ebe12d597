#include "tool/migrate/Places.h"
#include "lib/domains/model/Holders.h"
#include "lib/support/Text.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace torch_tidy::migrate {

ProjectPlaces::ProjectPlaces(Project &Code, const Survey &Seen,
                             ArrayRef<std::string> Asked)
    : Code(Code), Seen(Seen), Asked(Asked),
      Pinned(Seen.Pinned.begin(), Seen.Pinned.end()),
      Defined(Seen.Defined.begin(), Seen.Defined.end()) {
  for (const Place &Own : Seen.Places)
    if (const Place *&Known = ById[Own.Id];
        !Known || Known->Obstacle.size() < Own.Obstacle.size())
      Known = &Own;
  for (const Flow &Own : Seen.Flows) {
    Into[Own.Into].push_back(&Own);
    From[Own.From].push_back(&Own);
  }
}

ArrayRef<const Flow *> ProjectPlaces::flowsInto(Symbol Id) const {
  return Into.contains(Id) ? ArrayRef(Into.find(Id)->second)
                           : ArrayRef<const Flow *>();
}

ArrayRef<const Flow *> ProjectPlaces::flowsFrom(Symbol Id) const {
  return From.contains(Id) ? ArrayRef(From.find(Id)->second)
                           : ArrayRef<const Flow *>();
}

std::string ProjectPlaces::obstacleTo(const Place &Own) const {
  if (!Own.Needs.empty() && !Defined.contains(Own.Needs))
    return "its definition is not in the build";
  if (Pinned.contains(Own.Id))
    return "its function is called through a pointer";
  if (Code.Configs.excludes(Own.Where.File.text()))
    return "its file is excluded";
  if (any_of(flowsInto(Own.Id), [&](const Flow *Each) {
        return Each->From == Own.Id && !Each->Path.empty();
      }))
    return "it holds both a model and a part of it";
  return Own.Obstacle;
}

Expected<Models *> ProjectPlaces::modelsFor(Symbol File) {
  if (Error Problem = Code.Configs.load(File.text()))
    return Problem;
  const Config &Settings = Code.Configs.of(File.text());
  std::vector<std::string> Problems;
  Models &Known = Read.try_emplace(&Settings, Settings, Code.Run.Root, Problems)
                      .first->second;
  if (!Problems.empty())
    return failure("{0}", Problems.front());
  return &Known;
}

static Runtime runtimeFor(const Place &Own) {
  return Own.Holds == Format::TorchScript ? Runtime::Script
         : Own.Holds == Format::Package   ? Runtime::Package
                                          : Runtime::Program;
}

static StringRef scopeOf(Symbol Name) { return Name.text().rsplit("::").first; }

/// What is bound to each load call that fills \p Own, as the linker finds it.
/// Nothing if it may hold another model too.
auto ProjectPlaces::modelsLoadedInto(const Place &Own)
    -> Expected<ModelPlaces> {
  Runtime Kind = runtimeFor(Own);
  ModelPlaces All;
  for (const Flow *Load : flowsInto(Own.Id)) {
    if (Load->Is == Flow::Other)
      return ModelPlaces();
    if (Load->Is != Flow::Loaded)
      continue;
    Expected<Models *> Known = modelsFor(Load->Source);
    if (!Known)
      return Known.takeError();
    ModelPlaces Found = (*Known)->boundTo(Own.Name, Kind);
    if (Found.empty())
      Found = (*Known)->boundTo(Load->Function, Kind);
    if (Found.empty())
      Found = (*Known)->boundToSource(Load->Source, Kind);
    if (const BoundModel *File = Found.empty() && !Load->File.empty()
                                     ? (*Known)->find(Load->File, Load->Source)
                                     : nullptr;
        File && runtimeOf(File->Contents) == Kind &&
        is_contained(Code.Run.Result.FoundFiles, File->File))
      Found = {(*Known)->bind(*File)};
    if (Found.empty())
      return Found;
    append_range(All, Found);
  }
  return All;
}

Error ProjectPlaces::bind(const Place &Own) {
  Runtime Kind = runtimeFor(Own);
  Expected<Models *> Nearest = modelsFor(Own.Where.File);
  if (!Nearest)
    return Nearest.takeError();
  ModelPlaces Found = (*Nearest)->boundTo(Own.Name, Kind);
  if (Found.empty())
    if (Error Problem = modelsLoadedInto(Own).moveInto(Found))
      return Problem;
  // What comes from outside is bound too. To change a function that others may
  // call takes its name, in the binding or on the command line.
  bool IsFromOutside = all_of(flowsInto(Own.Id), [](const Flow *Each) {
    return Each->Is == Flow::Empty ||
           (Each->Is == Flow::FromPlace && Each->Path.empty());
  });
  if (Found.empty() && IsFromOutside && Own.IsParameter)
    Found = (*Nearest)->boundTo(Symbol(scopeOf(Own.Name)), Kind);
  if (Found.empty() && IsFromOutside && any_of(Asked, [&](StringRef Name) {
        return namesEntity(Name, Own.Name.text());
      })) {
    Found = (*Nearest)->boundToSource(Own.Where.File, Kind);
    for (const Flow *Each : flowsInto(Own.Id))
      append_range(Found, (*Nearest)->boundToSource(Each->Source, Kind));
  }
  if (Found.empty())
    return Error::success();

  Holding &Held = Bound[Own.Id];
  for (const ModelPlace *Each : Found)
    Held.Models.emplace_back(Each->Model, Each->Declared->Submodule);
  auto Key = [](const auto &Each) {
    return std::tie(Each.first->File, Each.second);
  };
  sort(Held.Models, [&](auto &A, auto &B) { return Key(A) < Key(B); });
  Held.Models.erase(
      llvm::unique(Held.Models,
                   [&](auto &A, auto &B) { return Key(A) == Key(B); }),
      Held.Models.end());
  if (all_equal(make_second_range(Held.Models))) {
    Held.Path = Held.Models.front().second;
    for (std::string &Path : make_second_range(Held.Models))
      Path.clear();
  }
  if (Kind != Runtime::Package || !Held.Path.empty())
    return Error::success();
  SetVector<StringRef> Wanted;
  for (const Flow *Load : flowsInto(Own.Id))
    if (Load->Is == Flow::Loaded)
      Wanted.insert(Load->Path);
  if (const Signature &First = Held.Models.front().first->Contents;
      Wanted.size() == 1)
    Held.Path = Wanted.front();
  else if (First.Entries.size() == 1)
    Held.Path = First.Entries.front().Name;
  return Error::success();
}

static bool namesOrHolds(StringRef Name, Symbol Place) {
  return namesEntity(Name, Place.text()) || namesEntity(Name, scopeOf(Place));
}

bool ProjectPlaces::matches(StringRef Name, const Place &Own) const {
  if (!isSourceGlob(Name))
    return namesOrHolds(Name, Own.Name);
  const Analysis &Run = Code.Run;
  auto Matches = [&](Symbol File) {
    return matchesPath(Name.str(),
                       Run.Settings.Directory.empty() ? Run.Root.directory()
                                                      : Run.Settings.Directory,
                       Run.Root.absolute(File.text()));
  };
  return Matches(Own.Where.File) ||
         any_of(flowsInto(Own.Id), [&](const Flow *Each) {
           return Each->Is == Flow::Loaded && Matches(Each->Source);
         });
}

bool ProjectPlaces::isAsked(const Place &Own) const {
  return any_of(Asked, [&](StringRef Name) { return matches(Name, Own); });
}

Error ProjectPlaces::requireKnown(StringRef Name) const {
  auto Names = [&](Symbol Own) { return namesOrHolds(Name, Own); };
  auto Matches = [&](const Place *Own) { return matches(Name, *Own); };
  if (any_of(Seeds, Matches) || any_of(Seen.Typed, Names) ||
      (isSourceGlob(Name) && !Seen.Typed.empty()))
    return Error::success();
  if (any_of(make_second_range(ById), Matches))
    return failure("no model is bound to {0}; bind one in .torch-tidy.yaml, or "
                   "with --model {0}=FILE",
                   Name);
  std::vector<std::string> Known;
  for (const Summary *Unit : Code.Run.summaries()) {
    if (any_of(loadableNames(*Unit), Names))
      return Error::success();
    for (const BindablePlace &Own : bindablePlaces(*Unit)) {
      if (Names(Own.Name))
        return failure("{0} cannot be migrated: {1}", Name, NoClassForType);
      for (StringRef Rest = Own.Name.text(); !Rest.empty();
           Rest = Rest.split("::").second)
        Known.push_back(Rest.str());
    }
  }
  std::optional<std::string> Nearest = nearestName(Name, Known);
  return failure("'{0}' is no place that holds a model{1}", Name,
                 Nearest ? text("; did you mean '{0}'?", *Nearest) : "");
}

Error ProjectPlaces::findUnsupported() {
  DenseSet<StringRef> Surveyed;
  auto Add = [&](Symbol Name) {
    Surveyed.insert(Name.text());
    Surveyed.insert(scopeOf(Name));
  };
  for_each(Seen.Typed, Add);
  for (const Place &Own : Seen.Places)
    Add(Own.Name);
  for (const Summary *Unit : Code.Run.summaries()) {
    Expected<Models *> Known = modelsFor(Unit->MainFile);
    if (!Known)
      return Known.takeError();
    for (const auto &[Name, Kind] : bindablePlaces(*Unit))
      if (!(*Known)->boundTo(Name, Kind).empty() &&
          Surveyed.insert(Name.text()).second &&
          none_of(Unit->Functions, [Name = Name](const Function &F) {
            return F.Header.Name == Name;
          }))
        Unsupported.push_back(Name);
  }
  return Error::success();
}

Error ProjectPlaces::readBindings() {
  for (const Place *Own : make_second_range(ById)) {
    if (Error Problem = bind(*Own))
      return Problem;
    if (Bound.count(Own->Id) &&
        !Code.Configs.excludes(Own->Where.File.text()) &&
        (Asked.empty() || isAsked(*Own)))
      Seeds.push_back(Own);
  }
  stable_sort(Seeds, [](const Place *A, const Place *B) {
    return A->Where < B->Where;
  });
  for (StringRef Name : Asked)
    if (Error Problem = requireKnown(Name))
      return Problem;
  return Asked.empty() ? findUnsupported() : Error::success();
}

} // namespace torch_tidy::migrate
