/// \file
/// Gets each file's summary in the cheapest way that gives the same one: from
/// the cache, from a parse on shared headers, or from a parse of its own.

#include "lib/support/Text.h"
#include "tool/driver/Paths.h"
#include "tool/driver/Progress.h"
#include "tool/driver/running/Analysis.h"
#include "tool/driver/running/Workers.h"
#include "tool/driver/sharing/SharingPlan.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// When no more files than this need parsing, someone is editing them, and
/// precompiling pays on the next run if not on this.
constexpr size_t MaxFilesInEditing = 4;

/// How many sets of headers the cache lists for one set of flags.
constexpr size_t MaxListedSets = 16;

struct CachedUnit {
  Unit Result;
  std::vector<Input> Inputs;
  std::vector<std::string> SharedInputs; ///< Keys, from InputChecker::share.
  /// If it spells out a place, where they all were; it holds only there.
  std::vector<std::string> TiedTo;
};

struct Task {
  const CompileJob *Job;
  const Config *Settings;
  std::string Name;
  std::string Key; ///< Empty if its result is not to be cached.
  Unit Result;
  HeaderScan Scan;
};

using HeadersRef = std::shared_ptr<SharedHeaders>;

/// Shared headers, which are freed when their last user is done.
struct Sharing {
  OpenHeaders Headers;
  size_t Unfinished = 0; ///< How many of their users are.

  Sharing(HeadersRef Shared, const ProjectRoot &Root,
          const ParseOptions &Options)
      : Headers(std::move(Shared), Root, Options.Replaced) {}
};

class Scheduler {
public:
  Scheduler(const ProjectRoot &Root, const ParseOptions &Options, size_t Count)
      : Root(Root), Options(Options), Store(Options.Store), Movable(Root),
        Checker(Store, Movable), Bar(Count, Options.Allowed.IsVerbose),
        Pool(Options.Allowed) {}

  void run(MutableArrayRef<Task> Tasks) {
    std::vector<Task *> Stale;
    for (Task &Next : Tasks)
      if (!takeFromCache(Next))
        Stale.push_back(&Next);
    if (Stale.empty())
      return;
    Bar.show("reading #includes");
    unsigned Parses =
        Store.isEnabled() && Stale.size() <= MaxFilesInEditing ? 2 : 1;
    bool MayShare =
        !Options.ParsesInFull && (Store.isEnabled() || Stale.size() > 1);
    MapVector<Symbol, std::vector<Task *>> ByFlags;
    for (Task *Next : Stale)
      if (MayShare && Next->Job->Flags.PrecompiledHeader.empty())
        scan(*Next);
    Pool.run();
    for (Task *Next : Stale)
      if (!Next->Scan.Names.empty())
        ByFlags[Symbol(encode(libraryFlags(*Next->Job)))].push_back(Next);
      else if (Next->Result.Failure.empty())
        queueAlone(*Next, "");
    for (const std::vector<Task *> &Alike : make_second_range(ByFlags))
      plan(Alike, Parses);
    Bar.show("parsing");
    Pool.run();
    Store.prune();
  }

private:
  bool takeFromCache(Task &File) {
    if (!Store.isEnabled() || Options.Inspect || !Options.Replaced.empty())
      return false;
    // The source is an input too. In the key, it lets versions coexist.
    File.Key =
        Cache::key(Movable.eachMarked(clangCommand(*File.Job)),
                   Movable.eachMarked(clangEnvironment()),
                   Movable.marked(File.Job->Directory),
                   collectedUnder(*File.Settings, Root),
                   Checker.current(Symbol(Movable.marked(File.Job->File))));
    std::optional<CachedUnit> Stored = Store.load<CachedUnit>(File.Key);
    if (!Stored ||
        (!Stored->TiedTo.empty() && Stored->TiedTo != Movable.folders()) ||
        !Checker.areUnchanged(Stored->Inputs) ||
        !all_of(Stored->SharedInputs,
                [&](StringRef Key) { return Checker.isUnchanged(Key); }))
      return false;
    File.Result = std::move(Stored->Result);
    Bar.fileDone(File.Name, "cached");
    return true;
  }

  void scan(Task &File) {
    Pool.add([&] { return scanHeaders(*File.Job, Root); },
             [&](Expected<HeaderScan> Scan) {
               if (Scan)
                 File.Scan = std::move(*Scan);
               else // A parse would crash or hang at the same place.
                 fail(File, Scan.takeError());
             });
  }

  /// Queues \p Files, which have the same flags as far as libtorch can tell.
  void plan(ArrayRef<Task *> Files, unsigned Parses) {
    const CompileJob &Sample = *Files.front()->Job;
    CompileFlags Flags = libraryFlags(Sample);
    std::string Key = Cache::key(Flags);
    SharingHistory History =
        Store.load<SharingHistory>(Key).value_or(SharingHistory());
    std::vector<HeaderNames> &Built = History.Built;
    std::vector<HeaderScan> Scans;
    for (const Task *File : Files)
      Scans.push_back(File->Scan);

    std::vector<bool> IsShared(Files.size());
    for (const SharingGroup &Group : planSharing(Scans, History, Parses)) {
      std::vector<Task *> Users;
      for (size_t Index : Group.Files) {
        Users.push_back(Files[Index]);
        IsShared[Index] = true;
      }
      auto Headers =
          std::make_shared<SharedHeaders>(Flags, Group.Names, Sample.Directory);
      if (Headers->load(Store, Checker)) {
        queueShared(Headers, Users);
      } else {
        precompile(Headers, Users);
        if (is_contained(Built, Group.Names)) // The library may have changed.
          History.Outlines.clear();
      }
      erase(Built, Group.Names);
      Built.insert(Built.begin(), Group.Names);
    }
    for (auto [File, Shares] : zip_equal(Files, IsShared))
      if (!Shares)
        queueAlone(*File, "");
    Built.resize(std::min(Built.size(), MaxListedSets));
    Store.store(Key, History);
  }

  void precompile(const HeadersRef &Headers, const std::vector<Task *> &Users) {
    Headers->prepare();
    Pool.add([this, Headers] { return Headers->precompile(Root, Store); },
             [this, Headers, Users](Expected<HeaderManifest> Built) {
               Headers->adopt(
                   Built ? std::move(*Built)
                         : HeaderManifest{toString(Built.takeError())});
               Bar.note("precompiled " + listInProse(Headers->names()));
               queueShared(Headers, Users);
             });
  }

  void queueShared(const HeadersRef &Headers, ArrayRef<Task *> Users) {
    const HeaderManifest &Manifest = Headers->manifest();
    std::string HeaderInputs = Headers->inputsKey(Checker);
    // For each folder, the key of what shows it harmless; empty if it is not.
    StringMap<std::string> Folders;
    auto Shared = std::make_shared<Sharing>(Headers, Root, Options);
    for (Task *File : reverse(Users)) {
      std::string Conflict = Manifest.Failure;
      std::vector<std::string> SharedInputs = {HeaderInputs};
      for (const std::string &Folder : File->Job->Flags.IncludeDirectories) {
        if (is_contained(Headers->flags().IncludeDirectories, Folder))
          continue;
        auto [Entry, IsNew] = Folders.try_emplace(Folder);
        std::vector<Input> Asked;
        if (IsNew && !Headers->isShadowedBy(Folder, Checker, Asked))
          Entry->second = Checker.share(Asked);
        if (Entry->second.empty())
          Conflict = text("{0} has a header that they look for", Folder);
        SharedInputs.push_back(Entry->second);
      }
      if (Conflict.empty())
        queue(*File, Shared, SharedInputs, "parsed on shared headers");
      else
        queueAlone(*File, Conflict);
    }
  }

  void queueAlone(Task &File, StringRef Conflict) {
    queue(File, nullptr, {},
          Conflict.empty()
              ? "parsed alone"
              : text("parsed alone, as shared headers do not suit it: {0}",
                     Conflict));
  }

  void queue(Task &File, const std::shared_ptr<Sharing> &Shared,
             const std::vector<std::string> &SharedInputs,
             const std::string &Method) {
    if (Shared)
      ++Shared->Unfinished;
    auto Work = [this, &File, Shared] {
      return parse({*File.Job, *File.Settings, Root, !Options.ParsesInFull,
                    !File.Key.empty(), Shared ? &Shared->Headers : nullptr,
                    Options.Inspect, Options.Replaced});
    };
    auto Done = [this, &File, Shared, SharedInputs,
                 Method](Expected<ParsedUnit> Parsed) {
      // Loading pays only if it spares several workers that are yet to start.
      if (Shared && --Shared->Unfinished > Options.Allowed.Workers && Parsed)
        Shared->Headers.learn(Parsed->Loaded);
      if (!Parsed)
        return Shared ? queueAlone(File, toString(Parsed.takeError()))
                      : fail(File, Parsed.takeError());
      // Only a parse of its own can show that a file is at fault.
      if (Shared && !Parsed->Result.Failure.empty())
        return queueAlone(File, Parsed->Result.Failure);
      if (!File.Key.empty() && Parsed->Result.Failure.empty())
        keep(File.Key, *Parsed, SharedInputs);
      File.Result = std::move(Parsed->Result);
      Bar.fileDone(File.Name, Method);
    };
    // The sooner the users of shared headers finish, the sooner those are
    // freed.
    Pool.add(Work, Done, /*IsUrgent=*/Shared != nullptr);
  }

  void keep(StringRef Key, ParsedUnit &Parsed,
            std::vector<std::string> SharedInputs) {
    std::vector<Input> Own, Others;
    for (const Input &Next : Parsed.Inputs)
      (isWithin(Root.directory(), Next.Path.text()) ? Own : Others)
          .push_back(Next);
    SharedInputs.push_back(Checker.share(Others));
    CachedUnit Entry{std::move(Parsed.Result), Checker.marked(std::move(Own)),
                     std::move(SharedInputs)};
    if (Parsed.NamesRoot || Movable.appearIn(encode(Entry.Result)))
      Entry.TiedTo = Movable.folders();
    Store.store(Key, Entry);
    Parsed.Result = std::move(Entry.Result);
  }

  void fail(Task &File, Error Reason) {
    File.Result = failedUnit(*File.Job, Root, std::move(Reason));
    Bar.fileDone(File.Name, "failed");
  }

  const ProjectRoot &Root;
  const ParseOptions &Options;
  const Cache &Store;
  Places Movable;
  InputChecker Checker;
  Progress Bar;
  Workers Pool;
};

} // namespace

Expected<std::vector<Unit>> summarise(ArrayRef<CompileJob> Jobs,
                                      const ProjectRoot &Root,
                                      Configurations &Configs,
                                      const ParseOptions &Options) {
  std::vector<Task> Tasks;
  for (const CompileJob &Job : Jobs) {
    std::string Name = Root.relative(Job.File);
    if (Error Problem = Configs.load(Name))
      return Problem;
    Tasks.push_back({&Job, &Configs.of(Name), Name});
  }
  Scheduler(Root, Options, Tasks.size()).run(Tasks);
  std::vector<Unit> Units;
  Units.reserve(Tasks.size());
  for (Task &Done : Tasks)
    Units.push_back(std::move(Done.Result));
  return Units;
}

} // namespace torch_tidy
