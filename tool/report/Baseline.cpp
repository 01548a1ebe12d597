#include "tool/report/Baseline.h"
#include "lib/support/Text.h"
#include "lib/yaml/Yaml.h"
#include "llvm/ADT/StringExtras.h"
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
    Entry.allowKeys({"file", "check", "scope", "code", "message", "caller-file",
                     "caller", "call", "count"});
    auto Optional = [&](StringRef Key) {
      return Entry[Key] ? Entry[Key].text() : "";
    };
    // A check's name is not validated: a later release may have dropped it.
    FindingIdentity Id{Entry["file"].text(), Entry["check"].text(),
                       Optional("scope"),    Optional("code"),
                       Optional("message"),  Optional("caller-file"),
                       Optional("caller"),   Optional("call")};
    if (!Id.blamesCaller() && !(Id.Caller.empty() && Id.Call.empty()))
      Entry.reject("an entry with a caller needs 'caller-file'");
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
                              {"message", &Id.Message},
                              {"caller-file", &Id.CallerFile},
                              {"caller", &Id.Caller},
                              {"call", &Id.Call}})
      if (!Value->empty())
        OS << "    " << Key << ": " << yamlScalar(*Value) << '\n';
    if (Copies > 1)
      OS << "    count: " << Copies << '\n';
  }
  return Yaml;
}

/// Whether \p New quotes each name that \p Old does.
static bool quotesSameNames(StringRef Old, StringRef New) {
  for (size_t Open = Old.find('\''); Open != StringRef::npos;
       Open = Old.find('\'', Open + 1)) {
    if (Open > 0 && isAlnum(Old[Open - 1]))
      continue; // An apostrophe.
    size_t Close = Old.find('\'', Open + 1);
    if (Close == StringRef::npos)
      break;
    if (!New.contains(Old.slice(Open, Close + 1)))
      return false;
    Open = Close;
  }
  return true;
}

namespace {

/// What may differ between an entry and a finding that it holds.
enum class Changed { Nothing, Message, Code };

/// Findings that one copy of an entry can hold together.
struct Claim {
  FindingIdentity Id;
  bool IsOfCallers;
  std::vector<size_t> Findings;
};

} // namespace

static FindingIdentity keyOf(FindingIdentity Id, Changed Loose) {
  if (Loose == Changed::Message)
    Id.Message.clear();
  if (Loose == Changed::Code)
    Id.Code = Id.Call = "";
  return Id;
}

static std::vector<Claim> singleClaims(ArrayRef<FindingIdentity> Findings,
                                       const std::vector<bool> &IsKnown) {
  std::vector<Claim> Claims;
  for (auto [Index, Id] : enumerate(Findings))
    if (!IsKnown[Index])
      Claims.push_back({Id, Id.blamesCaller(), {Index}});
  return Claims;
}

/// For entries that name no caller: all the callers with one fault at one
/// place.
static std::vector<Claim> jointClaims(ArrayRef<FindingIdentity> Findings,
                                      const std::vector<bool> &IsKnown) {
  std::vector<Claim> Claims;
  std::map<std::pair<FindingIdentity, unsigned>, size_t> Indexes;
  for (auto [Index, Id] : enumerate(Findings)) {
    if (IsKnown[Index] || !Id.blamesCaller())
      continue;
    FindingIdentity InHelper{Id.File, Id.Check, Id.Scope, Id.Code, Id.Message};
    auto [Entry, IsNew] =
        Indexes.try_emplace({InHelper, Id.Offset}, Claims.size());
    if (IsNew)
      Claims.push_back({InHelper, /*IsOfCallers=*/true});
    Claims[Entry->second].Findings.push_back(Index);
  }
  return Claims;
}

static void grant(ArrayRef<Claim> Claims, Changed Loose, Baseline &Known,
                  std::vector<bool> &IsKnown) {
  std::multimap<FindingIdentity, Baseline::iterator> Candidates;
  for (auto Entry = Known.begin(); Entry != Known.end(); ++Entry)
    Candidates.emplace(keyOf(Entry->first, Loose), Entry);

  for (const Claim &Next : Claims) {
    FindingIdentity Key = keyOf(Next.Id, Loose);
    auto [First, End] = Candidates.equal_range(Key);
    // A helper's code is the same whatever name it is handed, so only the
    // message tells a new wrong name from a reworded old one.
    auto Match = std::find_if(First, End, [&](const auto &Candidate) {
      return !Next.IsOfCallers ||
             quotesSameNames(Candidate.second->first.Message, Next.Id.Message);
    });
    if (Match == End || (Key.Code.empty() && Key.Message.empty()))
      continue;
    for (size_t Index : Next.Findings)
      IsKnown[Index] = true;
    if (--Match->second->second == 0) {
      Known.erase(Match->second);
      Candidates.erase(Match);
    }
  }
}

std::vector<bool> takeKnown(Baseline &Known,
                            ArrayRef<FindingIdentity> Findings) {
  std::vector<bool> IsKnown(Findings.size());
  // Exact matches go first, so that a loose one cannot take their entries.
  for (Changed Loose : {Changed::Nothing, Changed::Message, Changed::Code})
    for (auto ClaimsOf : {singleClaims, jointClaims})
      grant(ClaimsOf(Findings, IsKnown), Loose, Known, IsKnown);
  return IsKnown;
}

} // namespace torch_tidy
