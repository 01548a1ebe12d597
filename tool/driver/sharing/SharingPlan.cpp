#include "tool/driver/sharing/SharingPlan.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Precompiling headers takes about this many times as long as parsing them.
constexpr double PrecompileCost = 1.3;

struct Candidate {
  HeaderNames Names;
  double Weight = 0;
  double Cost = 0;
  std::vector<size_t> Users; ///< The files that include all of it.
};

} // namespace

static HeaderNames sorted(HeaderNames Names) {
  sort(Names);
  return Names;
}

/// What is built, each file's own set, and each header alone: files that differ
/// often still have one large header in common.
static std::vector<Candidate> findCandidates(ArrayRef<HeaderScan> Scans,
                                             ArrayRef<HeaderNames> Built,
                                             IncludeGraph &Graph) {
  std::vector<Candidate> Candidates;
  std::set<HeaderNames> Seen;
  auto Add = [&](const HeaderNames &Names, double Cost) {
    if (Names.empty() || !Seen.insert(sorted(Names)).second)
      return;
    double Weight = Graph.weight(Names);
    Candidates.push_back({Names, Weight, Cost * Weight});
  };
  for (const HeaderNames &Names : Built)
    Add(Names, 0);
  for (const HeaderScan &Scan : Scans) {
    // Of equal candidates the first wins, and one header suits more files.
    for (const std::string &Name : Scan.Names)
      Add({Name}, PrecompileCost);
    Add(Scan.Names, PrecompileCost);
  }
  for (auto [File, Scan] : enumerate(Scans)) {
    BitVector Reached = Graph.closure(Scan.Names);
    for (Candidate &Next : Candidates)
      if (all_of(Next.Names,
                 [&](StringRef Name) { return Reached[Graph.indexOf(Name)]; }))
        Next.Users.push_back(File);
  }
  return Candidates;
}

/// Moves files that have little company to a set with more than they include.
/// That may prove not to suit them, so no large group takes the risk.
static void lodgeStragglers(ArrayRef<HeaderScan> Scans, IncludeGraph &Graph,
                            MutableArrayRef<const Candidate *> Choices) {
  constexpr size_t MostInSmallGroup = 3;
  MapVector<const Candidate *, size_t> Sizes;
  for (const Candidate *Choice : Choices)
    ++Sizes[Choice];
  for (auto [Host, Size] : Sizes) {
    if (!Host || Size <= MostInSmallGroup)
      continue;
    BitVector Reached = Graph.closure(Host->Names);
    for (auto [Scan, Choice] : zip_equal(Scans, Choices))
      if ((!Choice ||
           (Choice->Cost > 0 && Sizes.lookup(Choice) <= MostInSmallGroup)) &&
          all_of(Scan.Names,
                 [&](StringRef Name) { return Reached[Graph.indexOf(Name)]; }))
        Choice = Host;
  }
}

std::vector<SharingGroup> planSharing(ArrayRef<HeaderScan> Scans,
                                      SharingHistory &History,
                                      unsigned Parses) {
  IncludeGraph Graph(Scans.front().IncludeFolders, History.Outlines);
  std::vector<Candidate> Candidates =
      findCandidates(Scans, History.Built, Graph);
  std::vector<const Candidate *> Choices(Scans.size());
  auto Saving = [&](const Candidate &Next, size_t File) {
    double Current = Choices[File] ? Choices[File]->Weight : 0;
    return std::max(0.0, Next.Weight - Current);
  };
  while (true) {
    const Candidate *Best = nullptr;
    double BestGain = 0;
    for (const Candidate &Next : Candidates) {
      double Gain = -Next.Cost;
      for (size_t File : Next.Users)
        Gain += Parses * Saving(Next, File);
      if (Gain > BestGain) {
        Best = &Next;
        BestGain = Gain;
      }
    }
    if (!Best)
      break;
    for (size_t File : Best->Users)
      if (Saving(*Best, File) > 0)
        Choices[File] = Best;
  }

  // A file that is being edited gets headers that are sure to suit it.
  if (Parses == 1)
    lodgeStragglers(Scans, Graph, Choices);

  MapVector<const Candidate *, std::vector<size_t>> Users;
  for (auto [File, Choice] : enumerate(Choices))
    if (Choice)
      Users[Choice].push_back(File);
  std::vector<SharingGroup> Groups;
  for (auto &[Choice, Files] : Users)
    Groups.push_back({Choice->Names, std::move(Files)});
  return Groups;
}

} // namespace torch_tidy
