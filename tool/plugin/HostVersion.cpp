/// \file
/// In a clang-tidy of another major version, a plugin lists its checks, finds
/// nothing and lets the run pass. This stops the run instead.

#include "clang/Basic/Version.h"
#include <cstdio>
#include <cstdlib>

// The priority puts this before any initializer that would call into the host.
__attribute__((constructor(101))) static void refuseOtherVersions() {
  std::string Host = clang::getClangFullVersion();
  if (Host.find("version " CLANG_VERSION_MAJOR_STRING ".") != std::string::npos)
    return;
  std::fprintf(
      stderr,
      "torch-tidy: error: this plugin was built for clang-tidy %d, but "
      "was loaded into %s; use clang-tidy-%d, or rebuild it\n",
      CLANG_VERSION_MAJOR, Host.c_str(), CLANG_VERSION_MAJOR);
  std::_Exit(2);
}
