#include "lib/signature/Formats.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

static bool isWholeModule(const Signature &File) {
  return File.Contents.Is == Saved::Object && File.Contents.find("training");
}

static bool isStateDict(const Signature &File) {
  return File.Unreadable == HeldOrderedDict &&
         File.Contents.Is == Saved::Dict &&
         all_of(File.Contents.Items,
                [](const Saved &Item) { return Item.Is == Saved::Tensor; });
}

std::string describeFormat(const Signature &File) {
  switch (File.Is) {
  case Format::TorchScript:
    return "a TorchScript model";
  case Format::Archive:
    return "an archive from C++'s torch::save";
  case Format::Pickle:
    if (isWholeModule(File))
      return "a whole module from Python's torch.save";
    if (isStateDict(File))
      return "a state_dict() from Python's torch.save";
    return File.Unreadable.empty()
               ? "a pickle from Python's torch.save or torch::pickle_save"
               : "a checkpoint from Python's torch.save";
  case Format::Legacy:
    return "a checkpoint in the format of torch.save before PyTorch 1.6";
  case Format::Safetensors:
    return "a safetensors file";
  case Format::Package:
    return File.isCompiled() ? "an AOTInductor package"
                             : "an archive from torch.export.save";
  case Format::Program:
    return "an ExecuTorch program";
  }
  llvm_unreachable("unknown format");
}

std::string howToLoad(const Signature &File) {
  if (File.Is == Format::TorchScript)
    return "load it with torch::jit::load";
  if (File.Is == Format::Archive)
    return "load it with torch::load";
  if (File.Is == Format::Package)
    return File.isCompiled()
               ? "load it with torch::inductor::AOTIModelPackageLoader"
               : HowToCompile.str();
  if (File.Is == Format::Program)
    return "load it with executorch::extension::Module";
  if (File.Is == Format::Pickle && File.Unreadable.empty())
    return "pass its bytes to torch::pickle_load";
  if (File.Is == Format::Safetensors)
    return "convert it in Python with "
           "torch.save(safetensors.torch.load_file(old), new), and pass the "
           "new file's bytes to torch::pickle_load";
  if (isWholeModule(File))
    return "export it in Python with torch.jit.script(model).save(path), and "
           "load that with torch::jit::load";
  return "save plain dicts of tensors in Python, as "
         "torch.save(dict(model.state_dict()), path) does, and pass that "
         "file's bytes to torch::pickle_load";
}

} // namespace torch_tidy
