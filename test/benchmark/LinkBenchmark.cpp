/// \file
/// link-benchmark CACHE COPIES: links that many copies of the summaries of the
/// project in the working directory, and prints the seconds and the peak
/// megabytes. Parsing 10,000 files to get their summaries would take an hour.

#include "lib/support/Text.h"
#include "tool/driver/running/Analysis.h"
#include "llvm/ADT/StringExtras.h"
#include <sys/resource.h>

using namespace llvm;
using namespace torch_tidy;

/// The project's folder and namespace, as project.py names them.
static constexpr StringLiteral Original = "copy000";

/// A name of the same length leaves the encoding valid.
static std::string renamed(std::string Bytes, unsigned Copy) {
  std::string Name = "copy" + std::to_string(1000 + Copy).substr(1);
  for (size_t At = Bytes.find(Original); At != std::string::npos;
       At = Bytes.find(Original, At + 1))
    Bytes.replace(At, Name.size(), Name);
  return Bytes;
}

/// CPU seconds so far and the peak kilobytes, with the worker that links.
static std::pair<double, long> usage() {
  std::pair<double, long> Total;
  for (int Who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage Usage;
    getrusage(Who, &Usage);
    for (timeval Time : {Usage.ru_utime, Usage.ru_stime})
      Total.first += double(Time.tv_sec) + double(Time.tv_usec) / 1e6;
    Total.second = std::max(Total.second, Usage.ru_maxrss);
  }
  return Total;
}

int main(int Argc, char **Argv) {
  ExitOnError Exit("link-benchmark: ");
  unsigned Copies = 0;
  if (Argc != 3 || !to_integer(Argv[2], Copies) || Copies > 1000)
    Exit(failure("usage: link-benchmark CACHE COPIES, with at most 1000"));
  Selection Selected = Exit(selectSources({{}, "."}));
  Configurations Configs({}, Selected.Root);
  ParseOptions Options;
  Options.Store = Exit(Cache::open(Argv[1], /*MaxBytes=*/0));
  std::vector<std::string> Originals;
  for (const Unit &Parsed :
       Exit(summarise(Selected.Jobs, Selected.Root, Configs, Options)))
    Originals.push_back(encode(Parsed));

  double Start = usage().first;
  std::vector<Unit> Units;
  for (unsigned Copy = 0; Copy != Copies; ++Copy)
    for (const std::string &Bytes : Originals) {
      Units.push_back(Exit(decode<Unit>(renamed(Bytes, Copy))));
      Exit(Configs.load(Units.back().Contents.MainFile.text()));
    }
  Exit(conclude(std::move(Units), Selected.Root, Configs,
                /*IsWholeDatabase=*/true, Limits()));
  auto [Seconds, Kilobytes] = usage();
  outs() << text("{0:f3} {1}\n", Seconds - Start, Kilobytes / 1024);
}
