/// \file
/// Most of a parse on shared headers goes to loading declarations from them,
/// and the files of a project need much the same ones. So those are loaded
/// once, in the process that forks the workers.

#ifndef TORCH_TIDY_TOOL_DRIVER_SHARING_OPENHEADERS_H
#define TORCH_TIDY_TOOL_DRIVER_SHARING_OPENHEADERS_H

#include "tool/driver/parsing/BuiltinFiles.h"
#include "tool/driver/sharing/SharedHeaders.h"

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace torch_tidy {

/// Declarations, by their numbers in a precompiled header.
using DeclarationNumbers = std::vector<uint64_t>;

/// A compiler that has read shared headers, and awaits its source.
class OpenHeaders {
public:
  /// Nothing is read until it is needed. \p Replaced stands for the disk's.
  OpenHeaders(std::shared_ptr<const SharedHeaders> Headers,
              const ProjectRoot &Root, llvm::ArrayRef<BuiltinFile> Replaced);
  ~OpenHeaders();

  const HeaderManifest &manifest() const { return Headers->manifest(); }

  using ConsumerMaker = llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(
      clang::CompilerInstance &)>;

  /// Parses \p Job. Call this once, in a worker.
  llvm::Error parse(const CompileJob &Job, ConsumerMaker MakeConsumer);
  /// What that parse read, beyond the inputs of the headers.
  std::vector<Input> inputs() const;
  /// What that parse had to load itself.
  DeclarationNumbers loaded() const;

  /// Takes a worker's loaded(), and loads what has proved to be common.
  void learn(llvm::ArrayRef<uint64_t> Loaded);

private:
  class Reading;

  llvm::Error open();

  std::shared_ptr<const SharedHeaders> Headers;
  const ProjectRoot &Root;
  llvm::ArrayRef<BuiltinFile> Replaced;
  std::unique_ptr<Reading> Opened;
  /// How many of the parses so far have loaded each declaration.
  llvm::DenseMap<uint64_t, unsigned> Demand;
  unsigned Parses = 0;
  bool CanLearn = true;
};

} // namespace torch_tidy

#endif
