#ifndef TORCH_TIDY_TOOL_DRIVER_COMMANDS_COMPILEJOB_H
#define TORCH_TIDY_TOOL_DRIVER_COMMANDS_COMPILEJOB_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace torch_tidy {

enum class Language { Cxx, Cuda, Other };

/// What a compile command says about parsing, in Clang's terms. Paths are
/// absolute, so that equal settings compare equal.
struct CompileFlags {
  std::string Compiler; ///< Where Clang starts to look for a standard library.
  Language Dialect = Language::Cxx;
  std::vector<std::string> IncludeDirectories; ///< -I
  std::vector<std::string> Macros;             ///< "-DNAME=1" and "-UNAME"
  std::vector<std::string> ForcedIncludes;     ///< -include
  std::string PrecompiledHeader;               ///< -include-pch
  std::vector<std::string> Others;
};

/// One translation unit to parse.
struct CompileJob {
  /// Absolute. Links are kept: they decide where `#include "x"` looks.
  std::string File;
  std::string Directory;
  CompileFlags Flags;
};

/// The language that the extension of \p File implies.
Language languageOf(llvm::StringRef File);
bool isHeader(llvm::StringRef File);

/// Reads a command for gcc, Clang or nvcc, with any launcher and response
/// files. What does not affect parsing, or Clang does not know, is dropped.
CompileJob readCommand(llvm::ArrayRef<std::string> Command,
                       llvm::StringRef Directory, llvm::StringRef File);

/// Adds \p Arguments, which are for gcc or Clang, to \p Flags.
void addArguments(CompileFlags &Flags, llvm::ArrayRef<std::string> Arguments,
                  llvm::StringRef Directory);

/// The command line on which Clang parses \p Job.
std::vector<std::string> clangCommand(const CompileJob &Job);

/// The environment variables that act as more of the command line.
std::vector<std::string> clangEnvironment();

} // namespace torch_tidy

#endif
