/// \file
/// libtorch's headers, precompiled once for many files. Which file gets which
/// set is a guess (SharingPlan.h), which each parse then proves or rejects
/// (SharingGuard.h).

#ifndef TORCH_TIDY_TOOL_DRIVER_SHARING_SHAREDHEADERS_H
#define TORCH_TIDY_TOOL_DRIVER_SHARING_SHAREDHEADERS_H

#include "lib/support/ProjectRoot.h"
#include "tool/driver/cache/Inputs.h"
#include "tool/driver/commands/CompileJob.h"

namespace torch_tidy {

/// Names as #include spells them, such as "torch/script.h".
using HeaderNames = std::vector<std::string>;

struct PrecompiledFile {
  Symbol Path;
  std::vector<unsigned> Includes; ///< Indices of other files.
};

/// What a precompiled header holds, and what that depended on.
struct HeaderManifest {
  std::string Failure; ///< Why the headers cannot be shared, if so.
  std::string Digest;  ///< Of the precompiled header, in the cache.
  HeaderNames Names;
  /// The first is the file that includes the others.
  std::vector<PrecompiledFile> Files;
  std::vector<unsigned> Implicit; ///< Files that come with the flags.
  /// Every name that they looked for in the include folders; sorted.
  HeaderNames Lookups;
  /// A hash of each identifier in them; sorted.
  std::vector<uint64_t> Identifiers;
  std::vector<Input> Inputs;
  std::vector<uint64_t> Instances; ///< An InstanceIndex.
};

/// \p Job's flags, less those that set one target of a project apart from the
/// next and should not concern libtorch. That they do not is checked later.
CompileFlags libraryFlags(const CompileJob &Job);

/// One set of headers, under one set of flags.
class SharedHeaders {
public:
  SharedHeaders(CompileFlags Flags, HeaderNames Names, std::string Directory)
      : Flags(std::move(Flags)), Names(std::move(Names)),
        Directory(std::move(Directory)) {}
  SharedHeaders(const SharedHeaders &) = delete;
  ~SharedHeaders();

  /// Takes the headers from \p Store, if they are there and up to date.
  bool load(const Cache &Store, InputChecker &Checker);

  /// Makes the file that a worker, forked after this, precompiles into.
  void prepare();
  /// Precompiles the headers and stores them. Call this in a worker.
  HeaderManifest precompile(const ProjectRoot &Root, const Cache &Store) const;
  void adopt(HeaderManifest Built) { Manifest = std::move(Built); }

  /// Whether \p Folder, which these headers did not search, has a file that
  /// they look for. Adds what it asked to \p Asked.
  bool isShadowedBy(llvm::StringRef Folder, InputChecker &Checker,
                    std::vector<Input> &Asked) const;

  const CompileFlags &flags() const { return Flags; }
  /// The key under which \p Checker shares the manifest's inputs.
  const std::string &inputsKey(InputChecker &Checker);

  const HeaderNames &names() const { return Names; }
  const HeaderManifest &manifest() const { return Manifest; }
  std::string path() const;
  /// What precompiles them.
  CompileJob job() const;

  /// \p Files, with the file that includes the headers.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
  addSource(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) const;

private:
  std::string key() const;

  CompileFlags Flags;
  std::string InputsKey;
  HeaderNames Names;
  std::string Directory;
  HeaderManifest Manifest;
  int Descriptor = -1;
};

} // namespace torch_tidy

#endif
