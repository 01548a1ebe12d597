#include "tool/driver/commands/CompileJob.h"
#include "lib/support/LlvmCompat.h"
#include "tool/driver/Installation.h"
#include "tool/driver/Paths.h"
#include "tool/driver/commands/Cuda.h"
#include "tool/driver/parsing/BuiltinFiles.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include TORCH_TIDY_DRIVER_OPTIONS_H

using namespace llvm;
namespace path = llvm::sys::path;

namespace torch_tidy {
using namespace compat::driver::options;

bool isHeader(StringRef File) {
  static constexpr StringRef Extensions[] = {".h",   ".hh",  ".hpp",
                                             ".hxx", ".h++", ".cuh"};
  return is_contained(Extensions, path::extension(File));
}

Language languageOf(StringRef File) {
  static constexpr StringRef Extensions[] = {".cpp", ".cc", ".cxx", ".c++",
                                             ".cp",  ".C",  ".CPP", ".hip"};
  StringRef Extension = path::extension(File);
  if (Extension == ".cu" || Extension == ".cuh")
    return Language::Cuda;
  return isHeader(File) || is_contained(Extensions, Extension)
             ? Language::Cxx
             : Language::Other;
}

/// Whether \p Flag can only concern output, warnings or generated code.
static bool isIrrelevant(const opt::Arg &Flag) {
  const opt::Option &Option = Flag.getOption();
  for (ID Kind : {OPT_INPUT,
                  OPT_UNKNOWN,
                  OPT__DASH_DASH,
                  OPT_o,
                  OPT_v,
                  OPT_H,
                  OPT_Action_Group,
                  OPT_M_Group,
                  OPT_W_Group,
                  OPT_pedantic_Group,
                  OPT_DebugInfo_Group,
                  OPT_Link_Group,
                  OPT_save_temps_EQ,
                  OPT_Wa_COMMA,
                  OPT_clang_ignored_f_Group,
                  OPT_clang_ignored_gcc_optimization_f_Group,
                  OPT_offload_arch_EQ,
                  OPT__serialize_diags,
                  OPT_mllvm,
                  OPT_mtune_EQ,
                  OPT_config})
    if (Option.matches(Kind))
      return true;
  for (StringRef Prefix :
       {"-fplugin", "-fpass-plugin", "-fprofile", "-flto", "-fdiagnostics",
        "-fcolor", "-fmodule", "-ftime", "-fsanitize-ignorelist", "--cuda-dev",
        "-finput-charset", "-fexec-charset", "-mfpmath"})
    if (Flag.getSpelling().starts_with(Prefix))
      return true;
  return Option.hasFlag(Unsupported);
}

/// Takes the flags that we handle ourselves out of -Xclang and -Wp, and drops
/// those that load a plugin into the compiler.
static std::vector<std::string> unwrap(ArrayRef<std::string> Arguments) {
  std::vector<std::string> Result;
  for (size_t I = 0; I < Arguments.size(); ++I) {
    StringRef Argument = Arguments[I];
    if (Argument.starts_with("-Wp,-D") || Argument.starts_with("-Wp,-U")) {
      for (StringRef Part : split(Argument.drop_front(4), ','))
        Result.push_back(Part.str());
      continue;
    }
    if (Argument == "-Xclang" && I + 3 < Arguments.size() &&
        Arguments[I + 2] == "-Xclang") {
      StringRef Inner = Arguments[I + 1];
      bool IsInclude = Inner == "-include" || Inner == "-include-pch";
      if (IsInclude)
        Result.insert(Result.end(), {Inner.str(), Arguments[I + 3]});
      if (IsInclude || Inner == "-load" || Inner.contains("-plugin")) {
        I += 3;
        continue;
      }
    }
    Result.push_back(Argument.str());
  }
  return Result;
}

static std::vector<std::string>
expandResponseFiles(ArrayRef<std::string> Arguments, StringRef Directory) {
  SmallVector<const char *> Words;
  for (const std::string &Argument : Arguments)
    Words.push_back(Argument.c_str());
  BumpPtrAllocator Storage;
  // A file that cannot be read stays as "@file", for clangCommand to pass on.
  consumeError(cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                   .setCurrentDir(Directory)
                   .expandResponseFiles(Words));
  return {Words.begin(), Words.end()};
}

static void addFlag(CompileFlags &Flags, const opt::Arg &Flag,
                    const opt::ArgList &All, StringRef Directory) {
  StringRef Value = Flag.getNumValues() ? Flag.getValue() : "";
  std::string Path = absolutePath(Directory, Value);
  switch (Flag.getOption().getID()) {
  case OPT_I:
    if (Path != "/usr/include" && sys::fs::exists(Path + "/cuda_runtime.h"))
      return append_range(Flags.Others,
                          std::array<std::string, 2>{"-isystem", Path});
    return Flags.IncludeDirectories.push_back(Path);
  case OPT_D:
    return Flags.Macros.push_back("-D" + Value.str());
  case OPT_U:
    return Flags.Macros.push_back("-U" + Value.str());
  case OPT_include:
    return Flags.ForcedIncludes.push_back(sys::fs::exists(Path) ? Path
                                                                : Value.str());
  case OPT_include_pch:
    Flags.PrecompiledHeader = Path;
    return;
  case OPT_x:
    Flags.Dialect = StringSwitch<Language>(Value)
                        .StartsWith("c++", Language::Cxx)
                        .Case("hip", Language::Cxx)
                        .StartsWith("cu", Language::Cuda)
                        .Case("none", Flags.Dialect)
                        .Default(Language::Other);
    return;
  case OPT_isystem:
  case OPT_iquote:
  case OPT_idirafter:
  case OPT_isysroot:
  case OPT_imacros:
    Flags.Others.push_back(Flag.getOption().getPrefixedName().str());
    return Flags.Others.push_back(Value.starts_with("=") ? Value.str() : Path);
  case OPT__sysroot_EQ:
    return Flags.Others.push_back("--sysroot=" + Path);
  default:
    // The build writes CMake's map of C++20 modules, which has no other flag.
    if (Flag.getOption().matches(OPT_INPUT) && Value.starts_with("@") &&
        !Value.ends_with(".modmap"))
      return Flags.Others.push_back(
          "@" + absolutePath(Directory, Value.drop_front()));
    if (isIrrelevant(Flag))
      return;
    opt::ArgStringList Words;
    Flag.render(All, Words);
    append_range(Flags.Others, Words);
  }
}

/// Replaces CMake's list of headers to precompile with those headers. The list
/// calls itself a system header, which would make the project's a library's.
static std::vector<std::string>
openCMakeHeaders(ArrayRef<std::string> Headers) {
  std::vector<std::string> Result;
  for (const std::string &Header : Headers) {
    std::string List =
        path::stem(Header) == "cmake_pch" ? contentsOf(Header) : "";
    if (List.empty()) {
      Result.push_back(Header);
      continue;
    }
    for (StringRef Line : split(List, '\n'))
      if (Line.consume_front("#include "))
        Result.push_back(Line.trim("<\">\r").str());
  }
  return Result;
}

void addArguments(CompileFlags &Flags, ArrayRef<std::string> Arguments,
                  StringRef Directory) {
  std::vector<std::string> Plain =
      unwrap(expandResponseFiles(Arguments, Directory));
  SmallVector<const char *> Words;
  for (const std::string &Word : Plain)
    Words.push_back(Word.c_str());
  unsigned MissingIndex = 0, MissingCount = 0;
  opt::InputArgList Parsed = compat::driver::getDriverOptTable().ParseArgs(
      Words, MissingIndex, MissingCount, opt::Visibility(ClangOption));
  for (const opt::Arg *Flag : Parsed)
    addFlag(Flags, *Flag, Parsed, Directory);

  // CMake names both a header and its precompiled form, which may be another
  // compiler's, or not built yet.
  for (const std::string &Header : Flags.ForcedIncludes)
    if (Flags.PrecompiledHeader == Header + ".pch")
      Flags.PrecompiledHeader.clear();
  Flags.ForcedIncludes = openCMakeHeaders(Flags.ForcedIncludes);
}

/// A cross compiler's name, such as aarch64-linux-gnu-g++, gives its target.
static void addTarget(CompileFlags &Flags, StringRef Compiler) {
  StringRef Name = path::filename(Compiler).rtrim("-.0123456789");
  Triple Target(Triple::normalize(Name.rsplit('-').first));
  if (Target.getArch() != Triple::UnknownArch &&
      Target.getArch() != Triple(sys::getProcessTriple()).getArch())
    Flags.Others.push_back("--target=" + Name.rsplit('-').first.str());
}

static bool isCompiler(StringRef Program) {
  StringRef Name = path::filename(Program).rtrim("-.0123456789");
  return any_of(std::array{"++", "cc", "cxx", "clang", "icpx"},
                [&](StringRef End) { return Name.ends_with_insensitive(End); });
}

CompileJob readCommand(ArrayRef<std::string> Command, StringRef Directory,
                       StringRef File) {
  CompileJob Job{absolutePath(Directory, File), Directory.str()};
  Job.Flags.Dialect = languageOf(File);

  // Launchers such as ccache come first, so the compiler is the last word that
  // is neither a flag nor the source.
  ArrayRef<std::string> Programs = Command.take_until([&](StringRef Word) {
    return Word.starts_with("-") || Word.starts_with("@") ||
           absolutePath(Directory, Word) == Job.File;
  });
  ArrayRef<std::string> Arguments = Command.drop_front(Programs.size());
  // Ninja lists every step of a build, with its first input.
  if (none_of(Programs, isCompiler) &&
      (is_contained(Programs, "&&") || none_of(Arguments, [](StringRef Word) {
         return Word == "-c" || Word.starts_with("@");
       }))) {
    Job.Flags.Dialect = Language::Other;
    return Job;
  }
  if (any_of(Programs,
             [](StringRef Word) { return path::stem(Word) == "nvcc"; })) {
    addArguments(Job.Flags, translateNvcc(Arguments, Directory), Directory);
    if (Job.Flags.Dialect == Language::Cuda)
      addCudaToolkit(Job.Flags, Programs.back());
    return Job;
  }
  StringRef Compiler = Programs.empty() ? StringRef() : Programs.back();
  if (path::is_absolute(Compiler))
    Job.Flags.Compiler = Compiler;
  // g++ takes even a .c file for C++.
  if (Job.Flags.Dialect == Language::Other &&
      path::filename(Compiler).contains("++") &&
      is_contained({".c", ".i", ".ii", ".cppm", ".tcc"}, path::extension(File)))
    Job.Flags.Dialect = Language::Cxx;
  addTarget(Job.Flags, Compiler);
  addArguments(Job.Flags, Arguments, Directory);
  return Job;
}

std::vector<std::string> clangCommand(const CompileJob &Job) {
  const CompileFlags &Flags = Job.Flags;
  std::vector<std::string> Command = {Flags.Compiler.empty() ? TORCH_TIDY_CLANG
                                                             : Flags.Compiler};
  auto Add = [&](std::initializer_list<std::string> Words) {
    append_range(Command, Words);
  };
  Add({"--driver-mode=g++", "-fsyntax-only"});
  // This also silences what Clang rejects by default, and gcc accepts.
  Add({"-Wno-everything"});
  append_range(Command, Flags.Macros);
  for (const std::string &Directory : Flags.IncludeDirectories)
    Add({"-I", Directory});
  append_range(Command, Flags.Others);
  // The built-in headers must be those of the Clang that is linked in.
  Add({"-resource-dir", resourceDirectory()});
  if (!Flags.PrecompiledHeader.empty())
    Add({"-include-pch", Flags.PrecompiledHeader});
  if (Flags.Dialect == Language::Cuda)
    append_range(Command, cudaArguments(Flags));
  else
    Add({"-x", isHeader(Job.File) ? "c++-header" : "c++"});
  // The driver would look for gcc's precompiled form of a plain -include.
  for (const std::string &Header : Flags.ForcedIncludes)
    Add({"-Xclang", "-include", "-Xclang", Header});
  Add({"-idirafter", builtinPath("fallback"), Job.File});
  return Command;
}

std::vector<std::string> clangEnvironment() {
  std::vector<std::string> Values;
  for (const char *Name : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"})
    Values.push_back(sys::Process::GetEnv(Name).value_or(""));
  return Values;
}

} // namespace torch_tidy
