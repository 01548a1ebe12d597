/// \file
/// The differences between the LLVM versions that we support.

#ifndef TORCH_TIDY_LIB_SUPPORT_LLVMCOMPAT_H
#define TORCH_TIDY_LIB_SUPPORT_LLVMCOMPAT_H

#include "llvm/Config/llvm-config.h"
#include <memory>
#include <string>

// Headers that moved. They are large, so each user includes its own.
#if LLVM_VERSION_MAJOR >= 22
#define TORCH_TIDY_DRIVER_OPTIONS_H "clang/Options/Options.h"
#define TORCH_TIDY_MODULE_REGISTRY_H "clang-tidy/ClangTidyModule.h"
#else
#define TORCH_TIDY_DRIVER_OPTIONS_H "clang/Driver/Options.h"
#define TORCH_TIDY_MODULE_REGISTRY_H "clang-tidy/ClangTidyModuleRegistry.h"
#endif

namespace clang::driver {} // namespace clang::driver

namespace torch_tidy::compat {

/// The namespace of getDriverOptTable and options::OPT_*.
#if LLVM_VERSION_MAJOR >= 22
namespace driver = clang;
#else
namespace driver = clang::driver;
#endif

/// A clang::PCHGenerator that writes to \p Output, with no file times in it.
/// The types are parameters so that this header need not include Clang's.
template <typename Generator, typename Instance, typename Buffer>
std::unique_ptr<Generator> makePchWriter(Instance &Compiler, Buffer Output) {
  return std::unique_ptr<Generator>(new Generator(
      Compiler.getPreprocessor(), Compiler.getModuleCache(), /*OutputFile=*/"",
      /*isysroot=*/"", std::move(Output),
#if LLVM_VERSION_MAJOR >= 22
      Compiler.getCodeGenOpts(),
#endif
      /*Extensions=*/{}, /*AllowASTWithErrors=*/false,
      /*IncludeTimestamps=*/false));
}

/// A clang::CompilerInstance that reads \p Files, and reports to \p Client.
template <typename Instance, typename Invocation, typename Manager,
          typename Consumer>
std::unique_ptr<Instance> makeCompiler(Invocation Options, const Manager &Files,
                                       Consumer &Client) {
#if LLVM_VERSION_MAJOR >= 22
  auto Compiler = std::make_unique<Instance>(std::move(Options));
  Compiler->setVirtualFileSystem(Files->getVirtualFileSystemPtr());
  Compiler->setFileManager(Files);
#else
  auto Compiler = std::make_unique<Instance>();
  Compiler->setInvocation(std::move(Options));
  Compiler->setFileManager(Files.get());
#endif
  Compiler->createDiagnostics(&Client, /*ShouldOwnClient=*/false);
  return Compiler;
}

/// The directives that give a preprocessor the macros and the forced includes
/// of its options, after a header that was precompiled with \p Precompiled.
template <typename Listener, typename Options>
std::string predefinesBeyond(Listener Reader, const Options &Precompiled) {
  std::string Directives;
  Reader.ReadPreprocessorOptions(Precompiled,
#if LLVM_VERSION_MAJOR >= 22
                                 /*ModuleFilename=*/"",
#endif
                                 /*ReadMacros=*/true, /*Complain=*/false,
                                 Directives);
  return Directives;
}

/// The clang::QualType of the class \p Class.
template <typename Type, typename Context, typename Record>
Type typeOfRecord(const Context &AST, const Record *Class) {
#if LLVM_VERSION_MAJOR >= 22
  return AST.getCanonicalTagType(Class);
#else
  return AST.getRecordType(Class);
#endif
}

} // namespace torch_tidy::compat

#endif
