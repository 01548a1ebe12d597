#include "lib/formats/pt2/Package.h"
#include "lib/formats/Json.h"
#include "lib/formats/pt2/Exported.h"
#include "lib/formats/pt2/Wrapper.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Limits on what is unpacked: one wrapper or graph, and all of them.
constexpr uint64_t MaxTextBytes = uint64_t{128} << 20,
                   MaxTotalBytes = uint64_t{512} << 20,
                   MaxMetadataBytes = uint64_t{1} << 20;

constexpr StringLiteral CompiledFolder = "data/aotinductor/",
                        OldGraph = "serialized_exported_program.json";

/// The path of \p File, below the top folder that newer releases add.
StringRef pathOf(const Zip::Entry &File) {
  return File.Name.starts_with(CompiledFolder) || !File.Name.contains('/')
             ? File.Name
             : File.Name.split('/').second;
}

struct ModelFiles {
  const Zip::Entry *Metadata = nullptr, *Graph = nullptr;
  SmallVector<const Zip::Entry *, 1> Wrappers;
  bool IsCompiled = false;
};

std::map<StringRef, ModelFiles> listModels(const Zip &Archive) {
  std::map<StringRef, ModelFiles> Models;
  for (const Zip::Entry &File : Archive.entries()) {
    StringRef Path = pathOf(File);
    if (Path == OldGraph) {
      Models["model"].Graph = &File;
    } else if (Path.consume_front("models/") && Path.consume_back(".json")) {
      Models[Path].Graph = &File;
    } else if (Path = pathOf(File); Path.consume_front(CompiledFolder) &&
                                    Path.contains('/') &&
                                    !Path.ends_with("/")) {
      // A model's name may have a slash, and its files may have folders.
      bool IsCode = Path.ends_with(".so") || Path.ends_with(".pyd") ||
                    Path.ends_with(".cpp");
      if (!IsCode && !Path.ends_with("wrapper_metadata.json"))
        continue;
      ModelFiles &Own = Models[Path.rsplit('/').first];
      Own.IsCompiled = true;
      if (Path.ends_with(".wrapper.cpp"))
        Own.Wrappers.push_back(&File);
      else if (!IsCode)
        Own.Metadata = &File;
    }
  }
  return Models;
}

/// A model is of use without this, so no fault here is an error.
std::string deviceIn(const Zip &Archive, const Zip::Entry *Metadata) {
  std::optional<std::string> Text =
      Metadata ? expectedToOptional(Archive.read(*Metadata, MaxMetadataBytes))
               : std::nullopt;
  if (!Text || nestsDeeperThan(1, *Text))
    return "";
  json::Value Parsed = expectedToOptional(json::parse(*Text)).value_or(nullptr);
  const json::Object *Keys = Parsed.getAsObject();
  StringRef Device =
      Keys ? Keys->getString("AOTI_DEVICE_KEY").value_or("") : "";
  return isName(Device) && Device.size() <= MaxNameBytes ? Device.str() : "";
}

Error refuseNewerArchive(const Zip &Archive) {
  auto File = find_if(Archive.entries(), [](const Zip::Entry &Next) {
    return pathOf(Next) == "archive_version";
  });
  if (File == Archive.entries().end())
    return Error::success();
  Expected<std::string> Version = Archive.read(*File, MaxNameBytes);
  if (!Version || StringRef(*Version).trim() == "0")
    return Version.takeError();
  return failure("this is version {0} of the .pt2 archive, and only 0 is read",
                 excerpt(*Version));
}

Error readModel(const Zip &Archive, const ModelFiles &Files, uint64_t &Unpacked,
                EntryPoint &Entry) {
  // Newer releases load a package that is stripped of its sources.
  Entry.IsKnown = !Files.IsCompiled || Files.Wrappers.size() == 1;
  if (!Entry.IsKnown)
    return Error::success();
  const Zip::Entry &File =
      *(Files.IsCompiled ? Files.Wrappers[0] : Files.Graph);
  if (File.Size > MaxTextBytes)
    return failure("{0} is larger than the limit of {1} MB", excerpt(File.Name),
                   MaxTextBytes >> 20);
  Unpacked +=
      File.Size +
      (Files.Metadata ? std::min(Files.Metadata->Size, MaxMetadataBytes) : 0);
  if (Unpacked > MaxTotalBytes)
    return failure("its models' text is larger than the limit of {0} MB",
                   MaxTotalBytes >> 20);
  Expected<std::string> Text = Archive.read(File, MaxTextBytes);
  if (!Text)
    return Text.takeError();
  Entry.Device = deviceIn(Archive, Files.Metadata);
  if (Error Problem = Files.IsCompiled ? readWrapper(*Text, Entry)
                                       : readExported(std::move(*Text), Entry))
    return failure("the {0} of the model '{1}': {2}",
                   Files.IsCompiled ? "wrapper.cpp" : "graph",
                   excerpt(Entry.Name), toString(std::move(Problem)));
  return Error::success();
}

} // namespace

bool isPackage(const Zip &Archive) {
  return any_of(Archive.entries(), [](const Zip::Entry &File) {
    StringRef Path = pathOf(File);
    return Path.starts_with(CompiledFolder) || Path == OldGraph ||
           Path == "archive_format";
  });
}

Expected<Signature> readPackage(const Zip &Archive) {
  if (Error Problem = refuseNewerArchive(Archive))
    return Problem;
  Signature Result;
  Result.Is = Format::Package;
  uint64_t Unpacked = 0, Ports = 0;
  for (const auto &[Name, Files] : listModels(Archive)) {
    if (Name.size() > MaxNameBytes || !json::isUTF8(Name))
      return failure("the name of the model '{0}' is not UTF-8, or is over the "
                     "limit of {1} bytes",
                     excerpt(Name), MaxNameBytes);
    EntryPoint &Entry = Result.Entries.emplace_back(EntryPoint{Name.str()});
    if (Error Problem = readModel(Archive, Files, Unpacked, Entry))
      return Problem;
    Ports +=
        1 + Entry.Inputs.size() + Entry.Outputs.size() + Entry.Weights.size();
    if (Ports > MaxPorts)
      return failure("it has more than the limit of {0} models, inputs, "
                     "outputs and constants",
                     MaxPorts);
  }
  if (Result.Entries.empty())
    return failure("this is a .pt2 archive with no model in it; export it "
                   "again");
  return Result;
}

} // namespace torch_tidy
