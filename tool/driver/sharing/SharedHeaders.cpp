#include "tool/driver/sharing/SharedHeaders.h"
#include "lib/support/Text.h"
#include "tool/driver/Paths.h"
#include "tool/driver/parsing/BuiltinFiles.h"
#include "tool/driver/parsing/Frontend.h"
#include "tool/driver/parsing/LibrarySkipper.h"
#include "tool/driver/sharing/SparingReader.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"
#include <sys/mman.h>
#include <unistd.h>

using namespace clang;

namespace torch_tidy {
namespace {

/// Fills in a manifest as the preprocessor runs.
class ManifestWriter : public PPCallbacks {
public:
  ManifestWriter(Preprocessor &PP, const ProjectRoot &Root,
                 HeaderManifest &Manifest)
      : PP(PP), SM(PP.getSourceManager()), Libraries(SM), Root(Root),
        Manifest(Manifest) {
    indexOf(*SM.getFileEntryRefForID(SM.getMainFileID()));
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Lookups.insert(Name.str());
    if (!File)
      return;
    unsigned Included = indexOf(*File);
    OptionalFileEntryRef Includer = SM.getFileEntryRefForID(SM.getFileID(Hash));
    if (!Includer) // Clang includes CUDA's runtime by itself.
      return Manifest.Implicit.push_back(Included);
    unsigned From = indexOf(*Includer);
    Manifest.Files[From].Includes.push_back(Included);
  }

  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    Lookups.insert(Name.str());
  }

  void FileChanged(SourceLocation Loc, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind, FileID) override {
    if (Reason == EnterFile && !SM.isWrittenInMainFile(Loc) &&
        !Libraries.contains(Loc) && Manifest.Failure.empty())
      Manifest.Failure = text("they include {0}, which is no library's",
                              Root.relative(SM.getFilename(Loc)));
  }

  void EndOfMainFile() override {
    Manifest.Lookups.assign(Lookups.begin(), Lookups.end());
    for (const auto &Identifier : PP.getIdentifierTable())
      Manifest.Identifiers.push_back(llvm::xxh3_64bits(Identifier.getKey()));
    llvm::sort(Manifest.Identifiers);
  }

private:
  unsigned indexOf(FileEntryRef File) {
    auto [Entry, IsNew] =
        Indices.try_emplace(&File.getFileEntry(), Manifest.Files.size());
    if (IsNew)
      Manifest.Files.push_back({Symbol(File.getName())});
    return Entry->second;
  }

  Preprocessor &PP;
  const SourceManager &SM;
  LibraryFiles Libraries;
  const ProjectRoot &Root;
  HeaderManifest &Manifest;
  llvm::DenseMap<const FileEntry *, unsigned> Indices;
  std::set<std::string> Lookups;
};

class PrecompileAction : public ASTFrontendAction {
public:
  PrecompileAction(const ProjectRoot &Root, HeaderManifest &Manifest,
                   std::shared_ptr<PCHBuffer> Output)
      : Root(Root), Manifest(Manifest), Output(std::move(Output)) {}

  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.getFrontendOpts().SkipFunctionBodies = true;
    Compiler.getLangOpts().CompilingPCH = true;
    // What is left pending would be instantiated again by each user.
    Compiler.getLangOpts().PCHInstantiateTemplates = true;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<ManifestWriter>(PP, Root, Manifest));
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(
        std::make_unique<LibrarySkipper>(PP.getSourceManager()));
    Consumers.push_back(
        makeIndexingWriter(Compiler, Output, Manifest.Instances));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

private:
  const ProjectRoot &Root;
  HeaderManifest &Manifest;
  std::shared_ptr<PCHBuffer> Output;
};

} // namespace

/// Whether \p Folder has one of the libraries that libtorch's headers include.
static bool servesLibtorch(StringRef Folder) {
  for (const char *File :
       {"ATen/ATen.h", "c10/core/Device.h", "torch/torch.h", "torch/script.h",
        "pybind11/pybind11.h", "Python.h", "cuda_runtime.h", "glog/logging.h",
        "gflags/gflags.h", "fmt/format.h", "cuda_runtime_api.h"})
    if (llvm::sys::fs::exists(Folder + "/" + File))
      return true;
  return false;
}

CompileFlags libraryFlags(const CompileJob &Job) {
  CompileFlags Flags = Job.Flags;
  llvm::erase_if(Flags.IncludeDirectories,
                 [](StringRef Folder) { return !servesLibtorch(Folder); });
  llvm::erase_if(Flags.Macros, [](StringRef Macro) {
    return Macro.ends_with("_EXPORTS") ||
           Macro.starts_with("-DTORCH_EXTENSION_NAME=");
  });
  // So a library's files can share with a program's, which add only __PIE__.
  llvm::erase(Flags.Others, "-fPIC");
  llvm::erase(Flags.Others, "-fPIE");
  Flags.Others.insert(Flags.Others.begin(), "-fPIC");
  Flags.ForcedIncludes.clear();
  return Flags;
}

SharedHeaders::~SharedHeaders() {
  if (Descriptor >= 0)
    close(Descriptor);
}

CompileJob SharedHeaders::job() const {
  return {builtinPath("shared.h"), Directory, Flags};
}

std::string SharedHeaders::key() const {
  HeaderNames Sorted = Names;
  llvm::sort(Sorted);
  return Cache::key(Sorted, clangCommand(job()), clangEnvironment());
}

std::string SharedHeaders::path() const {
  return text("/proc/self/fd/{0}", Descriptor);
}

IntrusiveRefCntPtr<llvm::vfs::FileSystem> SharedHeaders::addSource(
    IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) const {
  std::string Source;
  for (const std::string &Name : Names)
    Source += "#include <" + Name + ">\n";
  return addFiles(std::move(Files), {{job().File, Source}});
}

bool SharedHeaders::load(const Cache &Store, InputChecker &Checker) {
  std::optional<HeaderManifest> Stored = Store.load<HeaderManifest>(key());
  if (!Stored)
    return false;
  std::string Key = Checker.share(Stored->Inputs);
  if (!Checker.isUnchanged(Key))
    return false;
  if (Stored->Failure.empty()) {
    Descriptor = Store.openFile(Stored->Digest).value_or(-1);
    if (Descriptor < 0)
      return false;
  }
  Names = Stored->Names;
  Manifest = std::move(*Stored);
  InputsKey = std::move(Key);
  return true;
}

const std::string &SharedHeaders::inputsKey(InputChecker &Checker) {
  if (InputsKey.empty())
    InputsKey = Checker.share(Manifest.Inputs);
  return InputsKey;
}

// A file with no name leaves nothing behind, however the run ends.
void SharedHeaders::prepare() { Descriptor = memfd_create("headers", 0); }

HeaderManifest SharedHeaders::precompile(const ProjectRoot &Root,
                                         const Cache &Store) const {
  HeaderManifest Built;
  Built.Names = Names;
  auto Output = std::make_shared<PCHBuffer>();
  // To grow, it would be copied when memory is at its peak.
  Output->Data.reserve(128 << 20);
  auto Recorder = llvm::makeIntrusiveRefCnt<InputRecorder>();
  PrecompileAction Precompile(Root, Built, Output);
  if (llvm::Error Problem =
          runFrontend(job(), Root, Precompile, addSource(Recorder)))
    Built.Failure = toString(std::move(Problem));
  Built.Inputs = Recorder->inputs();
  if (Built.Failure.empty() && !Output->IsComplete)
    Built.Failure = "Clang did not precompile them";
  if (Built.Failure.empty()) {
    StringRef Bytes(Output->Data.data(), Output->Data.size());
    llvm::raw_fd_ostream File(Descriptor, /*shouldClose=*/false);
    File << Bytes;
    File.flush();
    Built.Digest = Store.storeFile(Bytes);
  }
  Store.store(key(), Built);
  return Built;
}

bool SharedHeaders::isShadowedBy(StringRef Folder, InputChecker &Checker,
                                 std::vector<Input> &Asked) const {
  auto Holds = [&](StringRef Name) {
    Symbol Path(absolutePath(Folder, Name));
    if (Asked.empty() || Asked.back().Path != Path)
      Asked.push_back(Checker.current(Path));
    return Checker.exists(Path);
  };
  // One missing subfolder answers for all the names in it.
  return llvm::any_of(Manifest.Lookups, [&](StringRef Name) {
    return !Name.starts_with("/") && Holds(Name.split('/').first) &&
           Holds(Name) &&
           !llvm::sys::fs::is_directory(absolutePath(Folder, Name));
  });
}

} // namespace torch_tidy
