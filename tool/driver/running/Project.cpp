/// \file
/// Parses some of a project's sources again.

#include "tool/driver/running/Analysis.h"

using namespace llvm;

namespace torch_tidy {

std::vector<CompileJob>
Project::jobsWhere(function_ref<bool(const Unit &)> Matches) const {
  DenseSet<Symbol> Files;
  for (const Unit &Parsed : Run.Units)
    if (Matches(Parsed))
      Files.insert(Parsed.Contents.MainFile);
  std::vector<CompileJob> Chosen;
  copy_if(Jobs, std::back_inserter(Chosen), [&](const CompileJob &Job) {
    return Files.contains(Symbol(Run.Root.relative(Job.File)));
  });
  return Chosen;
}

Expected<std::vector<std::string>>
Project::errorsWith(const std::map<Symbol, std::string> &Texts) {
  ParseOptions Trial = Options;
  Trial.Inspect = [](auto &, auto) { return ""; };
  for (const auto &[File, Text] : Texts)
    Trial.Replaced.push_back({Run.Root.absolute(File.text()), Text});
  auto ReadsOne = [&](const Unit &Parsed) {
    return any_of(Parsed.Files, [&](const FileVersion &Read) {
      return Texts.count(Read.Path);
    });
  };
  Expected<std::vector<Unit>> Units =
      summarise(jobsWhere(ReadsOne), Run.Root, Configs, Trial);
  if (!Units)
    return Units.takeError();
  std::vector<std::string> Errors;
  for (const Unit &Parsed : *Units)
    if (!Parsed.Failure.empty())
      Errors.push_back(Parsed.Failure);
  return Errors;
}

} // namespace torch_tidy
