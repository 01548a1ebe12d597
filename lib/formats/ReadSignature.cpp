/// \file
/// Tells a model's format from its first bytes, since .pt and .pth mean little.

#include "lib/formats/ReadSignature.h"
#include "lib/formats/checkpoint/Checkpoint.h"
#include "lib/formats/executorch/Program.h"
#include "lib/formats/pt2/Package.h"
#include "lib/formats/torchscript/Archive.h"
#include "lib/signature/SignatureYaml.h"
#include "lib/support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace torch_tidy {
namespace {

struct Magic {
  size_t Offset;
  StringRef Bytes;
  StringRef What;
};

const Magic OtherModels[] = {
    {4, "PTMF", "a lite model in the flatbuffer format"},
    {4, "FT01", "the weights of an ExecuTorch program, without the program"},
    {4, "BP0", "an ExecuTorch program that is bundled with its tests"},
    {4, "TFL3", "a TensorFlow Lite model"},
    {0, "GGUF", "a GGUF model"},
    {0, "\x89HDF", "an HDF5 file"},
    {0, "\x93NUMPY", "a NumPy array"},
    {0, "\x80", "a Python pickle that torch.save did not write"},
};

const Magic Packed[] = {
    {0, "\x1f\x8b", "gzip"}, {0, "BZh", "bzip2"},
    {0, "\3757zXZ", "xz"},   {0, "\x28\xb5\x2f\xfd", "zstd"},
    {257, "ustar", "tar"},
};

const Magic *findMagic(ArrayRef<Magic> Table, StringRef Start) {
  for (const Magic &Each : Table)
    if (Start.substr(Each.Offset).starts_with(Each.Bytes))
      return &Each;
  return nullptr;
}

bool isBinary(StringRef Start) {
  bool IsUtf16 = Start.starts_with("\xff\xfe") || Start.starts_with("\xfe\xff");
  return !IsUtf16 && any_of(Start, [](unsigned char C) { return C < '\t'; });
}

// Succeeds if nothing shows that the file is other than a signature.
Error refuseOtherFormats(StringRef Start) {
  if (Start.trim().empty())
    return failure("the file is empty; download or export it again");
  if (Start.starts_with("version https://git-lfs"))
    return failure("this is a Git LFS pointer, not the model; run "
                   "'git lfs pull', or commit and bind the output of "
                   "'torch-tidy model show'");
  if (Start.starts_with("/annex/objects/"))
    return failure("this is a git-annex pointer, not the model; run "
                   "'git annex get'");
  if (Start.ltrim().starts_with("<"))
    return failure("this is a web page, such as a failed download leaves; "
                   "download the model again");
  if (Start.starts_with("\177ELF"))
    return failure(
        "this is a compiled library, which is not loaded; use the .pt2 package "
        "that torch._inductor.aoti_compile_and_package writes");
  if (const Magic *Found = findMagic(Packed, Start))
    return failure("this is a {0} file; unpack it, and use the model inside",
                   Found->What);
  if (const Magic *Found = findMagic(OtherModels, Start))
    return needsExport(Found->What);
  // A protocol buffer whose first field is a small number, the IR version.
  if (Start.size() > 2 && Start[0] == '\x08' && Start[1] > 0 && Start[1] < 32)
    return needsExport("an ONNX model");
  if (isBinary(Start))
    return needsExport("a binary file of an unknown format");
  return Error::success();
}

Expected<std::string> readStart(StringRef Path) {
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Path, Status))
    return failure("cannot open the model: {0}", Code.message());
  if (!sys::fs::is_regular_file(Status))
    return failure("this is {0}; name the model's file",
                   sys::fs::is_directory(Status) ? "a folder"
                                                 : "not a regular file");
  auto Start = MemoryBuffer::getFileSlice(
      Path, std::min<uint64_t>(Status.getSize(), 512), 0);
  if (!Start)
    return failure("cannot open the model: {0}", Start.getError().message());
  return (*Start)->getBuffer().str();
}

Expected<Signature> readZip(StringRef Path) {
  Expected<Zip> Archive = Zip::open(Path);
  if (!Archive)
    return Archive.takeError();
  return isPackage(*Archive) ? readPackage(*Archive) : readArchive(*Archive);
}

// The file is mapped, so the pages that hold its weights are never loaded.
Expected<Signature> readFlat(StringRef Path) {
  auto Mapped = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Mapped)
    return failure("cannot open the model: {0}", Mapped.getError().message());
  StringRef File = (*Mapped)->getBuffer();
  if (isProgram(File))
    return readProgram(File);
  return isLegacy(File) ? readLegacy(File) : readSafetensors(File);
}

} // namespace

Expected<Signature> readSignature(StringRef Path) {
  auto About = [&](Error Problem) {
    return failure("{0}: {1}", Path, toString(std::move(Problem)));
  };
  Expected<std::string> Start = readStart(Path);
  if (!Start)
    return About(Start.takeError());

  // A safetensors file or a program starts with a number, which can spell any
  // magic.
  bool IsFlat = isSafetensors(*Start) || isLegacy(*Start) || isProgram(*Start);
  bool IsZip = StringRef(*Start).starts_with(IsFlat ? "PK\3\4" : "PK");
  if (IsZip || IsFlat) {
    Expected<Signature> Model = IsZip ? readZip(Path) : readFlat(Path);
    if (!Model)
      return About(Model.takeError());
    return Model;
  }

  if (Error Problem = refuseOtherFormats(*Start))
    return About(std::move(Problem));
  Expected<YamlFile> File = YamlFile::read(Path);
  if (!File)
    return File.takeError();
  return readYamlSignature(*File);
}

} // namespace torch_tidy
