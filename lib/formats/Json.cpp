#include "lib/formats/Json.h"
#include "lib/formats/torchscript/ScriptText.h"

using namespace llvm;

namespace torch_tidy {

bool nestsDeeperThan(size_t Limit, StringRef Json) {
  size_t Depth = 0;
  while (!Json.empty() && Depth <= Limit) {
    StringRef Token = takeToken(Json);
    if (Token == "[" || Token == "{")
      ++Depth;
    else if ((Token == "]" || Token == "}") && Depth > 0)
      --Depth;
  }
  return Depth > Limit;
}

} // namespace torch_tidy
