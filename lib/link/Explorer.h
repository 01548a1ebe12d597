#ifndef TORCH_TIDY_LIB_LINK_EXPLORER_H
#define TORCH_TIDY_LIB_LINK_EXPLORER_H

#include "lib/link/Linker.h"

namespace torch_tidy {

/// Runs functions of a linked program once more, with a parameter that a domain
/// supposes. The runs are in no trace, so nothing is learned or judged from
/// them. The effort goes to the functions that lead to a row of \p Topic.
class Explorer {
public:
  Explorer(Linker &Linked, const Rules &Meanings, llvm::StringRef Topic)
      : Linked(Linked), Meanings(Meanings),
        Known(Linked.Code, Meanings, Linked.Stored, Topic) {}
  Explorer(Linker &Linked, llvm::StringRef Topic)
      : Explorer(Linked, Linked.Meanings, Topic) {}

  /// Lets \p Act make calls as the outside world does.
  void explore(llvm::function_ref<void(Calls &)> Act);
  /// Runs \p F as an entry, with what \p Make gives for parameter \p Index.
  const Activation *explore(const Function &F, unsigned Index,
                            llvm::function_ref<Value(Frame &)> Make);
  /// Whether \p F leads to a row of the topic.
  bool matters(const Function &F) const { return Known.matters(F); }

private:
  Linker &Linked;
  const Rules &Meanings;
  Summaries Known;
};

} // namespace torch_tidy

#endif
