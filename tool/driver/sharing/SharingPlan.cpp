#include "tool/driver/sharing/SharingPlan.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Precompiling headers takes about this many times as long as parsing them.
constexpr double PrecompileCost = 1.3;

/// The standard library that any of libtorch's headers brings, in bytes.
constexpr size_t StandardLibrarySize = 2 << 20;

/// libtorch's #include lines, less those under a condition.
class IncludeGraph {
public:
  explicit IncludeGraph(ArrayRef<std::string> Folders) : Folders(Folders) {}

  unsigned indexOf(StringRef Name);

  /// The headers that \p Names bring in, themselves included.
  BitVector closure(const HeaderNames &Names) {
    std::vector<unsigned> Pending;
    for (const std::string &Name : Names)
      Pending.push_back(indexOf(Name));
    BitVector Reached(Headers.size());
    while (!Pending.empty()) {
      unsigned Next = Pending.back();
      Pending.pop_back();
      if (!Reached[Next])
        append_range(Pending, Headers[Next].Includes);
      Reached.set(Next);
    }
    return Reached;
  }

  /// An estimate of the work of parsing \p Names.
  double weight(const HeaderNames &Names) {
    size_t Bytes = StandardLibrarySize;
    BitVector Reached = closure(Names);
    for (unsigned Index : Reached.set_bits())
      Bytes += Headers[Index].Size;
    return Bytes;
  }

private:
  struct Header {
    size_t Size = 0;
    std::vector<unsigned> Includes;
  };

  Header read(StringRef Name);

  ArrayRef<std::string> Folders;
  StringMap<unsigned> Indices;
  std::vector<Header> Headers;
};

struct Candidate {
  HeaderNames Names;
  double Weight = 0;
  double Cost = 0;
  std::vector<size_t> Users; ///< The files that include all of it.
};

} // namespace

unsigned IncludeGraph::indexOf(StringRef Name) {
  auto [Entry, IsNew] = Indices.try_emplace(Name, Headers.size());
  unsigned Index = Entry->second;
  if (IsNew) {
    Headers.emplace_back();
    Header Contents = read(Name);
    Headers[Index] = std::move(Contents);
  }
  return Index;
}

static std::vector<StringRef> unconditionalIncludes(StringRef Text) {
  std::vector<StringRef> Names;
  // The conditions that come before any other directive guard the whole file.
  bool IsAtStart = true;
  int Depth = 0;
  for (StringRef Line : split(Text, '\n')) {
    if (!Line.consume_front("#"))
      continue;
    Line = Line.ltrim();
    IsAtStart &= Line.starts_with("if");
    if (!IsAtStart)
      Depth += Line.starts_with("if") - Line.starts_with("endif");
    if (Depth <= 0 && Line.consume_front("include <"))
      Names.push_back(Line.split('>').first);
  }
  return Names;
}

IncludeGraph::Header IncludeGraph::read(StringRef Name) {
  for (const std::string &Folder : Folders) {
    auto Buffer = MemoryBuffer::getFile(Folder + "/" + Name);
    if (!Buffer)
      continue;
    Header Result{(*Buffer)->getBufferSize()};
    for (StringRef Included : unconditionalIncludes((*Buffer)->getBuffer()))
      if (isShareable(Included))
        Result.Includes.push_back(indexOf(Included));
    return Result;
  }
  return {};
}

static HeaderNames sorted(HeaderNames Names) {
  sort(Names);
  return Names;
}

/// What is built, each file's own set, and each header alone: files that differ
/// often still have one large header in common.
static std::vector<Candidate> findCandidates(ArrayRef<HeaderScan> Scans,
                                             ArrayRef<HeaderNames> Built) {
  IncludeGraph Graph(Scans.front().IncludeFolders);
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

std::vector<SharingGroup> planSharing(ArrayRef<HeaderScan> Scans,
                                      ArrayRef<HeaderNames> Built,
                                      unsigned Parses) {
  std::vector<Candidate> Candidates = findCandidates(Scans, Built);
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
