#include "lib/support/Symbol.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"
#include <mutex>

namespace torch_tidy {

Symbol::Symbol(llvm::StringRef Text) {
  if (Text.empty())
    return;
  // clangd checks several files at once.
  static std::mutex Lock;
  static llvm::StringMap<char, llvm::BumpPtrAllocator> Pool;
  std::lock_guard<std::mutex> Guard(Lock);
  Entry = &*Pool.try_emplace(Text).first;
}

} // namespace torch_tidy
