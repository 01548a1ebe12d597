#include "tool/driver/commands/Cuda.h"
#include "lib/support/ProjectRoot.h"
#include "tool/driver/Paths.h"
#include "tool/driver/parsing/BuiltinFiles.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace torch_tidy {
namespace {

/// An option of nvcc's that takes a comma-separated list.
struct NvccOption {
  StringRef Short;
  StringRef Long;
  StringRef Translation;
};

constexpr NvccOption NvccOptions[] = {
    {"-I", "--include-path", "-I"},
    {"-D", "--define-macro", "-D"},
    {"-U", "--undefine-macro", "-U"},
    {"-isystem", "--system-include", "-isystem"},
    {"-include", "--pre-include", "-include"},
    {"-std", "--std", "--std"},
    {"-x", "--x", "-x"},
    {"-optf", "--options-file", "@"},
    {"-Xcompiler", "--compiler-options", ""},
};

/// Response files may name each other in a ring.
constexpr unsigned MaxResponseFileDepth = 8;

constexpr StringLiteral ToolkitFlag = "--cuda-path=";

} // namespace

static std::vector<std::string> splitWords(StringRef Text) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

/// Splits at the commas that have no backslash before them.
static std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  while (!List.empty()) {
    if (List.consume_front(",")) {
      Items.emplace_back();
      continue;
    }
    if (List.starts_with("\\,"))
      List = List.drop_front();
    Items.back() += List.front();
    List = List.drop_front();
  }
  return Items;
}

/// If \p Arguments start with \p Option, removes it and returns its value.
static std::optional<StringRef> takeValue(ArrayRef<std::string> &Arguments,
                                          const NvccOption &Option) {
  StringRef Rest = Arguments.front();
  if (!Rest.consume_front(Option.Long) && !Rest.consume_front(Option.Short))
    return std::nullopt;
  if (Rest.empty() && Arguments.size() > 1) {
    Arguments = Arguments.drop_front();
    Rest = Arguments.front();
  } else if (!Rest.consume_front("=") && Option.Short.size() > 2) {
    return std::nullopt;
  }
  Arguments = Arguments.drop_front();
  return Rest;
}

static void translate(ArrayRef<std::string> Arguments, StringRef Directory,
                      unsigned Depth, std::vector<std::string> &Result) {
  auto AddFile = [&](StringRef File) {
    auto Text = MemoryBuffer::getFile(absolutePath(Directory, File));
    if (Text && Depth < MaxResponseFileDepth)
      translate(splitWords((*Text)->getBuffer()), Directory, Depth + 1, Result);
    else
      Result.push_back("@" + File.str());
  };
  auto AddKnownOption = [&](const NvccOption &Option) {
    std::optional<StringRef> List = takeValue(Arguments, Option);
    if (!List)
      return false;
    for (const std::string &Item : splitList(*List)) {
      if (Option.Translation == "@")
        AddFile(Item);
      else if (Option.Translation.empty())
        append_range(Result, splitWords(Item));
      else
        Result.insert(Result.end(), {Option.Translation.str(), Item});
    }
    return true;
  };
  while (!Arguments.empty()) {
    if (any_of(NvccOptions, AddKnownOption))
      continue;
    StringRef Other = Arguments.front();
    // These pass the next word to a tool that we do not stand for.
    bool HasValue = Other.starts_with("-X") && !Other.contains('=');
    Arguments = Arguments.drop_front(HasValue && Arguments.size() > 1 ? 2 : 1);
    if (Other.consume_front("@"))
      AddFile(Other);
    else if (Other == "-fopenmp" || Other == "-pthread")
      Result.push_back(Other.str());
  }
}

std::vector<std::string> translateNvcc(ArrayRef<std::string> Arguments,
                                       StringRef Directory) {
  std::vector<std::string> Result;
  translate(Arguments, Directory, /*Depth=*/0, Result);
  return Result;
}

std::string cudaHeaders(StringRef Toolkit) {
  // conda's has them for each platform, and none at the top.
  std::vector<std::string> Folders{Toolkit.str()};
  append_range(Folders, listDirectory(Toolkit + "/targets"));
  for (const std::string &Folder : Folders)
    if (sys::fs::exists(Folder + "/include/cuda_runtime.h"))
      return Folder + "/include";
  return "";
}

static bool isToolkit(StringRef Directory) {
  return !cudaHeaders(Directory).empty();
}

static std::string toolkitOf(StringRef Nvcc) {
  return path::parent_path(path::parent_path(canonicalPath(Nvcc))).str();
}

void addCudaToolkit(CompileFlags &Flags, StringRef Nvcc) {
  if (path::is_absolute(Nvcc) && isToolkit(toolkitOf(Nvcc)))
    Flags.Others.push_back(ToolkitFlag.str() + toolkitOf(Nvcc));
}

std::optional<std::string> findCudaToolkit() {
  auto IfToolkit = [](const std::string &Directory) {
    return isToolkit(Directory) ? std::optional(Directory) : std::nullopt;
  };
  for (const char *Variable : {"CUDA_HOME", "CUDA_PATH"})
    if (std::optional<std::string> Directory = sys::Process::GetEnv(Variable))
      return IfToolkit(*Directory);
  if (ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc"))
    if (isToolkit(toolkitOf(*Nvcc)))
      return toolkitOf(*Nvcc);
  return IfToolkit("/usr/local/cuda");
}

std::vector<std::string> cudaArguments(const CompileFlags &Flags) {
  static const std::optional<std::string> Installed = findCudaToolkit();
  std::optional<std::string> Toolkit = Installed;
  for (StringRef Flag : Flags.Others)
    if (Flag.consume_front(ToolkitFlag) && isToolkit(Flag))
      Toolkit = Flag;

  std::vector<std::string> Arguments = {
      "-x", "cuda", "--cuda-host-only", "-nocudalib",
      // A CPU build of libtorch lacks the header that this stands for.
      "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"};
  auto Add = [&](std::initializer_list<std::string> Words) {
    append_range(Arguments, Words);
  };
  Add({"-Xclang", "-include", "-Xclang", "torch-tidy-nvcc.h"});
  if (!Toolkit) {
    Add({"-nocudainc", "-isystem", builtinPath("no-toolkit")});
    Add({"-Xclang", "-include", "-Xclang", "cuda_runtime.h"});
    return Arguments;
  }
  Add({ToolkitFlag.str() + *Toolkit});
  // Clang looks for the version only at the top, and would take it for one
  // before 9.2.
  if (cudaHeaders(*Toolkit) != *Toolkit + "/include")
    Add({"-Xclang", "-target-sdk-version=12.0"});
  Add({"-idirafter", cudaHeaders(*Toolkit) + "/cccl"});
  // As system headers they are a library's, even if -I names them too.
  if (*Toolkit != "/usr")
    Add({"-isystem", cudaHeaders(*Toolkit)});
  return Arguments;
}

} // namespace torch_tidy
