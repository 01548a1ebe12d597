#include "lib/link/Models.h"
#include "lib/formats/ReadSignature.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

static Expected<Type> findSubmodule(const BoundModel &Model, StringRef Path) {
  Type Found{Type::Named, {}, Model.Contents.Root};
  if (Path.empty())
    return Found;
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
  Expected<Signature> Contents = readSignature(Path);
  if (!Contents)
    return Contents.takeError();
  BoundModel &Model = Read.emplace_back(
      BoundModel{File, sys::path::filename(Path).str(), std::move(*Contents)});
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
    Expected<Type> Holds = Model ? findSubmodule(**Model, Declared.Submodule)
                                 : Expected<Type>(Model.takeError());
    if (Holds)
      Places.push_back({&Declared, *Model, intern(*Holds)});
    else
      Problems.push_back(
          text("{0}: {1}", Declared.DeclaredAt, toString(Holds.takeError())));
  }
}

ArrayRef<const ModelPlace *> Models::boundTo(Symbol QualifiedName) const {
  auto [Entry, IsNew] = ByName.try_emplace(QualifiedName);
  for (const ModelPlace &Place : Places)
    if (IsNew && any_of(Place.Declared->Names, [&](StringRef Name) {
          return namesEntity(Name, QualifiedName.text());
        }))
      Entry->second.push_back(&Place);
  return Entry->second;
}

bool Models::matchesSource(ArrayRef<std::string> Globs, Symbol File) const {
  return !Globs.empty() &&
         matchesPath(Globs, Options.Directory, Root.absolute(File.text()));
}

ArrayRef<const ModelPlace *> Models::boundToSource(Symbol File) const {
  auto [Entry, IsNew] = BySource.try_emplace(File);
  for (const ModelPlace &Place : Places)
    if (IsNew && (Place.Declared->BindsEverySource ||
                  matchesSource(Place.Declared->Sources, File)))
      Entry->second.push_back(&Place);
  return Entry->second;
}

void Models::reportUnmatched(ArrayRef<const Summary *> Summaries,
                             std::vector<std::string> &Problems) const {
  if (Options.Models.empty())
    return;
  std::set<Symbol> Names, Files;
  for (const Summary *Unit : Summaries) {
    Names.insert(Unit->ScriptModules.begin(), Unit->ScriptModules.end());
    for (const SourceFile &File : Unit->Files)
      Files.insert(File.Path);
    for (const Function &F : Unit->Functions)
      if (F.Header.ReturnsScriptModule || any_of(F.Values, [](const Value &V) {
            return V.Is == Op::Loaded || V.Is == Op::Named;
          }))
        Names.insert(F.Header.Name);
  }
  for (const ModelBinding &Declared : Options.Models) {
    for (const std::string &Name : Declared.Names) {
      if (any_of(Names, [&](Symbol S) { return namesEntity(Name, S.text()); }))
        continue;
      std::vector<std::string> Known;
      for (Symbol Other : Names)
        append_range(Known, ArrayRef<std::string>{
                                Other.str(), unqualified(Other.text()).str()});
      std::optional<std::string> Nearest = nearestName(Name, Known);
      Problems.push_back(
          text("{0}: the binding '{1}' matches no member, variable or function "
               "with a script module{2}",
               Declared.DeclaredAt, Name,
               Nearest ? text("; did you mean '{0}'?", *Nearest) : ""));
    }
    for (const std::string &Glob : Declared.Sources)
      if (none_of(Files,
                  [&](Symbol File) { return matchesSource(Glob, File); }))
        Problems.push_back(
            text("{0}: the binding '{1}' matches no file that was checked",
                 Declared.DeclaredAt, Glob));
  }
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
