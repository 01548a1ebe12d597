/// \file
/// The real clangd, with torch-tidy's checks linked in and turned on. LLVM
/// installs clangd's libraries but not its headers, hence the declarations.

#include "clang-tidy/ClangTidyOptions.h"
#include "tool/clangd/Refresher.h"
#include "tool/driver/Installation.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using clang::tidy::ClangTidyOptions;

namespace clang::clangd {

int clangdMain(int Argc, char **Argv);

class SymbolIndex {
public:
  virtual ~SymbolIndex() = default;
};

namespace remote {
/// There is no remote index, which spares us gRPC.
std::unique_ptr<SymbolIndex> getClient(StringRef, StringRef) { return nullptr; }
} // namespace remote

} // namespace clang::clangd

// The linker's --wrap sends clangd's calls to "__wrap_" and the mangled name,
// and ours of "__real_" to clangd's own function.
#define IS_FAST_CHECK "_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE"
#define OPTIONS_FOR_FILE                                                       \
  "_ZN5clang6clangd21getTidyOptionsForFileEN4llvm12function_refIFvRNS_"        \
  "4tidy16ClangTidyOptionsENS1_9StringRefEEEES6_"

using Provider = function_ref<void(ClangTidyOptions &, StringRef)>;

std::optional<bool> realIsFastCheck(StringRef) __asm__("__real_" IS_FAST_CHECK);
std::optional<bool> isFastCheck(StringRef) __asm__("__wrap_" IS_FAST_CHECK);
ClangTidyOptions
    realOptionsForFile(Provider, StringRef) __asm__("__real_" OPTIONS_FOR_FILE);
ClangTidyOptions optionsForFile(Provider,
                                StringRef) __asm__("__wrap_" OPTIONS_FOR_FILE);

/// clangd runs only the checks that its makers have timed.
std::optional<bool> isFastCheck(StringRef Check) {
  return Check.starts_with("torch-") ? true : realIsFastCheck(Check);
}

/// Our checks are on unless the user's globs name them. A "-*" in a .clang-tidy
/// that was written for other checks does not count.
ClangTidyOptions optionsForFile(Provider Provide, StringRef File) {
  ClangTidyOptions Options = realOptionsForFile(Provide, File);
  if (!Provide) // --clang-tidy=false
    return Options;
  std::string Given = Options.Checks.value_or("");
  SmallVector<StringRef> Globs;
  SplitString(Given, Globs, ", \t\r\n");
  std::string Ours = ",torch-*";
  for (StringRef Glob : Globs) {
    if (Glob.starts_with("torch"))
      return Options;
    if (Glob.starts_with("-torch"))
      Ours += "," + Glob.str();
  }
  Options.Checks = Given + Ours;
  return Options;
}

int main(int Argc, char **Argv) {
  // clangd would look for Clang's own headers beside this program. The user's
  // arguments come later, and so win.
  std::string Resources = "--resource-dir=" + torch_tidy::resourceDirectory();
  std::vector<char *> Arguments(Argv, Argv + Argc + 1);
  Arguments.insert(Arguments.begin() + 1, Resources.data());

  bool ServesAnEditor = none_of(ArrayRef(Argv, Argc), [](StringRef Argument) {
    Argument = Argument.ltrim('-');
    return Argument.starts_with("check") || Argument.starts_with("help") ||
           Argument.starts_with("input-style") || Argument == "lit-test" ||
           Argument == "version";
  });
  if (ServesAnEditor)
    torch_tidy::startRefresher();
  int Status = clang::clangd::clangdMain(Argc + 1, Arguments.data());
  // The refresher's thread is still running, so static objects must stay.
  outs().flush();
  std::_Exit(Status);
}
