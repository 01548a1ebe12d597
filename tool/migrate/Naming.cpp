#include "tool/migrate/Naming.h"
#include "lib/codegen/CppText.h"
#include "lib/domains/model/TypedMembers.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy::migrate {

std::vector<std::string> modelNames(const Header &Own) {
  std::vector<std::string> Names;
  Names.reserve(Own.Models.size());
  for (StringRef File : Own.Models)
    Names.push_back(sys::path::filename(File).str());
  return Names;
}

static bool isFromSameModels(const std::string &Path, const Header &Own) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Old = MemoryBuffer::getFile(Path);
  return Old && isGeneratedHeader((*Old)->getBuffer()) &&
         (*Old)->getBuffer().contains(
             text("from {0} by",
                  join(map_range(modelNames(Own), toStringLiteral), ", ")));
}

/// The names to try, in order: the model's class, and then its file.
static std::vector<std::string> candidatesFor(const Signature &Model,
                                              const Header &Own) {
  std::vector<std::string> Stems, Names;
  if (Model.hasCode())
    Stems.push_back(simpleName(Model.root()));
  std::string File = toIdentifier(sys::path::stem(Own.Models.front()));
  erase_if(File = convertToCamelFromSnakeCase(File, /*capitalizeFirst=*/true),
           [](char C) { return C == '_'; });
  Stems.push_back(File.empty() || isDigit(File.front()) ? "Model" + File
                                                        : File);
  for (StringRef Suffix : {"", "Model"})
    for (const std::string &Stem : Stems)
      if (!Stem.empty() &&
          !StringRef(Stem).ends_with(Suffix.empty() ? "Module" : Suffix))
        Names.push_back(toTypeName(Stem + Suffix.str()));
  constexpr unsigned MostNumbered = 100;
  for (unsigned Number = 2; Number < MostNumbered; ++Number)
    Names.push_back(toTypeName(Stems.back() + utostr(Number)));
  return Names;
}

Expected<std::string> nameClass(const Project &Code, const Request &Asked,
                                const Signature &Model, const Place &First,
                                const Layout &SoFar, Header &Own) {
  const ProjectRoot &Root = Code.Run.Root;
  Program Linked(Code.Run.summaries(), /*IsWhole=*/false);
  StringMap<Symbol> Generated;
  for (const GeneratedClass *Class : Linked.generatedClasses())
    Generated[Linked.type(Class->Id).Name.text()] = Class->File;
  // A using-directive may bring any of these into sight.
  StringSet<> Taken = {"Tensor", "Result", "Outputs", "EValue"};
  for (const Summary *Unit : Code.Run.summaries()) {
    for (const CppType &T : Unit->Types)
      Taken.insert(unqualified(T.Name.text()));
    for (const Class &Each : Unit->Classes)
      Taken.insert(unqualified(Each.Name.text()));
    for (const Function &F : Unit->Functions)
      Taken.insert(unqualified(F.Header.Name.text()));
  }
  for (const ModelClass &Other : SoFar.Agreed.Classes)
    Taken.insert(unqualified(Other.name()));

  bool IsChosen = !Asked.Class.empty();
  for (std::string Name :
       IsChosen ? std::vector{StringRef(Asked.Class).ltrim(':').str()}
                : candidatesFor(Model, Own)) {
    std::string Short = unqualified(Name).str();
    if (!IsChosen && !First.Namespace.empty())
      Name = text("{0}::{1}", First.Namespace, Name);
    SmallString<256> Path =
        sys::path::parent_path(Root.absolute(First.Where.File.text()));
    std::string Stem = convertToSnakeFromCamelCase(Short);
    if (sys::path::filename(First.Where.File.text()).contains('-'))
      std::replace(Stem.begin(), Stem.end(), '_', '-');
    sys::path::append(Path, Stem + ".h");
    Symbol Existing = Generated.lookup(Name);
    Own.File = !Asked.Header.empty() ? Symbol(Root.relative(Asked.Header))
               : Existing.empty()    ? Symbol(Root.relative(Path))
                                     : Existing;
    std::string File = Root.absolute(Own.File.text());
    if (Existing == Own.File && isFromSameModels(File, Own)) {
      addTypedNeeds(Linked, Name, Own.Kept);
      return Name;
    }
    bool IsFree = !sys::fs::exists(File) &&
                  none_of(SoFar.Headers, [&](const Header &Other) {
                    return Other.File == Own.File;
                  });
    if (!IsFree && (IsChosen || !Asked.Header.empty()))
      return failure("{0} exists, and is not a header for class {1} and {2}; "
                     "name another with --header",
                     Own.File, Name, listInProse(Own.Models));
    if (IsChosen && !Existing.empty())
      return failure("{0} has a class {1} already; name another with --class",
                     Existing, Name);
    if (IsFree && (IsChosen || !Taken.contains(Short)))
      return Name;
  }
  return failure("no name is free for the class of {0}; give one with --class",
                 First.Name);
}

} // namespace torch_tidy::migrate
