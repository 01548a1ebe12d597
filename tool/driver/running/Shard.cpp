#include "tool/driver/running/Shard.h"
#include "lib/support/Text.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {

/// The first line. Then come the build's id, a checksum and the data.
static constexpr llvm::StringLiteral Signature = "torch-tidy shard\n";

Expected<ShardNumber> ShardNumber::parse(StringRef Text) {
  auto [Index, Count] = Text.split('/');
  ShardNumber Number;
  if (!to_integer(Index, Number.Index, 10) ||
      !to_integer(Count, Number.Count, 10) || Number.Index < 1 ||
      Number.Index > Number.Count)
    return failure("--shard takes I/N, with I from 1 to N, such as 2/4; not "
                   "'{0}'",
                   Text);
  return Number;
}

/// \p Job, less what differs between checkouts and machines: folders.
static std::string portableForm(const CompileJob &Job,
                                const ProjectRoot &Root) {
  std::string File = Root.relative(Job.File);
  std::vector<std::string> Words = {
      sys::path::is_absolute(File) ? sys::path::filename(File).str() : File};
  for (StringRef Flag :
       concat<const std::string>(Job.Flags.Macros, Job.Flags.Others))
    if (Flag.starts_with("-D") || Flag.starts_with("-U") ||
        Flag.starts_with("-std="))
      Words.push_back(Flag.split('/').first.str());
  return encode(Words);
}

static void mapPaths(ConfigOverrides &Overrides,
                     function_ref<std::string(StringRef)> Map) {
  if (!Overrides.File.empty())
    Overrides.File = Map(Overrides.File);
  for (ModelOverride &Model : Overrides.Models)
    Model.File = Map(Model.File);
}

static std::string settingsOf(const Unit &Parsed, const Configurations &Configs,
                              const ProjectRoot &Root) {
  return digest(
      collectedUnder(Configs.of(Parsed.Contents.MainFile.text()), Root));
}

Expected<Shard> makeShard(const Selection &Selected, ShardNumber Number,
                          Configurations &Configs,
                          const ParseOptions &Options) {
  const ProjectRoot &Root = Selected.Root;
  std::string AllJobs;
  std::vector<CompileJob> Jobs;
  for (auto [Position, Job] : enumerate(Selected.Jobs)) {
    AllJobs += portableForm(Job, Root);
    if (Position % Number.Count == Number.Index - 1)
      Jobs.push_back(Job);
  }
  Shard Part{Number,
             {digest(AllJobs), Selected.IsWholeDatabase, Configs.overrides()},
             Root.directory()};
  mapPaths(Part.Plan.Overrides,
           [&](StringRef Path) { return Root.relative(Path); });
  if (Error Problem =
          summarise(Jobs, Root, Configs, Options).moveInto(Part.Units))
    return Problem;
  for (const Unit &Parsed : Part.Units)
    Part.Settings.push_back(settingsOf(Parsed, Configs, Root));
  return Part;
}

std::string encodeShard(const Shard &Part) {
  std::string Data = encode(Part);
  return Signature.str() + buildId() + "\n" + digest(Data) + "\n" + Data;
}

static Expected<Shard> readShard(StringRef File) {
  auto Buffer = MemoryBuffer::getFile(File);
  if (!Buffer)
    return failure("cannot read the shard {0}: {1}", File,
                   Buffer.getError().message());
  StringRef Bytes = (*Buffer)->getBuffer();
  if (!Bytes.consume_front(Signature))
    return failure("{0} is not a shard; 'torch-tidy check --shard I/N --output "
                   "FILE' writes one",
                   File);
  auto [Build, Rest] = Bytes.split('\n');
  auto [Checksum, Data] = Rest.split('\n');
  if (Checksum != digest(Data))
    return failure("the shard {0} is truncated or corrupt", File);
  if (Build != buildId())
    return failure("the shard {0} was written by another build of torch-tidy; "
                   "use one build for every shard and for the merge",
                   File);
  return decode<Shard>(Data);
}

/// How \p A and \p B show that they are not of one run, if they do.
static const char *difference(const Shard &A, const Shard &B) {
  if (A.Number.Count != B.Number.Count)
    return "numbers of shards";
  if (A.Plan.Jobs != B.Plan.Jobs)
    return "files or compiler flags";
  return encode(A.Plan) != encode(B.Plan) ? "options" : nullptr;
}

/// The shards in order, if they are all of one run's and nothing else.
static Expected<std::vector<Shard>> readShards(ArrayRef<std::string> Files) {
  std::vector<Shard> Shards;
  std::map<unsigned, StringRef> Seen;
  for (StringRef File : Files) {
    if (Error Problem = readShard(File).moveInto(Shards.emplace_back()))
      return Problem;
    if (const char *What = difference(Shards.front(), Shards.back()))
      return failure("{0} and {1} are not shards of one run: they were made "
                     "with different {2}",
                     Files.front(), File, What);
    ShardNumber Number = Shards.back().Number;
    if (auto [Other, IsNew] = Seen.try_emplace(Number.Index, File); !IsNew)
      return failure("{0} and {1} are both shard {2}/{3}", Other->second, File,
                     Number.Index, Number.Count);
  }
  unsigned Count = Shards.front().Number.Count;
  for (unsigned Index = 1; Index <= Count; ++Index)
    if (!Seen.count(Index))
      return failure("shard {0}/{1} is missing{2}", Index, Count,
                     Count - Seen.size() > 1
                         ? text(", and {0} more", Count - Seen.size() - 1)
                         : "");
  sort(Shards, [](const Shard &A, const Shard &B) {
    return A.Number.Index < B.Number.Index;
  });
  return Shards;
}

/// The checkout that we are in or, failing that, the one that made \p First.
static ProjectRoot findCheckout(const Shard &First) {
  ProjectRoot Here = findProjectRoot(canonicalPath("."));
  bool HoldsSources = all_of(First.Units, [&](const Unit &Parsed) {
    return sys::fs::exists(Here.absolute(Parsed.Contents.MainFile.text()));
  });
  return HoldsSources || !sys::fs::exists(First.Root) ? Here
                                                      : ProjectRoot(First.Root);
}

/// Checks that the shards saw one version of each file, which is ours.
static Error checkSources(ArrayRef<Unit> Units, const ProjectRoot &Root) {
  DenseMap<Symbol, uint64_t> Hashes;
  for (const Unit &Parsed : Units) {
    for (const FileVersion &File : Parsed.Files) {
      auto [Known, IsNew] = Hashes.try_emplace(File.Path, File.Hash);
      if (Known->second != File.Hash)
        return failure("the shards saw different versions of {0}", File.Path);
      if (!IsNew)
        continue;
      // A generated header may exist only where the shard was made.
      auto Ours = MemoryBuffer::getFile(Root.absolute(File.Path.text()));
      if (Ours ? versionOf((*Ours)->getBuffer(), Root) != File.Hash
               : File.Path == Parsed.Contents.MainFile &&
                     !sys::path::is_absolute(File.Path.text()))
        return failure(
            "the shards saw a version of {0} that {1} does not have; "
            "merge in a checkout of the same commit",
            File.Path, Root.directory());
    }
  }
  return Error::success();
}

Expected<Analysis> mergeShards(ArrayRef<std::string> Files,
                               ConfigOverrides Overrides,
                               const Limits &Allowed) {
  Expected<std::vector<Shard>> Shards = readShards(Files);
  if (!Shards)
    return Shards.takeError();
  ProjectRoot Root = findCheckout(Shards->front());
  ShardPlan Plan = Shards->front().Plan;
  mapPaths(Plan.Overrides, [&](StringRef Path) { return Root.absolute(Path); });
  auto Inherit = [&](auto Field) {
    if ((Overrides.*Field).empty())
      Overrides.*Field = Plan.Overrides.*Field;
  };
  Inherit(&ConfigOverrides::File);
  Inherit(&ConfigOverrides::Checks);
  Inherit(&ConfigOverrides::Models);
  Inherit(&ConfigOverrides::ChangedSince);

  // Dealing the units back in turn restores the order of a single run.
  std::vector<Unit> Units;
  std::vector<std::string> Settings;
  for (size_t Round = 0; Round < Shards->front().Units.size(); ++Round)
    for (Shard &Part : *Shards)
      if (Round < Part.Units.size()) {
        Units.push_back(std::move(Part.Units[Round]));
        Settings.push_back(Part.Settings[Round]);
      }
  if (Error Problem = checkSources(Units, Root))
    return Problem;

  Configurations Configs(Overrides, Root);
  for (auto [Parsed, Used] : zip_equal(Units, Settings)) {
    if (Error Problem = Configs.load(Parsed.Contents.MainFile.text()))
      return Problem;
    if (settingsOf(Parsed, Configs, Root) != Used)
      return failure("a shard analysed {0} under another configuration than it "
                     "has here",
                     Parsed.Contents.MainFile);
  }
  return conclude(std::move(Units), Root, Configs, Plan.IsWholeDatabase,
                  Allowed);
}

} // namespace torch_tidy
