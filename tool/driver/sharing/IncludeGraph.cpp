#include "tool/driver/sharing/IncludeGraph.h"
#include "tool/driver/sharing/HeaderScan.h"

using namespace llvm;

namespace torch_tidy {

IncludeGraph::IncludeGraph(ArrayRef<std::string> Folders,
                           std::vector<HeaderOutline> &Headers)
    : Folders(Folders), Headers(Headers), Indices(Headers.size()) {
  for (auto [Index, Header] : enumerate(Headers))
    Indices[Header.Name] = Index;
}

unsigned IncludeGraph::indexOf(StringRef Name) {
  auto [Entry, IsNew] = Indices.try_emplace(Name, Headers.size());
  unsigned Index = Entry->second;
  if (IsNew) {
    Headers.emplace_back();
    HeaderOutline Contents = read(Name);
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

HeaderOutline IncludeGraph::read(StringRef Name) {
  for (const std::string &Folder : Folders) {
    auto Buffer = MemoryBuffer::getFile(Folder + "/" + Name);
    if (!Buffer)
      continue;
    HeaderOutline Result{Name.str(), (*Buffer)->getBufferSize()};
    for (StringRef Included : unconditionalIncludes((*Buffer)->getBuffer()))
      if (isShareable(Included))
        Result.Includes.push_back(indexOf(Included));
    return Result;
  }
  return {Name.str()};
}

BitVector IncludeGraph::closure(const HeaderNames &Names) {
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

double IncludeGraph::weight(const HeaderNames &Names) {
  // Any of libtorch's headers brings this much of the standard library.
  size_t Bytes = 2 << 20;
  BitVector Reached = closure(Names);
  for (unsigned Index : Reached.set_bits())
    Bytes += Headers[Index].Size;
  return Bytes;
}

} // namespace torch_tidy
