#include "tool/driver/commands/Libtorch.h"
#include "lib/support/ProjectRoot.h"
#include "lib/support/Text.h"
#include "tool/driver/Paths.h"
#include "tool/driver/commands/Cuda.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
namespace path = llvm::sys::path;
namespace fs = llvm::sys::fs;

namespace torch_tidy {

static constexpr StringLiteral ApiFolder = "/torch/csrc/api/include";

/// The Python installation that the virtual environment \p Prefix was made
/// from, if it is one.
static std::optional<std::string> baseOf(StringRef Prefix) {
  std::string Settings = contentsOf(Prefix + "/pyvenv.cfg");
  for (StringRef Line : split(Settings, '\n'))
    if (auto [Key, Value] = Line.split('='); Key.trim() == "home")
      return path::parent_path(Value.trim()).str();
  return std::nullopt;
}

/// Where libtorch and Python may be installed, the active ones first.
static std::vector<std::string> installPrefixes() {
  std::vector<std::string> Prefixes;
  auto Add = [&](StringRef Prefix) {
    Prefixes.push_back(Prefix.str());
    if (std::optional<std::string> Base = baseOf(Prefix))
      Prefixes.push_back(*Base);
  };
  for (const char *Variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (auto Prefix = sys::Process::GetEnv(Variable); Prefix && *Prefix != "")
      Add(*Prefix);
  if (ErrorOr<std::string> Python = sys::findProgramByName("python3"))
    if (std::string Folder = canonicalPath(path::parent_path(*Python));
        Folder != "/usr/bin")
      Add(path::parent_path(Folder));
  if (SmallString<64> Home; path::home_directory(Home))
    Add((Home + "/.local").str());
  Add("/usr/local");
  Add("/usr");
  return Prefixes;
}

/// The folder of libtorch's headers in \p Prefix: a release of libtorch, the
/// Python package, or an environment that holds either.
static std::optional<std::string> headersIn(const std::string &Prefix) {
  std::vector<std::string> Folders = {Prefix + "/include", Prefix};
  for (const std::string &Python : listDirectory(Prefix + "/lib", "python3"))
    for (const char *Packages : {"/site-packages", "/dist-packages"})
      Folders.push_back(Python + Packages + "/torch/include");
  for (const std::string &Folder : Folders)
    if (fs::exists(Folder + ApiFolder + "/torch/torch.h"))
      return Folder;
  return std::nullopt;
}

static std::optional<std::string>
pythonHeaders(ArrayRef<std::string> Prefixes) {
  for (const std::string &Prefix : Prefixes)
    for (const std::string &Folder :
         listDirectory(Prefix + "/include", "python3"))
      if (fs::exists(Folder + "/Python.h"))
        return Folder;
  return std::nullopt;
}

/// libtorch states the standard that it needs in an #error.
static std::string standardFor(StringRef Headers) {
  std::string Text = contentsOf(Headers + "/ATen/ATen.h") +
                     contentsOf(Headers + ApiFolder + "/torch/all.h");
  for (StringRef Year : {"26", "23", "20"})
    if (StringRef(Text).contains(text("#error C++{0}", Year)))
      return text("-std=c++{0}", Year);
  return "-std=c++17";
}

static bool leadsToLibtorch(const CompileFlags &Flags) {
  return !Flags.PrecompiledHeader.empty() ||
         any_of(
             concat<const std::string>(Flags.IncludeDirectories, Flags.Others),
             [](const std::string &Folder) {
               return fs::exists(Folder + "/c10/core/Device.h") ||
                      fs::exists(Folder + "/torch/torch.h");
             });
}

Error addLibtorch(CompileFlags &Flags, StringRef Location) {
  std::vector<std::string> Prefixes = installPrefixes();
  if (!Location.empty()) {
    Prefixes.insert(Prefixes.begin(), canonicalPath(Location));
    if (!headersIn(Prefixes.front()))
      return failure(
          "--libtorch: {0} has no include{1}/torch/torch.h; give the "
          "folder of a libtorch release, of Python's torch package, "
          "or of an environment that holds one",
          Location, ApiFolder);
  } else if (leadsToLibtorch(Flags)) {
    return Error::success();
  }
  auto Prefix = find_if(Prefixes, headersIn);
  if (Prefix == Prefixes.end())
    return Error::success();

  std::string Headers = *headersIn(*Prefix);
  std::vector<std::string> Folders = {Headers + ApiFolder.str(), Headers};
  // conda keeps pybind11, and the like, beside libtorch's package.
  if (fs::exists(*Prefix + "/conda-meta"))
    Folders.push_back(*Prefix + "/include");
  if (std::optional<std::string> Python = pythonHeaders(Prefixes))
    Folders.push_back(*Python);
  for (const std::string &Folder : Folders)
    // Naming it would move it ahead of the C++ library, which breaks that.
    if (Folder != "/usr/include")
      Flags.Others.insert(Flags.Others.end(), {"-isystem", Folder});
  if (std::optional<std::string> Toolkit = findCudaToolkit())
    Flags.Others.insert(Flags.Others.end(),
                        {"-idirafter", cudaHeaders(*Toolkit), "-idirafter",
                         cudaHeaders(*Toolkit) + "/cccl"});
  // These go first, so that the user's flags override them.
  Flags.Others.insert(Flags.Others.begin(), standardFor(Headers));
  Flags.Macros.insert(Flags.Macros.begin(),
                      {"-DTORCH_EXTENSION_NAME=extension",
                       "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"});
  return Error::success();
}

} // namespace torch_tidy
