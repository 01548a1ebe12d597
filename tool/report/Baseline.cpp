#include "tool/report/Baseline.h"
#include "lib/support/Text.h"
#include "lib/yaml/Yaml.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace torch_tidy {

Expected<Baseline> readBaseline(StringRef Path) {
  Expected<YamlFile> File = YamlFile::read(Path);
  if (!File)
    return File.takeError();
  YamlValue Root = File->root();
  Root.allowVersionsUpTo(1);
  Root.allowKeys({"version", "findings"});

  Baseline Known;
  for (const YamlValue &Entry : Root["findings"].list()) {
    Entry.allowKeys({"file", "check", "scope", "code", "message", "count"});
    auto Optional = [&](StringRef Key) {
      return Entry[Key] ? Entry[Key].text() : "";
    };
    // A check's name is not validated: a later release may have dropped it.
    Identity Id{Entry["file"].text(), Entry["check"].text(), Optional("scope"),
                Optional("code"), Optional("message")};
    if (Id.Code.empty() && Id.Message.empty())
      Entry.reject("an entry needs 'code' or 'message'");
    if (size_t Copies = Entry["count"] ? Entry["count"].number() : 1)
      Known[Id] += Copies;
  }
  if (Error Mistake = File->takeError())
    return Mistake;
  return Known;
}

Expected<Baseline> readOldBaseline(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return Baseline();
  Expected<Baseline> Old = readBaseline(Path);
  if (!Old)
    return failure("--write-baseline replaces only a baseline, so mend or "
                   "delete this file: {0}",
                   llvm::toString(Old.takeError()));
  return Old;
}

std::string toYaml(const Baseline &Known) {
  std::string Yaml;
  raw_string_ostream OS(Yaml);
  OS << "# Findings that `torch-tidy check --baseline` lets pass.\n"
     << "# Refresh this file with --write-baseline.\n"
     << "version: 1\n"
     << (Known.empty() ? "findings: []\n" : "findings:\n");
  for (const auto &[Id, Copies] : Known) {
    OS << "  - file: " << yamlScalar(Id.File) << '\n';
    for (auto [Key, Value] : {std::pair("check", &Id.Check),
                              {"scope", &Id.Scope},
                              {"code", &Id.Code},
                              {"message", &Id.Message}})
      if (!Value->empty())
        OS << "    " << Key << ": " << yamlScalar(*Value) << '\n';
    if (Copies > 1)
      OS << "    count: " << Copies << '\n';
  }
  return Yaml;
}

std::vector<bool> takeKnown(Baseline &Known, ArrayRef<Identity> Findings) {
  std::vector<bool> IsKnown(Findings.size());
  // Exact matches go first, so that a loose one cannot take their entries.
  for (std::string Identity::*Ignored :
       std::initializer_list<std::string Identity::*>{
           nullptr, &Identity::Message, &Identity::Code}) {
    auto KeyOf = [&](Identity Id) {
      if (Ignored)
        (Id.*Ignored).clear();
      return Id;
    };
    std::multimap<Identity, Baseline::iterator> Candidates;
    for (auto Entry = Known.begin(); Entry != Known.end(); ++Entry)
      Candidates.emplace(KeyOf(Entry->first), Entry);

    for (size_t I = 0; I < Findings.size(); ++I) {
      Identity Key = KeyOf(Findings[I]);
      auto [Match, End] = Candidates.equal_range(Key);
      if (IsKnown[I] || Match == End ||
          (Key.Code.empty() && Key.Message.empty()))
        continue;
      IsKnown[I] = true;
      if (--Match->second->second == 0) {
        Known.erase(Match->second);
        Candidates.erase(Match);
      }
    }
  }
  return IsKnown;
}

} // namespace torch_tidy
