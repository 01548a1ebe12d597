#include "lib/domains/model/Models.h"
#include "lib/formats/ReadSignature.h"
#include "lib/signature/Formats.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

std::optional<Runtime> runtimeOf(const Signature &File) {
  if (File.hasEntries())
    return File.Is == Format::Package ? Runtime::Package : Runtime::Program;
  return File.hasCode() ? std::optional(Runtime::Script) : std::nullopt;
}

static Type rootOf(const Signature &File) {
  return File.hasCode() ? Type{Type::Named, {}, File.Root} : Type();
}

/// A package's models stand in the place of submodules.
static Expected<Type> findSubmodule(const BoundModel &Model, StringRef Path) {
  Type Found = rootOf(Model.Contents);
  if (Path.empty() ||
      (Model.Contents.Is == Format::Package && Model.Contents.findEntry(Path)))
    return Found;
  if (Model.Contents.hasEntries())
    return failure("{0} has no {1} '{2}'", Model.File,
                   Model.Contents.Is == Format::Package ? "model" : "submodule",
                   Path);
  for (StringRef Name : split(Path, '.')) {
    const Definition &Parent = *Model.Contents.find(Found);
    const Attribute *Child = Parent.findAttribute(Name);
    if (Child && Model.Contents.find(Child->Holds)) {
      Found = Child->Holds;
      continue;
    }
    std::vector<std::string> Children;
    for (const Attribute &Other : Parent.Attributes)
      if (Other.Is == Attribute::Submodule)
        Children.push_back(Other.Name);
    std::optional<std::string> Nearest = nearestName(Name, Children);
    return failure("{0} has no submodule '{1}'{2}", Model.File, Path,
                   Nearest ? text("; did you mean '{0}'?", *Nearest) : "");
  }
  return Found;
}

Expected<const BoundModel *> Models::read(const std::string &Path) {
  std::string File = Root.relative(Path);
  for (const BoundModel &Known : Read)
    if (Known.File == File)
      return &Known;
  auto Substitute = Options.Substitutes.find(File);
  const std::string &Source =
      Substitute == Options.Substitutes.end() ? Path : Substitute->second;
  Expected<Signature> Contents = readSignature(Source);
  if (!Contents)
    return Contents.takeError();
  BoundModel &Model = Read.emplace_back(BoundModel{
      File, sys::path::filename(Source).str(), std::move(*Contents)});
  for (BoundModel &Other : drop_end(Read))
    if (sys::path::filename(Other.File) == sys::path::filename(File)) {
      Other.Label = Other.File;
      Model.Label = File;
    }
  return &Model;
}

Models::Models(const Config &Options, const ProjectRoot &Root,
               std::vector<std::string> &Problems)
    : Options(Options), Root(Root) {
  for (const ModelBinding &Declared : Options.Models) {
    Expected<const BoundModel *> Model = read(Declared.File);
    if (Model && !runtimeOf((*Model)->Contents)) {
      Checkpoints.push_back({&Declared, *Model, intern(Type())});
      continue;
    }
    if (Model && !is_contained(Runnable, *Model))
      Runnable.push_back(*Model);
    Expected<Type> Holds = Model ? findSubmodule(**Model, Declared.Submodule)
                                 : Expected<Type>(Model.takeError());
    if (Holds)
      Places.push_back({&Declared, *Model, intern(*Holds)});
    else
      refuse(Declared, toString(Holds.takeError()), Problems);
  }
}

void Models::refuse(const ModelBinding &Declared, std::string Cause,
                    std::vector<std::string> &Problems) {
  Problems.push_back(text("{0}: {1}", Declared.DeclaredAt, Cause));
  Unread.push_back({Root.relative(Declared.File), std::move(Cause)});
  Refused.push_back(&Declared);
}

/// Those of \p Places whose binding \p Matches, and is not replaced by another.
static std::vector<const ModelPlace *>
choose(ArrayRef<ModelPlace> Places, std::optional<Runtime> Kind,
       function_ref<bool(const ModelBinding &)> Matches) {
  std::vector<const ModelPlace *> Chosen;
  unsigned Highest = 0;
  for (const ModelPlace &Place : Places)
    if (runtimeOf(Place.Model->Contents) == Kind && Matches(*Place.Declared)) {
      Chosen.push_back(&Place);
      Highest = std::max(Highest, Place.Declared->Precedence);
    }
  erase_if(Chosen, [&](const ModelPlace *Place) {
    return Place->Declared->Precedence < Highest;
  });
  return Chosen;
}

static bool binds(const ModelBinding &Declared, Symbol QualifiedName) {
  return any_of(Declared.Names, [&](StringRef Name) {
    return namesEntity(Name, QualifiedName.text());
  });
}

const UnreadModel *Models::unreadFor(ArrayRef<Symbol> Names,
                                     Symbol Source) const {
  for (auto [Declared, Model] : zip_first(Refused, Unread))
    if (Declared->BindsEverySource ||
        matchesSource(Declared->Sources, Source) ||
        any_of(Names,
               [Own = Declared](Symbol Name) { return binds(*Own, Name); }))
      return &Model;
  return nullptr;
}

ArrayRef<const ModelPlace *> Models::boundTo(Symbol QualifiedName,
                                             Runtime Kind) const {
  auto [Entry, IsNew] = ByName.try_emplace({QualifiedName, Kind});
  if (IsNew)
    Entry->second = choose(Places, Kind, [&](const ModelBinding &Declared) {
      return binds(Declared, QualifiedName);
    });
  return Entry->second;
}

std::vector<const ModelPlace *>
Models::checkpointsOf(Symbol QualifiedName) const {
  std::vector<const ModelPlace *> All =
      choose(Checkpoints, std::nullopt, [&](const ModelBinding &Declared) {
        return binds(Declared, QualifiedName);
      });
  for (Runtime Kind : {Runtime::Script, Runtime::Package, Runtime::Program})
    append_range(All, boundTo(QualifiedName, Kind));
  return All;
}

static StringRef whatToBind(Runtime Kind) {
  switch (Kind) {
  case Runtime::Script:
    return "for a script module, bind the file that "
           "torch.jit.script(model).save(path) or torch.jit.trace writes";
  case Runtime::Package:
    return "for a loader or a runner, bind the .pt2 package that "
           "torch._inductor.aoti_compile_and_package writes";
  case Runtime::Program:
    return "for ExecuTorch's Module, bind a .pte program";
  }
  llvm_unreachable("unknown runtime");
}

void Models::refuseMisplaced(
    function_ref<std::vector<BindablePlace>()> Bindable,
    std::vector<std::string> &Problems) {
  std::optional<std::vector<BindablePlace>> All;
  for (const auto &[Declared, File, Holds] :
       concat<const ModelPlace>(Checkpoints, Places)) {
    std::optional<Runtime> Own = runtimeOf(File->Contents), Other;
    if (!Own && (Declared->Names.empty() || !Declared->Sources.empty()))
      Other = Runtime::Script;
    if (!All && !Declared->Names.empty())
      All = Bindable();
    // A function may hold models of several kinds.
    for (const auto &[Name, Kind] :
         All ? ArrayRef(*All) : ArrayRef<BindablePlace>())
      if (Other != Own || !Own)
        Other = binds(*Declared, Name) ? Kind : Other;
    if (Other && Other != Own)
      refuse(*Declared,
             text("{0}: this is {1}{2}; {3}", File->File,
                  describeFormat(File->Contents),
                  Own ? "" : ", which holds no code", whatToBind(*Other)),
             Problems);
  }
}

SoughtFile SoughtFile::at(std::string Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return {std::move(Path)};
  return {std::move(Path),
          text("{0} {1}", Status.getSize(),
               Status.getLastModificationTime().time_since_epoch().count())};
}

const BoundModel *Models::find(StringRef Written, Symbol Source) {
  const Config &Own = SettingsOf ? SettingsOf(Source) : Options;
  auto [Known, IsNew] = ByPath.try_emplace(Own.File + '\0' + Written.str());
  if (!IsNew || !Own.FindsModels || Written.contains('\0'))
    return Known->second;
  for (const std::string &Folder : {Own.Directory, Root.directory()}) {
    SmallString<256> Path(sys::path::is_absolute(Written) ? "" : Folder);
    sys::path::append(Path, Written);
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    if (Folder.empty() || !Path.starts_with(Folder + "/") ||
        Sought.emplace_back(SoughtFile::at(Path.str().str())).Version.empty())
      continue;
    if (Error Problem = read(Path.str().str()).moveInto(Known->second)) {
      Unread.push_back({Root.relative(Path), toString(std::move(Problem))});
      Warnings.push_back("the code loads a file that is not checked: " +
                         Unread.back().Cause);
    } else if (!is_contained(FoundFiles, Known->second->File)) {
      FoundFiles.push_back(Known->second->File);
    }
    break;
  }
  return Known->second;
}

const ModelPlace *Models::bind(const BoundModel &Found) {
  static const ModelBinding ByItsPath;
  if (!is_contained(Runnable, &Found))
    Runnable.push_back(&Found);
  return &FoundPlaces
              .try_emplace(&Found, ModelPlace{&ByItsPath, &Found,
                                              intern(rootOf(Found.Contents))})
              .first->second;
}

bool Models::matchesSource(ArrayRef<std::string> Globs, Symbol File) const {
  return !Globs.empty() &&
         matchesPath(Globs, Options.Directory, Root.absolute(File.text()));
}

ArrayRef<const ModelPlace *> Models::boundToSource(Symbol File,
                                                   Runtime Kind) const {
  auto [Entry, IsNew] = BySource.try_emplace({File, Kind});
  if (IsNew)
    Entry->second = choose(Places, Kind, [&](const ModelBinding &Declared) {
      return Declared.BindsEverySource || matchesSource(Declared.Sources, File);
    });
  return Entry->second;
}

std::vector<unsigned> Models::usedBindings() const {
  std::vector<unsigned> Indexes;
  for (auto [Index, Declared] : enumerate(Options.Models))
    if (Used.contains(&Declared))
      Indexes.push_back(Index);
  return Indexes;
}

const Type *Models::intern(const Type &T) const {
  return &Types.try_emplace(toString(T), T).first->second;
}

const Type *Models::intern(Symbol Spelling) const {
  auto [Entry, IsNew] = Types.try_emplace(Spelling.str());
  if (IsNew)
    Entry->second =
        expectedToOptional(parseType(Spelling.text())).value_or(Type());
  return &Entry->second;
}

} // namespace torch_tidy
