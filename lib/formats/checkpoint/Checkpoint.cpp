#include "lib/formats/checkpoint/Checkpoint.h"
#include "lib/formats/checkpoint/Contents.h"
#include "lib/formats/checkpoint/Unreadable.h"

using namespace llvm;

namespace torch_tidy {

Expected<Signature> readPickled(StringRef Bytes) {
  Expected<Pickle> Parsed = takePickle(Bytes);
  if (!Parsed)
    return Parsed.takeError();
  Signature Result;
  Result.Is = Format::Pickle;
  Result.Unreadable = findUnreadable(*Parsed);
  if (Error Problem = contentsOf(*Parsed).moveInto(Result.Contents))
    return Problem;
  return Result;
}

// It opens with a pickled magic number, which later protocols put in a frame.
bool isLegacy(StringRef Start) {
  return Start.starts_with("\x80") &&
         Start.take_front(32).contains(
             "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19");
}

Signature readLegacy(StringRef File) {
  Signature Result;
  Result.Is = Format::Legacy;
  File = File.take_front(MaxPickleBytes);
  // The magic number, a version and facts about the machine come first.
  for (int Skipped = 0; Skipped < 3; ++Skipped)
    if (errorToBool(takePickle(File).takeError()))
      return Result;
  Result.Contents = contentsOrOther(File);
  return Result;
}

} // namespace torch_tidy
