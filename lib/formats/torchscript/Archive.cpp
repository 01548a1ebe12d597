#include "lib/formats/torchscript/Archive.h"
#include "lib/formats/checkpoint/Checkpoint.h"
#include "lib/formats/checkpoint/Contents.h"
#include "lib/formats/torchscript/Declarations.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/signature/Normalize.h"
#include "lib/support/Text.h"
#include <deque>

using namespace llvm;

namespace torch_tidy {
namespace {

/// An archive's entries, by their paths below its one top folder.
using Contents = std::map<StringRef, const Zip::Entry *>;

Contents listContents(const Zip &Archive) {
  Contents Result;
  if (Archive.entries().empty())
    return Result;
  StringRef Top = Archive.entries().front().Name.split('/').first;
  for (const Zip::Entry &Each : Archive.entries())
    if (auto [Folder, Path] = Each.Name.split('/'); Folder == Top)
      Result.try_emplace(Path, &Each);
  return Result;
}

bool isSource(StringRef Path) {
  return Path.starts_with("code/") && Path.ends_with(".py");
}

Expected<Signature> readCheckpoint(const Zip &Archive, const Zip::Entry &Data) {
  if (Data.Size > MaxPickleBytes)
    return failure("data.pkl is larger than the limit of {0} MB",
                   MaxPickleBytes >> 20);
  Expected<std::string> Bytes = Archive.read(Data, MaxPickleBytes);
  if (!Bytes)
    return Bytes.takeError();
  Expected<Signature> Result = readPickled(*Bytes);
  if (!Result)
    return failure("data.pkl: {0}", toString(Result.takeError()));
  return Result;
}

Expected<Signature> readWithoutCode(const Zip &Archive, const Contents &Files) {
  auto FindEnding = [&](std::initializer_list<StringRef> Endings) {
    for (const Zip::Entry &Each : Archive.entries())
      for (StringRef Ending : Endings)
        if (Each.Name.ends_with(Ending))
          return Each.Name;
    return StringRef();
  };
  if (Files.count(".data/extern_modules"))
    return needsExport("a torch.package archive");
  if (Files.count("model.json"))
    return needsExport("in the format of PyTorch 1.2 or older");
  if (Files.count("bytecode.pkl"))
    return needsExport("a lite model whose code was stripped");
  if (Files.count("data.pkl"))
    return readCheckpoint(Archive, *Files.at("data.pkl"));
  if (StringRef Inner = FindEnding({".pt", ".pth", ".ptl", ".pt2", ".pte"});
      !Inner.empty())
    return failure("this is a zip file that holds {0}; unpack it, and use that",
                   excerpt(Inner));
  return needsExport("a zip file with no model in it");
}

// The pickle opens with PROTO 2 and GLOBAL, whose operands are lines of text.
Expected<std::string> readRootClass(const Zip &Archive,
                                    const Zip::Entry &Pickle) {
  Expected<std::string> Bytes = Archive.read(Pickle, 4096);
  if (!Bytes)
    return Bytes;
  StringRef Start = *Bytes;
  if (!Start.consume_front("\x80\x02\x63") || Start.count('\n') < 2)
    return needsExport("an archive whose data.pkl does not hold a module");
  auto [Package, Rest] = Start.split('\n');
  return (Package + "." + Rest.split('\n').first).str();
}

Error refuseLargeCode(const Contents &Files) {
  uint64_t Total = 0;
  for (auto [Path, File] : Files) {
    if (!isSource(Path))
      continue;
    if (File->Size > MaxSourceBytes)
      return failure("{0} is larger than the limit of {1} MB for one source",
                     excerpt(Path), MaxSourceBytes >> 20);
    Total += File->Size;
    if (Total > MaxCodeBytes)
      return failure("its code is larger than the limit of {0} MB",
                     MaxCodeBytes >> 20);
  }
  return Error::success();
}

std::string packageOf(StringRef Path) {
  std::string Name = Path.split('/').second.rsplit('.').first.str();
  std::replace(Name.begin(), Name.end(), '/', '.');
  return Name;
}

void markSubmodules(Script &Code) {
  for (auto &[Name, Class] : Code.Declared.Definitions)
    for (Attribute &Each : Class.Attributes)
      if (Class.Is == Definition::Module &&
          Code.ModuleTypes.contains(Each.Holds.Name))
        Each.Is = Attribute::Submodule;
}

// A model's code is of use without its values, so no fault here is an error.
Saved readValues(const Zip &Archive, const Zip::Entry *File) {
  if (!File || File->Size > MaxPickleBytes)
    return {};
  std::optional<std::string> Bytes =
      expectedToOptional(Archive.read(*File, MaxPickleBytes));
  return Bytes ? contentsOrOther(*Bytes) : Saved();
}

bool hasMethods(const Signature &Model) {
  return any_of(make_second_range(Model.Definitions),
                [](const Definition &Class) { return !Class.Methods.empty(); });
}

} // namespace

Error needsExport(StringRef What) {
  return failure(
      "this is {0}; only TorchScript, .pt2 packages, ExecuTorch programs and "
      "checkpoints are read, so export the model as one of those",
      What);
}

Expected<Signature> readArchive(const Zip &Archive) {
  Contents Files = listContents(Archive);
  if (!Files.count("data.pkl") || none_of(make_first_range(Files), isSource))
    return readWithoutCode(Archive, Files);
  if (Error Problem = refuseLargeCode(Files))
    return Problem;

  Script Code;
  if (Error Problem = readRootClass(Archive, *Files["data.pkl"])
                          .moveInto(Code.Declared.Root))
    return Problem;
  std::deque<std::string> Sources;
  for (auto [Path, File] : Files) {
    if (!isSource(Path))
      continue;
    if (Error Problem = Archive.read(*File, MaxSourceBytes)
                            .moveInto(Sources.emplace_back()))
      return Problem;
    if (Error Problem =
            parseDeclarations(packageOf(Path), Sources.back(), Code))
      return failure("{0}: {1}", excerpt(Path), toString(std::move(Problem)));
  }
  markSubmodules(Code);
  findResultKeys(Code);
  findMutations(Code);
  findSteps(Code);

  Signature &Model = Code.Declared;
  Model.Is = hasMethods(Model) ? Format::TorchScript : Format::Archive;
  Model.Contents = readValues(Archive, Files["data.pkl"]);
  Saved Constants = readValues(Archive, Files["constants.pkl"]);
  if (Constants.Is == Saved::Tuple)
    Model.Constants = std::move(Constants.Items);
  return normalize(std::move(Model));
}

} // namespace torch_tidy
